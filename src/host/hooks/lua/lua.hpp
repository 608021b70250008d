// A game that links Lua dynamically.
#pragma once

namespace modproof::host::hooks {

struct LuaWatchers {
  void (*before_load)(void* state);  // of a chunk of code
  void (*before_close)(void* state);
};

// They are told of what the game's thread and its workers do, and not of what they do themselves.
void watch_lua(LuaWatchers watchers);

// For the hooks of each system.
void notice_lua_load(void* state);
void notice_lua_close(void* state);

}  // namespace modproof::host::hooks
