modproof_layer(host USES steps PRIVATE modproof_X11 modproof_utf8cpp EXCLUDE hooks/entry_linux.cpp hooks/entry_windows.cpp)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/lua/scripts" lua/scripts/*.lua)
foreach(script IN LISTS scripts)
  configure_file("lua/scripts/${script}" "${MODPROOF_TOOLS_DIR}/lua/${script}" COPYONLY)
endforeach()

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/python/scripts" python/scripts/*.py)
foreach(script IN LISTS scripts)
  configure_file("python/scripts/${script}" "${MODPROOF_TOOLS_DIR}/python/${script}" COPYONLY)
endforeach()

# busted's assertions, which run in the game.
find_path(LUASSERT_DIR luassert/init.lua PATHS /usr/share/lua/5.1 /usr/local/share/lua/5.1 REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(COPY "${LUASSERT_DIR}/luassert" "${LUASSERT_DIR}/say" DESTINATION "${MODPROOF_TOOLS_DIR}/lua/libraries")
foreach(library luassert say)
  file(GLOB licence "/usr/share/doc/lua-${library}/copyright")
  file(COPY ${licence} DESTINATION "${MODPROOF_TOOLS_DIR}/lua/libraries/${library}")
endforeach()

if(LINUX)
  # The host is a guest: it brings its own C++ runtime, and exports nothing but its hooks. It binds at once, or each copy of the game would.
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/hooks/exports_linux.map")
  add_library(modproof-host MODULE hooks/entry_linux.cpp)
  target_link_libraries(modproof-host PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,modproof_host>")
  target_link_options(modproof-host PRIVATE -static-libstdc++ "-Wl,--version-script=${exports}" LINKER:-z,defs LINKER:-z,now LINKER:-Bsymbolic-functions
                      LINKER:--defsym=_ZNSt13random_device9_M_getvalEv=modproof_random_device_value)
  set_target_properties(modproof-host PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${MODPROOF_TOOLS_DIR}"
                                                 LINK_DEPENDS "${exports}")
else()
  add_library(modproof-host MODULE hooks/entry_windows.cpp)
  target_link_libraries(modproof-host PRIVATE modproof_host shlwapi)
  target_link_options(modproof-host PRIVATE LINKER:--exclude-all-symbols)
  set_target_properties(modproof-host PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${MODPROOF_TOOLS_DIR}")
endif()
