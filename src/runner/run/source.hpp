// What can be learnt of a game that has no host of ours.
#pragma once

#include <span>

#include "steps/step.hpp"

namespace modproof {

// Nothing has come, but something still may.
class Silence : public CommandError {
 public:
  explicit Silence(const std::string& message) : CommandError(Cause::invalid, message) {}
};

// The functions throw CommandError, GameLost or os::Disconnected. A plan has no step that its source cannot serve.
class Source {
 public:
  virtual ~Source() = default;

  virtual std::string endpoint() const { return {}; }
  // Takes in what has come.
  virtual void poll() {}
  // Whether the game has given any sign of life in this test.
  virtual bool was_heard() const { return true; }
  // Throws Silence unless it still does, or has said that it is done.
  virtual void require_alive() {}
  // Throws if a mod has faulted, or the game hangs.
  virtual void check_health() {}

  virtual Json read(const ValuePath& path) = 0;
  virtual Json write(const ValuePath& /*path*/, const Json& /*value*/) {
    throw invalid_request("no value can be set");
  }
  virtual Json send(const std::string& /*command*/, const std::vector<Json>& /*args*/, double /*limit_ms*/) {
    throw invalid_request("the game takes no commands");
  }
  virtual std::int64_t frame() { throw invalid_request("the game tells of no frames"); }
  // Throws unless the game has such an event, and can be heard.
  virtual void require_event(const std::string& /*name*/) { throw invalid_request("the game tells of no events"); }
  // Those of this test, in order.
  virtual std::span<const std::string> events_so_far() const { return {}; }
};

}  // namespace modproof
