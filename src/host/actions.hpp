// Commands that answer with a ticket, and go on over the frames that follow.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "host/commands.hpp"

namespace modproof::host {

class Actions {
 public:
  explicit Actions(Commands& commands) : commands_(commands) {}

  // Also adds `<prefix>.result` and `<prefix>.cancel`.
  void add(const std::string& name, Command command);
  void remove_owned_by(const std::string& owner);

  void run_frame();
  bool is_busy() const;
  void cancel_all();

  // Runs any command. For an action it waits for the outcome, and throws if that is an error.
  Task<Json> run_to_end(std::string command, Call call);

 private:
  // The actions of one prefix.
  struct Family {
    std::string owner;
    std::int64_t last_seq = 0;
    std::string running_name;
    std::int64_t frames = 0;
    std::optional<Task<Json>> running;
    bool is_in_handler = false;  // which must not be destroyed under its own feet
    bool is_to_be_cancelled = false;
    std::deque<Json> outcomes;  // the latest last
    std::optional<CommandError> last_error;

    Json head(bool done) const;
    void finish(Json outcome);
    bool poll(Task<Json>& task);
    void advance();
    void cancel();
    Json result(const Call& call) const;
  };

  Commands& commands_;
  std::map<std::string, Family> families_;
};

}  // namespace modproof::host
