find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE modproof_cli modproof_sdk GTest::gmock GTest::gtest_main "${RAPIDCHECK_LIBRARY}")
target_compile_definitions(unit-tests PRIVATE PACKS_FOLDER="${PROJECT_SOURCE_DIR}/games")
target_compile_options(unit-tests PRIVATE -O0)
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME unit COMMAND unit-tests)

# The host's threads, without its hooks, which would stand in the way of a sanitizer's.
add_executable(host-tests host/inbox_test.cpp ../src/host/inbox.cpp)
target_include_directories(host-tests PRIVATE "$<TARGET_PROPERTY:modproof_host,INTERFACE_INCLUDE_DIRECTORIES>")
target_link_libraries(host-tests PRIVATE modproof_protocol GTest::gtest_main)
set_target_properties(host-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME host COMMAND host-tests)

# Only scripts/fuzz links them; here they are compiled, so that they keep up with the code.
foreach(parser suite pack fixture value_path protocol)
  add_library(${parser}-fuzz-target OBJECT fuzz/${parser}.cpp)
  target_link_libraries(${parser}-fuzz-target PUBLIC modproof_runner)
  target_compile_definitions(${parser}-fuzz-target PRIVATE PACKS_FOLDER="${PROJECT_SOURCE_DIR}/games")
  if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzz-${parser} $<TARGET_OBJECTS:${parser}-fuzz-target>)
    target_link_libraries(fuzz-${parser} PRIVATE modproof_runner -fsanitize=fuzzer)
  endif()
endforeach()

# Mods that the tests in game/ load into the real game.
function(test_mod name source)
  add_library(${name} MODULE mods/${source})
  target_link_libraries(${name} PRIVATE modproof_sdk)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "")
endfunction()

test_mod(probe probe.cpp)
target_compile_options(probe PRIVATE -g1)
test_mod(probe_tests probe_tests.cpp)
test_mod(edition_1 edition.cpp EDITION=1 GAME="supertuxkart")
test_mod(edition_2 edition.cpp EDITION=2 GAME="supertuxkart")
test_mod(for_another_game edition.cpp EDITION=3 GAME="another-game")

# No packaged game for each version of Lua is to be had, so this one links each in turn.
find_package(PkgConfig REQUIRED)
foreach(version 5.1 5.2 5.3 5.4)
  pkg_check_modules(lua${version} REQUIRED QUIET IMPORTED_TARGET lua${version})
  add_executable(lua-game-${version} programs/lua_game.cpp)
  target_link_libraries(lua-game-${version} PRIVATE PkgConfig::lua${version})
  set_target_properties(lua-game-${version} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
