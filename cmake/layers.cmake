# modproof_layer(<name> USES <layer>... PRIVATE <library>...) makes the library modproof_<name> from the sources
# in and below the current folder. A file named *_linux.cpp is built for Linux only.
#
# A layer sees the headers of those that it uses and no others: its include folder has links to just those.
function(modproof_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PRIVATE;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  list(REMOVE_ITEM sources ${layer_EXCLUDE} "")
  if(NOT LINUX)
    list(FILTER sources EXCLUDE REGEX "_linux\\.cpp$")
  endif()

  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/src" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(headers "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${headers}/${folder}" SYMBOLIC)

  list(TRANSFORM layer_USES PREPEND modproof_)
  add_library(modproof_${name} STATIC ${sources})
  target_include_directories(modproof_${name} PUBLIC "${headers}")
  target_link_libraries(modproof_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})
endfunction()
