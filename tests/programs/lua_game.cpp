// Runs the Lua file that it is given, then calls its `update` sixty times a second.

#include <unistd.h>

#include <lua.hpp>

int main(int count, char** words) {
  lua_State* state = luaL_newstate();
  luaL_openlibs(state);
  if (count != 2 || luaL_dofile(state, words[1])) return 1;
  while (true) {
    usleep(16'667);
    lua_getglobal(state, "update");
    if (lua_pcall(state, 0, 0, 0) != 0) return 1;
  }
}
