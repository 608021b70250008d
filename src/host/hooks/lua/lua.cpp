#include "host/hooks/lua/lua.hpp"

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"

namespace modproof::host::hooks {
namespace {

constinit LuaWatchers watchers{};
bool is_telling = false;

void tell(void (*watcher)(void*), void* state) {
  if (watcher == nullptr || !(is_game_thread() || has_virtual_time()) || is_telling) return;
  is_telling = true;
  watcher(state);
  is_telling = false;
}

}  // namespace

void watch_lua(LuaWatchers chosen) { watchers = chosen; }

void notice_lua_load(void* state) { tell(watchers.before_load, state); }

void notice_lua_close(void* state) { tell(watchers.before_close, state); }

}  // namespace modproof::host::hooks
