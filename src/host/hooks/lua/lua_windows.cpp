#include "host/hooks/lua/lua.hpp"
#include "host/hooks/windows/imports_windows.hpp"

namespace modproof::host::hooks {
namespace {

using Word = std::uintptr_t;

// In every version, each takes the state and at most four more words.
template <int Variant>
int load(void* state, Word a, Word b, Word c, Word d) {
  notice_lua_load(state);
  return real<load<Variant>>(state, a, b, c, d);
}

void close(void* state) {
  notice_lua_close(state);
  real<close>(state);
}

}  // namespace

Hooks lua_hooks() {
  return {hook<load<0>>("lua_load"),      hook<load<1>>("luaL_loadbuffer"), hook<load<2>>("luaL_loadbufferx"),
          hook<load<3>>("luaL_loadfile"), hook<load<4>>("luaL_loadfilex"),  hook<load<5>>("luaL_loadstring"),
          hook<close>("lua_close")};
}

}  // namespace modproof::host::hooks
