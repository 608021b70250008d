// Stands in for liblovely.so, and gets into the game as that does: it takes the name luaL_loadbuffer, and rewrites
// the code of LuaJIT's luaL_loadbufferx, which it finds with dlsym.

#include <dlfcn.h>
#include <sys/mman.h>

#include <array>
#include <cstring>
#include <fstream>
#include <iostream>
#include <lua.hpp>
#include <mutex>
#include <regex>

#include "patches.hpp"

namespace lovely {
namespace {

using Load = int(lua_State*, const char*, std::size_t, const char*, const char*);

struct Runtime {
  fs::path mods = std::getenv("LOVELY_MOD_DIR");
  std::ofstream log_file;
  std::optional<Patches> patches;
  std::map<std::string, std::string> variables;
};
Runtime* runtime = nullptr;

int load_patched(lua_State* state, const char* text, std::size_t size, const char* name, const char* mode);

// The real one keeps the first instructions elsewhere; this one puts them back for each call.
int load_as_it_is(lua_State* state, const char* text, std::size_t size, const char* name, const char* mode) {
  static std::mutex mutex;
  static void* const code = dlsym(dlopen("libluajit-5.1.so.2", RTLD_LAZY), "luaL_loadbufferx");
  static std::array<unsigned char, 12> original{};
  const std::lock_guard lock(mutex);
  if (original[0] == 0) {
    mprotect(static_cast<char*>(code) - reinterpret_cast<std::uintptr_t>(code) % 4096, 8192,
             PROT_READ | PROT_WRITE | PROT_EXEC);
    std::memcpy(original.data(), code, original.size());
  }
  std::memcpy(code, original.data(), original.size());
  const int outcome = reinterpret_cast<Load*>(code)(state, text, size, name, mode);
  std::array<unsigned char, 12> jump{0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xe0};
  const auto detour = reinterpret_cast<std::uintptr_t>(load_patched);
  std::memcpy(&jump[2], &detour, sizeof detour);
  std::memcpy(code, jump.data(), jump.size());
  return outcome;
}

int answer_upvalue(lua_State* state) {
  lua_pushvalue(state, lua_upvalueindex(1));
  return 1;
}

int raise_upvalue(lua_State* state) {
  lua_pushvalue(state, lua_upvalueindex(1));
  return lua_error(state);
}

// Takes the function from the top of the stack.
void preload(lua_State* state, const std::string& name) {
  lua_getglobal(state, "package");
  lua_getfield(state, -1, "preload");
  lua_pushvalue(state, -3);
  lua_setfield(state, -2, name.c_str());
  lua_pop(state, 3);
}

// Returns what keeps the file from loading; empty for nothing.
std::string add_module(lua_State* state, const Patch& patch) {
  const auto name = patch.keys.at("name").get<std::string>();
  const bool runs_now = patch.keys.value("load_now", false);
  const std::string chunk = "=[lovely " + name + " \"" + patch.keys.at("source").get<std::string>() + "\"]";
  const bool has_loaded =
      load_patched(state, patch.sources[0].data(), patch.sources[0].size(), chunk.c_str(), nullptr) == 0;
  if (has_loaded && (!runs_now || lua_pcall(state, 0, 1, 0) == 0)) {
    if (runs_now) lua_pushcclosure(state, answer_upvalue, 1);
    preload(state, name);
    return {};
  }
  const std::string problem = lua_tostring(state, -1);
  log("ERROR", (has_loaded ? "Evaluation of module " + name + " failed" : "Failed to load module " + name) +
                   " for module patch from " + patch.file + ":");
  log("ERROR", "Error: " + problem);
  lua_pushcclosure(state, raise_upvalue, 1);
  preload(state, name);
  return runs_now ? std::string("An error occured ") + (has_loaded ? "evaluating" : "loading") +
                        " a load_now module:\n\nError: " + problem
                  : "";
}

int print(lua_State* state) {
  std::string line;
  for (int i = 1, count = lua_gettop(state); i <= count; ++i) {
    lua_getglobal(state, "tostring");
    lua_pushvalue(state, i);
    lua_call(state, 1, 1);
    line += std::string(i > 1 ? "\t" : "") + lua_tostring(state, -1);
  }
  log("INFO", "[G] " + line);
  return 0;
}

template <bool Removes>
int get_variable(lua_State* state) {
  const auto found = runtime->variables.find(luaL_checkstring(state, 1));
  if (found == runtime->variables.end()) return 0;
  lua_pushstring(state, found->second.c_str());
  if (Removes) runtime->variables.erase(found);
  return 1;
}

int set_variable(lua_State* state) {
  runtime->variables[luaL_checkstring(state, 1)] = luaL_checkstring(state, 2);
  return 0;
}

int reload_patches(lua_State* state) {
  runtime->patches.emplace(runtime->mods);
  lua_pushboolean(state, 1);
  return 1;
}

void furnish(lua_State* state) {
  lua_getglobal(state, "package");
  lua_getfield(state, -1, "preload");
  lua_getfield(state, -1, "lovely");
  const bool is_new = lua_isnil(state, -1);
  lua_pop(state, 3);
  if (!is_new) return;
  lua_register(state, "print", print);
  lua_newtable(state);
  const std::array<luaL_Reg, 5> functions{{{"get_var", get_variable<false>},
                                           {"remove_var", get_variable<true>},
                                           {"set_var", set_variable},
                                           {"reload_patches", reload_patches}}};
  luaL_register(state, nullptr, functions.data());
  for (const auto& [key, text] : {std::pair<const char*, std::string>{"version", "0.9.0"},
                                  {"mod_dir", runtime->mods},
                                  {"log_path", runtime->mods / "lovely/log/lovely.log"}}) {
    lua_pushstring(state, text.c_str());
    lua_setfield(state, -2, key);
  }
  lua_pushcclosure(state, answer_upvalue, 1);
  preload(state, "lovely");
  for (const Patch& patch : runtime->patches.value().all) {
    if (patch.kind == "module" && !patch.keys.value("load_now", false)) add_module(state, patch);
  }
}

void dump(const std::string& target, const std::string& text, const Json& entries) {
  std::string name = target;
  if (std::smatch parts; std::regex_search(target, parts, std::regex(R"re(=\[(\w+)(?: (\S+))? "([^"]+)"\])re")))
    name = parts.str(1) + "/" + std::regex_replace(parts.str(2), std::regex(R"(\.)"), "/") + "/" + parts.str(3);
  const fs::path file = runtime->mods / "lovely/dump" / name;
  if (name.size() > 100 || fs::exists(file)) return;
  fs::create_directories(file.parent_path());
  std::ofstream(file) << text;
  std::ofstream(file.string() + ".json") << Json{{"buffer_name", target}, {"entries", entries}}.dump(2);
}

int load_patched(lua_State* state, const char* text, std::size_t size, const char* name, const char* mode) {
  furnish(state);
  const std::string target = name + (*name == '@' ? 1 : 0);
  const Patches& patches = runtime->patches.value();
  if (std::ranges::none_of(patches.all, [&](const Patch& patch) { return patch.is_for(target); }))
    return load_as_it_is(state, text, size, name, mode);
  int count = 0;
  for (const Patch& patch : patches.all) {
    if (patch.kind != "module" || !patch.keys.value("load_now", false) || !patch.is_for(target)) continue;
    if (const std::string problem = add_module(state, patch); !problem.empty()) {
      lua_pushstring(state, problem.c_str());
      return LUA_ERRSYNTAX;
    }
    ++count;
  }
  std::string patched(text, size);
  const Json entries = patches.apply(target, patched, count);
  log("INFO", "Applied " + std::to_string(count) + (count == 1 ? " patch" : " patches") + " to '" + target + "'");
  dump(target, patched, entries);
  return load_as_it_is(state, patched.data(), patched.size(), name, mode);
}

[[gnu::constructor]] void start() {
  static const std::ios::Init streams;
  runtime = new Runtime;
  fs::create_directories(runtime->mods / "lovely/log");
  runtime->log_file.open(runtime->mods / "lovely/log/lovely.log");
  log("INFO", "Lovely 0.9.0");
  fs::remove_all(runtime->mods / "lovely/dump");
  runtime->patches.emplace(runtime->mods);
}

}  // namespace

void log(const char* level, const std::string& message) {
  const std::string line = level + std::string(message.starts_with("[G]") ? " - " : " - [♥] ") + message + "\n";
  std::cout << line << std::flush;
  runtime->log_file << line << std::flush;
}

void panic(const std::string& message) {
  log("ERROR", "lovely-injector has crashed: \n" + message);
  std::abort();
}

}  // namespace lovely

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int luaL_loadbuffer(lua_State* state, const char* text, std::size_t size,
                                                              const char* name) {
  return lovely::load_patched(state, text, size, name, nullptr);
}
