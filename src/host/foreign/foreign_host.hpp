#pragma once

#include <set>

#include "host/foreign/foreign_values.hpp"
#include "host/runtime.hpp"

namespace modproof::host {

struct Host;

// A test host of somebody else's, beside ours in the same game. Its commands are served as if they were ours.
class ForeignHost {
 public:
  explicit ForeignHost(Host& host);

  // Call in each frame until its mods have started.
  void await_mods();
  bool have_mods_started() const { return status_.value("modsStarted", Json()) == true; }
  void add_commands();
  void run_frame() { link_.run_frame(true); }

  // As they were when it was last asked.
  std::vector<ModState> mods() const;
  Names faults() const;

  // Runs any command. For an action it waits for the outcome, and throws if that is a failure.
  Task<Json> run_to_end(std::string command, std::vector<Json> args);
  // Cancels the actions that are still running, and looks for mods that have faulted.
  Task<> end_test();

  ForeignValues values{link_};

 private:
  Task<> update_status();
  Task<> cancel_actions();
  Task<Json> pass_on(std::string command, Call call);
  Task<Json> joined_status(Json ours);
  Task<Json> joined_mods();
  Task<Json> joined_commands();

  Host& host_;
  ForeignLink link_;
  std::optional<Task<>> greeting_;
  Json status_ = Json::object();
  std::vector<ModState> missing_;  // of the addons
  std::set<std::string> acting_;   // the prefixes of actions whose end nobody has seen
};

}  // namespace modproof::host
