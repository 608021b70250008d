# Needs only the SDK's headers:
#   cmake -S . -B build -DMODPROOF_SDK=<modproof>/include && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(tyre_heat LANGUAGES CXX)

find_path(MODPROOF_SDK modproof/mod.hpp HINTS "${CMAKE_CURRENT_SOURCE_DIR}/../../include" REQUIRED)

# Builds <folder>/<name>.cpp into <folder>/<name>.so, where modproof looks for it.
function(add_modproof_library folder name)
  add_library(${name} MODULE ${folder}/${name}.cpp)
  target_include_directories(${name} PRIVATE "${MODPROOF_SDK}")
  target_compile_features(${name} PRIVATE cxx_std_20)
  # With hidden symbols, a reloaded library shares no static variable with the one before.
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                           LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
endfunction()

add_modproof_library(native tyre_heat)
add_modproof_library(tests/native tyre_heat_tests)
