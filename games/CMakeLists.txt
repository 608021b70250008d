# modproof_pack(<id>) ships the folder <id>, and builds the adapter in <id>/adapter on the SDK alone.
function(modproof_pack id)
  file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${id}/*")
  list(FILTER data EXCLUDE REGEX "^${id}/adapter/")
  foreach(file IN LISTS data)
    configure_file("${file}" "${MODPROOF_TOOLS_DIR}/games/${file}" COPYONLY)
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS "${id}/adapter/*.cpp")
  add_library(${id}-adapter MODULE ${sources})
  target_link_libraries(${id}-adapter PRIVATE modproof_sdk)
  set_target_properties(${id}-adapter PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${MODPROOF_TOOLS_DIR}")
endfunction()

if(LINUX)
  modproof_pack(supertuxkart)
endif()
