// Hands each input to the function that SCRIPT returns. Any error of Lua's is a finding.
#include <array>
#include <lua.hpp>

#include "fuzz.hpp"

namespace {

// libFuzzer looks here for what an input has reached.
[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] std::array<std::uint8_t, 1U << 14> jumps;

void count_line(lua_State* /*state*/, lua_Debug* place) {
  static std::size_t last = 0;
  const auto line = static_cast<std::size_t>(place->currentline);
  ++jumps.at((std::exchange(last, line) * 257 + line) % jumps.size());
}

void call(lua_State* state, int arguments, int results) {
  if (lua_pcall(state, arguments, results, 0) == 0) return;
  fmt::print(stderr, "{}\n", lua_tostring(state, -1));
  std::abort();
}

lua_State* load() {
  lua_State* state = luaL_newstate();
  luaL_openlibs(state);
  modproof::require(luaL_loadfile(state, SCRIPT) == 0);
  lua_pushstring(state, PACKS_FOLDER "/luanti/players/");
  call(state, 1, 1);
  lua_sethook(state, count_line, LUA_MASKLINE, 0);
  return state;
}

}  // namespace

void modproof::try_input(const std::string& input) {
  static lua_State* const state = load();
  lua_pushvalue(state, -1);
  lua_pushlstring(state, input.data(), input.size());
  call(state, 1, 0);
}
