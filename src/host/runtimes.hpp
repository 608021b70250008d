#pragma once

#include "host/runtime.hpp"
#include "pack/log_rules.hpp"

namespace modproof::host {

struct Host;

// All the runtimes of this game, as one.
class Runtimes {
 public:
  explicit Runtimes(Host& host) : host_(host) {}

  // Makes those that the pack calls for.
  void attach();
  void look_for_game();
  bool are_attached() const;
  void load_mods();
  void settle();
  void run_frame();
  void write_coverage();

  // The mods that are loaded, or else those that are not: [{name, version, file, state, fault}].
  Json describe(bool loaded) const;
  // Answers {name, state, fault}, or a list of those for "all".
  Json reload(const std::string& name);
  Names faults() const;
  // Those, and the lines of the log that the pack calls faults.
  Names all_faults() const;
  // One after which the game may stand still.
  std::optional<std::string> halting_fault() const;
  // Throws if any part of an addon or of the pack did not load, or faulted.
  void require_all_running() const;

  Task<Json> list_tests(const std::string& addon, const std::string& file);
  Task<Json> preload(const std::string& addon, const std::string& file);
  Task<Json> run_test(const internal::FunctionCall& call);
  void glance(const Names& paths, internal::TraceMark& mark);
  Names stack_of_hang(const std::function<Names()>& native_stack);

  // The first that has it; else the last, which says what there is.
  Runtime& with_object(const std::string& name);
  Runtime& with_instance(const Json& id);
  Runtime& with_function(const std::string& name, bool builtin);
  Runtime::Watch watch(const std::string& function);
  // The lists of all, joined.
  Json gather(const std::function<Json(Runtime&)>& list) const;

 private:
  // Each name once: an addon's scripts are no mod of their own if a library of its has taken the name.
  std::vector<ModState> mods() const;
  Runtime& first(const std::function<bool(Runtime&)>& has_it);

  Host& host_;
  std::vector<std::unique_ptr<Runtime>> all_;
  mutable LogRules::Sorted logged_;
};

}  // namespace modproof::host
