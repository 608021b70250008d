// The game's objects and functions, as the commands of docs/test-host.md reach them.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host/commands.hpp"

namespace modproof::host {

class Bridge {
 public:
  // Ends a watch when it goes.
  using Watch = std::shared_ptr<void>;

  virtual ~Bridge() = default;

  // [{name, help, count, ids}]
  virtual Json objects() = 0;
  virtual Json instance_ids(const std::string& object) = 0;
  // The value path under which a live instance has its variables.
  virtual std::string path_of_instance(const Json& id) = 0;
  // [{name, pattern, help, writable, owner}]: of an object, or for "" the globals that no pack or mod declares.
  virtual Json variables(const std::string& object) = 0;

  // [{name, command, signature, self, help, example}]
  virtual Json functions() = 0;
  // The first argument names the function.
  virtual Json call(const Call& call, bool builtin) = 0;
  // Logs each call. Null if there is no such function.
  virtual Watch watch(const std::string& function) = 0;
};

}  // namespace modproof::host
