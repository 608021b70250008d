# modproof_layer(<name> USES <layer>... PRIVATE <library>...) makes the library modproof_<name> from the sources
# in and below the current folder. A file named *_linux.cpp or *_windows.cpp is built for that system only.
#
# A layer sees the headers of those that it uses and no others: its include folder has links to just those.
#
# Most of a file's compile time goes to the JSON header, so the portable files of a folder are compiled as one,
# and their private names must differ. With APART they are not: a program then links only what it uses.
function(modproof_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "APART" "" "USES;PRIVATE;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  list(REMOVE_ITEM sources ${layer_EXCLUDE} "")
  list(FILTER sources EXCLUDE REGEX "_${MODPROOF_OTHER_SYSTEM}\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(^|[/_])main(_[a-z]+)?\\.cpp$")

  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/src" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(headers "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${headers}/${folder}" SYMBOLIC)

  list(TRANSFORM layer_USES PREPEND modproof_)
  add_library(modproof_${name} STATIC ${sources})
  target_include_directories(modproof_${name} PUBLIC "${headers}")
  target_link_libraries(modproof_${name} PUBLIC ${layer_USES} PRIVATE ${layer_PRIVATE})

  set_target_properties(modproof_${name} PROPERTIES UNITY_BUILD ${MODPROOF_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH group)
    string(MAKE_C_IDENTIFIER "${name}_${group}" group)
    if(NOT layer_APART AND NOT source MATCHES "_(linux|windows)\\.cpp$|^hooks/")
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# On Windows, a program gets paths of over 260 characters only if it says that it can take them.
function(modproof_program name source library)
  add_executable(${name} ${source} $<$<BOOL:${WIN32}>:${PROJECT_SOURCE_DIR}/cmake/long_paths.rc>)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

# A helper program, which stands beside the host.
function(modproof_tool name source library)
  modproof_program(modproof-${name} ${source} ${library})
  set_target_properties(modproof-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${MODPROOF_TOOLS_DIR}")
endfunction()
