#include <cstdint>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/lua/lua.hpp"

namespace modproof::host::hooks {

using Word = std::uintptr_t;

// In every version, each takes the state and at most four more words.
#define MODPROOF_LOAD_HOOK(name)                                                           \
  MODPROOF_HOOK int name(void* state, Word a, Word b, Word c, Word d) {                    \
    auto* const real = MODPROOF_ONCE(original<int(void*, Word, Word, Word, Word)>(#name)); \
    notice_lua_load(state);                                                                \
    return real(state, a, b, c, d);                                                        \
  }

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_LOAD_HOOK(lua_load)
MODPROOF_LOAD_HOOK(luaL_loadbuffer)
MODPROOF_LOAD_HOOK(luaL_loadbufferx)
MODPROOF_LOAD_HOOK(luaL_loadfile)
MODPROOF_LOAD_HOOK(luaL_loadfilex)
MODPROOF_LOAD_HOOK(luaL_loadstring)
// NOLINTEND(readability-identifier-naming)

MODPROOF_HOOK void lua_close(void* state) {
  notice_lua_close(state);
  original<void(void*)>("lua_close")(state);
}

}  // namespace modproof::host::hooks
