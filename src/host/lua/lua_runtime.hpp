// The game's Lua state. The runtime's logic is in Lua itself, in scripts/; this side finds the state, and
// carries requests to it and from it.
#pragma once

#include <atomic>

#include "host/lua/line_counts.hpp"
#include "host/lua/lua_api.hpp"
#include "host/script/script_runtime.hpp"

namespace modproof::host {

class LuaRuntime : public ScriptRuntime {
 public:
  // A process has one at most.
  explicit LuaRuntime(Host& host);

  bool is_attached() const override { return thread_.has_value(); }
  void settle() override;
  void write_coverage() override;
  Names stack_of_hang(const std::function<Names()>& below) override;

 private:
  static int serve_lua(void* state);
  void offer_own_services();
  std::optional<Json> exchange(const std::string& request, const std::vector<Json>& args) override;
  void note_end_of_task() override { task_thread_.reset(); }

  void consider(const LuaStack& stack);
  void attach(const LuaStack& stack);
  void detach();

  LineCounts line_counts_;
  std::optional<LuaStack> thread_;
  std::optional<LuaStack> caller_;  // the coroutine that is calling the host just now
  std::optional<LuaStack> games_own_;
  std::optional<LuaStack> task_thread_;
  std::map<std::uint64_t, std::pair<std::uint64_t, std::string>> machine_code_;  // the start and place, by its end
  Names hung_at_;
  std::atomic<bool> has_stack_of_hang_ = false;
  const void* identity_ = nullptr;
  bool has_given_up_ = false;
};

}  // namespace modproof::host
