find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE modproof_cli modproof_sdk GTest::gmock GTest::gtest_main "${RAPIDCHECK_LIBRARY}")
target_compile_definitions(unit-tests PRIVATE PACKS_FOLDER="${PROJECT_SOURCE_DIR}/games")
target_compile_options(unit-tests PRIVATE -O0)
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME unit COMMAND unit-tests)

# Mods that the tests in game/ load into the real game.
function(test_mod name source)
  add_library(${name} MODULE mods/${source})
  target_link_libraries(${name} PRIVATE modproof_sdk)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "")
endfunction()

test_mod(probe probe.cpp)
test_mod(probe_tests probe_tests.cpp)
test_mod(edition_1 edition.cpp EDITION=1 GAME="supertuxkart")
test_mod(edition_2 edition.cpp EDITION=2 GAME="supertuxkart")
test_mod(for_another_game edition.cpp EDITION=3 GAME="another-game")
