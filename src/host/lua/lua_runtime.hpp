// The game's Lua state. The bridge's logic is in Lua itself, in the folder lua/; this side finds the state, and
// carries requests to it and from it.
#pragma once

#include <atomic>
#include <map>
#include <optional>

#include "host/lua/lua_api.hpp"
#include "host/runtime.hpp"
#include "protocol/failure.hpp"

namespace modproof::host {

struct Host;

class LuaBridge : public Bridge {
 public:
  // A process has one at most.
  explicit LuaBridge(Host& host);

  bool is_attached() const { return thread_.has_value(); }

  // Requests of lua/bridge.lua. Those that `run` makes may take frames.
  Json ask(const std::string& request, const std::vector<Json>& args = {});
  Task<Json> run(std::string request, std::vector<Json> args);

  // For another thread, while the game hangs: the lines of Lua, and then what `stop` answers.
  Names stack_of_hang(const std::function<Names()>& stop);

  // LuaJIT has made machine code of a loop, which no hook interrupts.
  void note_machine_code(std::uint64_t address, std::uint64_t size, std::string place);

  // The coroutine that is calling the host is that of a task.
  void note_task_thread() { task_thread_ = caller_; }

  Json objects() override { return ask("objects"); }
  Json instance_ids(const std::string& object) override { return ask("instance_ids", {object}); }
  std::string path_of_instance(const Json& id) override { return display(ask("path_of_instance", {id})); }
  Json variables(const std::string& object) override { return ask("variables", {object}); }
  Json functions() override { return ask("functions"); }
  Json call(const Call& call, bool builtin) override;
  Watch watch(const std::string& function) override;

 private:
  static int serve_lua(void* state);
  void consider(const LuaStack& stack);
  void attach(const LuaStack& stack);
  void detach();
  // Nothing if it needs more frames.
  std::optional<Json> exchange(const std::string& request, const std::vector<Json>& args);

  Host& host_;
  std::optional<LuaStack> thread_;
  std::optional<LuaStack> caller_;  // the coroutine that is calling the host just now
  std::optional<LuaStack> games_own_;
  std::optional<LuaStack> task_thread_;
  std::map<std::uint64_t, std::pair<std::uint64_t, std::string>> machine_code_;  // the start and place, by its end
  Names hung_at_;
  std::atomic<bool> has_stack_of_hang_ = false;
  const void* identity_ = nullptr;
  int dispatcher_ = 0;
  std::int64_t last_task_ = 0;
  bool has_given_up_ = false;
};

// What Lua may ask of the host. Nothing if a command needs more frames.
std::optional<Json> answer_lua(Host& host, const std::string& request, const Call& call);

// Ends all that Lua has registered or begun.
void forget_lua(Host& host);

}  // namespace modproof::host
