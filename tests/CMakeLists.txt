set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
if(CMAKE_CROSSCOMPILING)
  # Debian has GoogleTest as source too, and RapidCheck only built for Linux.
  set(sources /usr/src/googletest)
  add_library(gtest STATIC ${sources}/googletest/src/gtest-all.cc ${sources}/googlemock/src/gmock-all.cc
    ${sources}/googletest/src/gtest_main.cc)
  target_include_directories(gtest SYSTEM PUBLIC ${sources}/googletest/include ${sources}/googlemock/include
    PRIVATE ${sources}/googletest ${sources}/googlemock)
  target_compile_options(gtest PRIVATE -w -O0)
  set_target_properties(gtest PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  set(test_libraries gtest)
else()
  find_package(GTest REQUIRED)
  find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
  set(test_libraries GTest::gmock GTest::gtest_main "${RAPIDCHECK_LIBRARY}")
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
list(FILTER unit_sources EXCLUDE REGEX "_${MODPROOF_OTHER_SYSTEM}\\.cpp$")
add_executable(unit-tests ${unit_sources})
target_link_libraries(unit-tests PRIVATE modproof_cli modproof_sdk ${test_libraries})
target_compile_definitions(unit-tests PRIVATE PACKS_FOLDER="${PROJECT_SOURCE_DIR}/games")
target_compile_options(unit-tests PRIVATE -O0 $<$<BOOL:${WIN32}>:-Wa,-mbig-obj>)
set_target_properties(unit-tests PROPERTIES UNITY_BUILD ${MODPROOF_UNITY} UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME unit COMMAND unit-tests)

# The host's threads, without its hooks, which would stand in the way of a sanitizer's.
add_executable(host-tests host/inbox_test.cpp ../src/host/inbox.cpp)
target_include_directories(host-tests PRIVATE "$<TARGET_PROPERTY:modproof_host,INTERFACE_INCLUDE_DIRECTORIES>")
target_link_libraries(host-tests PRIVATE modproof_steps ${test_libraries})
target_compile_options(host-tests PRIVATE -O0)
set_target_properties(host-tests PROPERTIES UNITY_BUILD ${MODPROOF_UNITY})
add_test(NAME host COMMAND host-tests)

# Mods that the tests in game/ load into a game.
function(test_mod name source)
  add_library(${name} MODULE mods/${source})
  target_link_libraries(${name} PRIVATE modproof_sdk)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "")
endfunction()

if(WIN32)
  add_executable(stand-in programs/game_windows.cpp programs/screens_windows.cpp)
  target_link_libraries(stand-in PRIVATE opengl32 d3d11 xinput1_4 version)
  target_compile_options(stand-in PRIVATE -g1)
  add_library(lodestone MODULE programs/lodestone/native_windows.cpp programs/loader_windows.cpp)
  target_link_libraries(lodestone PRIVATE d3d11)
  test_mod(loader ../programs/loader_windows.cpp)
  add_executable(steam programs/steam_windows.cpp)
  add_executable(benchmark programs/benchmark_windows.cpp)
  target_link_libraries(benchmark PRIVATE ws2_32)
  test_mod(bonus bonus_windows.cpp)
  test_mod(bonus_tests bonus_tests_windows.cpp)
  
  # Debian has no Lua for Windows, but this package has the source of one.
  enable_language(C)
  set(lua_folder /usr/share/cargo/registry/lua52-sys-0.1.2/lua/src)
  file(GLOB lua_sources ${lua_folder}/*.c)
  list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")
  add_library(lua52 SHARED ${lua_sources})
  target_compile_options(lua52 PRIVATE -w -Wno-error -O1 -UUNICODE)
  target_include_directories(lua52 SYSTEM INTERFACE ${lua_folder})
  set_target_properties(lua52 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_executable(lua-game-5.2 programs/lua_game.cpp)
  target_link_libraries(lua-game-5.2 PRIVATE lua52)
  return()
endif()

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



add_executable(waits programs/waits.cpp)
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
endforeach()

# LuaJIT has the functions of Lua 5.1, and the game has loaded it.
add_library(lovely MODULE programs/lovely/injector.cpp programs/lovely/patches.cpp)
target_include_directories(lovely SYSTEM PRIVATE ${lua5.1_INCLUDE_DIRS})
target_compile_options(lovely PRIVATE -O0)
