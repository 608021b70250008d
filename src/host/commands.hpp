#pragma once

#include <functional>
#include <map>
#include <modproof/task.hpp>
#include <string>
#include <vector>

#include "protocol/failure.hpp"

namespace modproof::host {

struct Call {
  std::vector<Json> args;
  Json as;

  // These throw an error that names the argument.
  void expect(std::size_t least, std::size_t most) const;
  std::string text(std::size_t index) const;
  std::int64_t integer(std::size_t index, Range range) const;
};

// A task that is finished as soon as it is polled.
Task<Json> ready(Json result);

struct Command {
  std::string help;  // starts with the usage: "log [n]: ..."
  std::function<Task<Json>(const Call&)> start;
  std::string owner = "modproof";
  bool hurries = false;  // a game that runs freely goes as fast as it can until this is done
  bool hidden = false;
  bool is_action = false;
};

class Commands {
 public:
  // Throws if another owner has the name.
  void add(const std::string& name, Command command);

  // A built-in command that answers at once. Its name is the first word of `help`.
  void add_instant(const std::string& help, const std::function<Json(const Call&)>& answer);

  // A built-in command that may take frames.
  void add_task(const std::string& help, std::function<Task<Json>(const Call&)> start, bool hurries);

  void remove_owned_by(const std::string& owner);

  // For the names that nobody has added.
  using Fallback = std::function<Task<Json>(const std::string& name, const Call& call)>;
  void fall_back_on(Fallback fallback) { fallback_ = std::move(fallback); }

  const Command* find(const std::string& name) const;

  // An unknown name, like any other error, is thrown when the task is polled.
  Task<Json> run(std::string name, Call call) const;

  // For commands that take no frames.
  Json run_now(const std::string& name, Call call) const;

  Json list() const;

 private:
  std::map<std::string, Command> commands_;
  Fallback fallback_;
};

}  // namespace modproof::host
