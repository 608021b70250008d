#include "host/lua/lua_api.hpp"

#include <map>
#include <sstream>

#include "host/heap_holes.hpp"
#include "host/hooks/libraries.hpp"
#include "protocol/document.hpp"
#include "protocol/marked_text.hpp"

namespace modproof::host {
namespace {

enum LuaType : std::uint8_t { nil_type = 0, boolean_type = 1, number_type = 3, text_type = 4, table_type = 5 };

// A function of the library. Where a later version added arguments at the end, the earlier one ignores them.
struct Symbol {
  void* address;
  explicit Symbol(const char* name, const char* older_name = nullptr) : address(hooks::library_function(name)) {
    if (address == nullptr && older_name != nullptr) address = hooks::library_function(older_name);
  }
  template <class Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(address);
  }
};

struct Api {
  const bool is_5_1 = Symbol("lua_pcallk").address == nullptr;
  const bool is_luajit = Symbol("luaJIT_setmode").address != nullptr;
  const bool has_integers = Symbol("lua_isinteger").address != nullptr;
  const int registry = is_5_1 ? -10'000 : -1'001'000;

  using Allocator = void* (*)(void*, void*, std::size_t, std::size_t);
  Allocator (*getallocf)(void*, void**) = Symbol("lua_getallocf");
  int (*gettop)(void*) = Symbol("lua_gettop");
  void (*settop)(void*, int) = Symbol("lua_settop");
  int (*checkstack)(void*, int) = Symbol("lua_checkstack");
  int (*type)(void*, int) = Symbol("lua_type");
  int (*toboolean)(void*, int) = Symbol("lua_toboolean");
  double (*tonumber)(void*, int, int*) = Symbol("lua_tonumberx", "lua_tonumber");
  int (*isinteger)(void*, int) = Symbol("lua_isinteger");
  std::int64_t (*tointeger)(void*, int, int*) = Symbol("lua_tointegerx");
  int (*pushthread)(void*) = Symbol("lua_pushthread");
  void* (*tothread)(void*, int) = Symbol("lua_tothread");
  void (*sethook)(void*, LuaStack::Hook, int, int) = Symbol("lua_sethook");
  LuaStack::Hook (*gethook)(void*) = Symbol("lua_gethook");
  int (*getinfo)(void*, const char*, void*) = Symbol("lua_getinfo");
  const char* (*tolstring)(void*, int, std::size_t*) = Symbol("lua_tolstring");
  const void* (*topointer)(void*, int) = Symbol("lua_topointer");
  void (*pushvalue)(void*, int) = Symbol("lua_pushvalue");
  void (*pushnil)(void*) = Symbol("lua_pushnil");
  void (*pushboolean)(void*, int) = Symbol("lua_pushboolean");
  void (*pushnumber)(void*, double) = Symbol("lua_pushnumber");
  void (*pushinteger)(void*, std::int64_t) = Symbol("lua_pushinteger");
  void (*pushlstring)(void*, const char*, std::size_t) = Symbol("lua_pushlstring");
  void (*pushcclosure)(void*, LuaStack::Function, int) = Symbol("lua_pushcclosure");
  void (*createtable)(void*, int, int) = Symbol("lua_createtable");
  void (*rawget)(void*, int) = Symbol("lua_rawget");
  void (*rawset)(void*, int) = Symbol("lua_rawset");
  int (*next)(void*, int) = Symbol("lua_next");
  void* (*newthread)(void*) = Symbol("lua_newthread");
  int (*loadbuffer)(void*, const char*, std::size_t, const char*, const char*) = Symbol("luaL_loadbufferx",
                                                                                        "luaL_loadbuffer");
  int (*pcall)(void*, int, int, int, std::intptr_t, void*) = Symbol("lua_pcallk", "lua_pcall");
};

const Api& lua() {
  static const Api api;
  return api;
}

}  // namespace

int LuaStack::size() const { return lua().gettop(state_); }

void LuaStack::resize(int size) const { lua().settop(state_, size); }

void LuaStack::fill_holes_of_heap() const {
  if (!lua().is_luajit) return;
  void* heap = nullptr;
  const Api::Allocator allocate = lua().getallocf(state_, &heap);
  fill_holes([&](std::size_t size) { return allocate(heap, nullptr, 0, size); });
}

const void* LuaStack::identity() const { return lua().topointer(state_, lua().registry); }

bool LuaStack::has_global(const std::string& path) const {
  constexpr int globals_in_5_1 = -10'002;
  constexpr int globals_in_registry = 2;
  const int before = size();
  lua().checkstack(state_, 1);
  if (lua().is_5_1) {
    push_copy(globals_in_5_1);
  } else {
    push_kept(globals_in_registry);
  }
  std::istringstream parts(path);
  for (std::string part; std::getline(parts, part, '.');) {
    const bool is_table = lua().type(state_, -1) == table_type;
    push(is_table ? Json(part) : Json());
    if (is_table) lua().rawget(state_, -2);
  }
  const bool is_there = lua().type(state_, -1) != nil_type;
  resize(before);
  return is_there;
}

void LuaStack::push(const Json& value) const {
  lua().checkstack(state_, 4);
  if (value.is_boolean()) {
    lua().pushboolean(state_, value.get<bool>() ? 1 : 0);
  } else if (value.is_number_integer() && lua().has_integers && number_in(value) <= INT64_MAX) {
    lua().pushinteger(state_, value.get<std::int64_t>());
  } else if (value.is_number()) {
    lua().pushnumber(state_, value.get<double>());
  } else if (const auto* text = value.get_ptr<const std::string*>()) {
    lua().pushlstring(state_, text->data(), text->size());
  } else if (value.is_structured()) {
    lua().createtable(state_, 0, 0);
    std::int64_t position = 0;
    for (auto item = value.begin(); item != value.end(); ++item) {
      push(value.is_array() ? Json(++position) : Json(item.key()));
      push(*item);
      lua().rawset(state_, -3);
    }
  } else {
    lua().pushnil(state_);
  }
}

void LuaStack::push_function(Function function) const {
  lua().checkstack(state_, 1);
  lua().pushcclosure(state_, function, 0);
}

void LuaStack::push_copy(int index) const {
  lua().checkstack(state_, 1);
  lua().pushvalue(state_, index);
}

void LuaStack::push_registry() const { push_copy(lua().registry); }

bool LuaStack::push_chunk(const std::string& source, const std::string& name) const {
  lua().checkstack(state_, 2);
  return lua().loadbuffer(state_, source.data(), source.size(), name.c_str(), nullptr) == 0;
}

LuaStack LuaStack::make_thread() const {
  lua().checkstack(state_, 2);
  const LuaStack thread(lua().newthread(state_));
  keep("modproof.thread");
  return thread;
}

// Not by luaL_ref, as a game may write numbered slots of the registry without asking for them.
void LuaStack::keep(const std::string& name) const {
  push(name);
  push_copy(-2);
  lua().rawset(state_, lua().registry);
  resize(size() - 1);
}

void LuaStack::push_kept(const Json& key) const {
  push(key);
  lua().rawget(state_, lua().registry);
}

Json LuaStack::read(int index) const { return read(index < 0 ? size() + index + 1 : index, 0); }

Json LuaStack::read(int index, std::size_t depth) const {
  switch (lua().type(state_, index)) {
    case boolean_type: return lua().toboolean(state_, index) != 0;
    case number_type:
      if (lua().has_integers && lua().isinteger(state_, index) != 0) return lua().tointeger(state_, index, nullptr);
      return json_number(lua().tonumber(state_, index, nullptr));
    case table_type: return depth < max_nesting ? read_table(index, depth) : Json();
    case text_type: {
      std::size_t length = 0;
      const char* text = lua().tolstring(state_, index, &length);
      const std::string bytes(text, length);
      return mark_of(bytes) == Mark::integer ? json_or_text(unmarked(bytes)) : Json(bytes);
    }
    default: return nullptr;
  }
}

// In the order of the keys, and not in the table's own, which says nothing.
Json LuaStack::read_table(int index, std::size_t depth) const {
  std::map<Json, Json> entries;
  push(nullptr);
  for (const int key = size(); lua().next(state_, index) != 0; resize(key)) {
    entries.emplace(read(key, depth + 1), read(key + 1, depth + 1));
  }
  const bool is_list = entries.empty() || entries.rbegin()->first.is_number();
  Json table = is_list ? Json::array() : Json::object();
  // As a plain vector, an object takes a key without searching for it first.
  Json::object_t::Container* members = table.get_ptr<Json::object_t*>();
  if (members != nullptr) members->reserve(entries.size());
  for (auto& [key, value] : entries) {
    (is_list ? table.emplace_back()
             : members->emplace_back(key.is_string() ? key.get<std::string>() : display(key), nullptr).second) =
        std::move(value);
  }
  return table;
}

std::optional<LuaStack> LuaStack::main_thread() const {
  constexpr int main_in_registry = 1;
  lua().checkstack(state_, 1);
  const bool is_known = !lua().is_5_1 || lua().pushthread(state_) != 0;
  if (!lua().is_5_1) push_kept(main_in_registry);
  const LuaStack thread(lua().tothread(state_, -1));
  resize(size() - 1);
  return is_known ? std::optional(thread) : std::nullopt;
}

void LuaStack::interrupt(Hook hook) const {
  constexpr int by_count = 8;
  lua().sethook(state_, hook, by_count, 1);
}

void LuaStack::watch_lines(Hook hook) const {
  constexpr int by_line = 4;
  lua().sethook(state_, hook, by_line, 0);
}

LuaStack::Hook LuaStack::current_hook() const { return lua().gethook(state_); }

LuaStack::Line LuaStack::line_of(void* details) const {
  // How lua_Debug begins, up to 5.3.
  struct Details {
    int event;
    const char* name;
    const char* name_what;
    const char* what;
    const char* source;
    int current_line;
  };
  lua().getinfo(state_, "S", details);
  const auto* known = static_cast<const Details*>(details);
  return {known->source, known->current_line};
}

bool LuaStack::call(int arguments, int results) const {
  return lua().pcall(state_, arguments, results, 0, 0, nullptr) == 0;
}

}  // namespace modproof::host
