// The game's Lua state. The runtime's logic is in Lua itself, in scripts/; this side finds the state, and
// carries requests to it and from it.
#pragma once

#include <atomic>
#include <map>
#include <optional>

#include "host/lua/line_counts.hpp"
#include "host/lua/lua_api.hpp"
#include "host/runtime.hpp"
#include "host/services.hpp"

namespace modproof::host {

struct Host;

class LuaRuntime : public Runtime {
 public:
  // A process has one at most.
  explicit LuaRuntime(Host& host);

  bool is_attached() const override { return thread_.has_value(); }
  void load_mods() override { ask_if_attached("start_mods"); }
  void settle() override;
  void run_frame() override;
  void write_coverage() override;
  std::vector<ModState> mods() const override;
  Names faults() const override;
  bool halts_on_fault() const override { return true; }
  void reload(const std::string& name, Names& done) override;
  std::optional<Task<Json>> list_tests(const std::string& addon, const std::string& file) override;
  std::optional<Task<Json>> preload(const std::string& addon, const std::string& file) override;
  std::optional<Task<Json>> run_test(const internal::FunctionCall& call) override {
    return run("test", {with_steady_names(call)});
  }
  std::optional<Json> read(const ValuePath& path) override;
  bool write(const ValuePath& path, const Json& value) override;
  void glance(const Names& paths, internal::TraceMark& mark) override;
  Json find_fields(const std::string& text) override { return ask("find_fields", {text}); }
  Names stack_of_hang(const std::function<Names()>& below) override;

  Json objects() override { return ask("objects"); }
  Json instance_ids(const std::string& object) override { return ask("instance_ids", {object}); }
  std::string path_of_instance(const Json& id) override { return display(ask("path_of_instance", {id})); }
  Json variables(const std::string& object) override { return ask("variables", {object}); }
  Json functions() override { return ask("functions"); }
  Json call(const Call& call, bool builtin) override;
  Watch watch(const std::string& function) override;

 private:
  // What scripts/host.lua may ask. Nothing if a command needs more frames.
  using Service = std::function<std::optional<Json>(const Call&)>;

  static int serve_lua(void* state);
  void offer_services();
  // One that answers nothing.
  void offer(const char* name, const std::function<void(const Call&)>& service);
  Services::Owner owner_in(const Call& call);
  // Without an addon's id, it is the game's own.
  void note_fault(const std::string& addon, const std::string& problem, const Names& stack);

  // Requests of scripts/requests.lua. Those that `run` makes may take frames.
  Json ask(const std::string& request, const std::vector<Json>& args = {});
  void ask_if_attached(const std::string& request);
  Task<Json> run(std::string request, std::vector<Json> args);

  void consider(const LuaStack& stack);
  void attach(const LuaStack& stack);
  void detach();
  // Lua gets no path that differs from run to run.
  Json with_steady_names(Json value) const;
  // Nothing if it needs more frames.
  std::optional<Json> exchange(const std::string& request, const std::vector<Json>& args);

  Host& host_;
  LineCounts line_counts_;
  std::map<std::string, Service> services_;
  std::set<std::string> owners_;               // of what has been added to the host, and goes with the state
  std::map<std::string, std::string> faults_;  // by addon
  bool wants_frames_ = false;
  std::optional<LuaStack> thread_;
  std::optional<LuaStack> caller_;  // the coroutine that is calling the host just now
  std::optional<LuaStack> games_own_;
  std::optional<LuaStack> task_thread_;
  std::map<std::uint64_t, std::pair<std::uint64_t, std::string>> machine_code_;  // the start and place, by its end
  Names hung_at_;
  std::atomic<bool> has_stack_of_hang_ = false;
  const void* identity_ = nullptr;
  std::int64_t last_task_ = 0;
  bool has_given_up_ = false;
};

}  // namespace modproof::host
