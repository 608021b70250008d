modproof_layer(os APART USES fmt)
target_compile_definitions(modproof_os PUBLIC MODPROOF_VERSION="${PROJECT_VERSION}")

if(LINUX)
  target_link_libraries(modproof_os PRIVATE OpenSSL::Crypto "${EDIT_LIBRARY}" "${DW_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(modproof_os INTERFACE LINKER:--as-needed)
  modproof_tool(keeper process/keeper_main_linux.cpp modproof_os)
  modproof_tool(wine windows_games/wine_main_linux.cpp modproof_os)
else()
  target_link_libraries(modproof_os PRIVATE bcrypt ws2_32)
  # See files/utf8_paths_windows.cpp and files/long_folders_windows.cpp.
  foreach(function _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_ _wopendir _wreaddir _wclosedir)
    target_link_options(modproof_os INTERFACE LINKER:--wrap=${function},--undefined=__wrap_${function})
  endforeach()
  modproof_tool(keeper process/keeper_main_windows.cpp modproof_os)
  modproof_tool(relay windows_games/relay_main_windows.cpp modproof_os)

  # Under another name here, or our own programs would take it for the system's.
  add_library(modproof-proxy MODULE windows_games/proxy_main_windows.cpp)
  target_link_libraries(modproof-proxy PRIVATE modproof_os)
  set_target_properties(modproof-proxy PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${MODPROOF_TOOLS_DIR}")
endif()
