modproof_layer(os USES fmt EXCLUDE keeper_main_linux.cpp)

target_compile_definitions(modproof_os PUBLIC MODPROOF_VERSION="${PROJECT_VERSION}")

if(LINUX)
  target_link_libraries(modproof_os PRIVATE OpenSSL::Crypto "${EDIT_LIBRARY}" "${DW_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(modproof_os INTERFACE LINKER:--as-needed)

  add_executable(modproof-keeper keeper_main_linux.cpp)
  target_link_libraries(modproof-keeper PRIVATE modproof_os)
  set_target_properties(modproof-keeper PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${MODPROOF_TOOLS_DIR}")
endif()
