cmake_minimum_required(VERSION 3.25)
project(modproof VERSION 0.1.0 LANGUAGES CXX)

option(MODPROOF_WERROR "Treat warnings as errors" OFF)
option(MODPROOF_TESTS "Build the tests and benchmarks" OFF)
option(MODPROOF_PORTABLE "Build for any Linux, with the compiler and libraries of scripts/build-archive" OFF)
option(MODPROOF_UNITY "Compile each folder as one file" ON)
set(MODPROOF_OUTPUT_DIR "${PROJECT_BINARY_DIR}" CACHE PATH "Gets bin/ and lib/; the builds for both systems can share one")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The libraries end up inside the host, which must share no symbol with the game.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The program finds the host, the keeper and the packs in this folder, relative to itself.
set(MODPROOF_TOOLS_DIR "${MODPROOF_OUTPUT_DIR}/lib/modproof")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${MODPROOF_OUTPUT_DIR}/bin")

if(WIN32)
  set(MODPROOF_OTHER_SYSTEM linux)
  add_compile_definitions(WIN32_LEAN_AND_MEAN UNICODE)
  add_compile_options(-Wno-cast-function-type)  # there is no other way to use GetProcAddress
  add_link_options(-static)
else()
  set(MODPROOF_OTHER_SYSTEM windows)
endif()
if(MODPROOF_PORTABLE)
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
  # As an RPATH, which also holds for the libraries that the program loads later. The host gets none: it is a guest.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--disable-new-dtags")
  add_link_options(-static-libstdc++ -static-libgcc -pthread)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
                    $<$<BOOL:${MODPROOF_WERROR}>:-Werror>)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)  # takes a file that is compiled with others for a header
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # g++ 12 warns falsely inside std::string
endif()

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_library(modproof_sdk INTERFACE)
target_include_directories(modproof_sdk INTERFACE include)

add_subdirectory(src/os)
add_subdirectory(src/protocol)
add_subdirectory(src/pack)
add_subdirectory(src/steps)
add_subdirectory(src/host)
add_subdirectory(src/runner)
add_subdirectory(src/cli)
add_subdirectory(games)
add_subdirectory(self-test)
file(GLOB schemas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" schemas/*)
foreach(schema IN LISTS schemas)
  configure_file(${schema} "${MODPROOF_TOOLS_DIR}/${schema}" COPYONLY)
endforeach()
include(cmake/install.cmake)

if(MODPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(LINUX)
    add_subdirectory(bench)
  endif()
endif()
