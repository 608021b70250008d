// The part of Lua's C interface that is the same from 5.1 to 5.4 and in LuaJIT, taken from the game's own library.
#pragma once

#include <cstdint>
#include <string>

#include "protocol/json.hpp"

namespace modproof::host {

class LuaStack {
 public:
  using Function = int (*)(void* state);

  using Hook = void (*)(void* state, void* details);

  explicit LuaStack(void* state) : state_(state) {}

  int size() const;
  void resize(int size) const;
  // Only in LuaJIT, as another Lua may be on an allocator that the game counts by.
  void fill_holes_of_heap() const;
  // The same for all the coroutines of a state.
  const void* identity() const;
  // Whether a global such as `a.b` is there. It runs no code.
  bool has_global(const std::string& path) const;

  void push(const Json& value) const;
  void push_function(Function function) const;
  void push_copy(int index) const;
  void push_registry() const;
  // Pushes the compiled chunk, or else the error.
  bool push_chunk(const std::string& source, const std::string& name) const;
  // A coroutine that lives as long as the state.
  LuaStack make_thread() const;
  // Moves the top value to where `push_kept` finds it.
  void keep(const std::string& name) const;
  void push_kept(const Json& key) const;

  // Tables must be lists, or have only text as keys; an empty one is a list. What JSON lacks is null.
  Json read(int index) const;

  // Calls the function below `arguments` values. Leaves the results, or else the error.
  bool call(int arguments, int results) const;

  // Nothing in 5.1, unless it is this one.
  std::optional<LuaStack> main_thread() const;

  // Has `hook` run before the next instruction that is interpreted. Any thread may call this.
  void interrupt(Hook hook) const;

  // Has `hook` run before each line that is interpreted.
  void watch_lines(Hook hook) const;
  Hook current_hook() const;

  struct Line {
    const char* chunk;
    int number;
  };
  // Call from such a hook.
  Line line_of(void* details) const;

 private:
  Json read_table(int index, std::size_t depth) const;
  Json read(int index, std::size_t depth) const;

  void* state_;
};

}  // namespace modproof::host
