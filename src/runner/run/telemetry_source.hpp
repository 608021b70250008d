// What can be learnt of a game from the packets that it sends.
#pragma once

#include <span>

#include "os/network/datagrams.hpp"
#include "steps/step.hpp"

namespace modproof {

// Nothing has come, but something still may.
class Silence : public CommandError {
 public:
  explicit Silence(const std::string& message) : CommandError(Cause::invalid, message) {}
};

// For one test. The functions throw CommandError.
class TelemetrySource {
 public:
  TelemetrySource(const Telemetry& telemetry, os::PacketReader& packets)
      : telemetry_(telemetry), packets_(packets) {}

  // Takes in what has come.
  void poll();
  // Whether the game has given any sign of life in this test.
  bool was_heard() const { return !latest_.empty(); }
  // Throws Silence unless it still does, or has said that it is done.
  void require_alive();

  Json read(const ValuePath& path);
  // Throws unless the game has such an event, and can be heard.
  void require_event(const std::string& name);
  std::span<const std::string> events_so_far() const { return events_; }

 private:
  struct Arrival {
    std::string bytes;
    double at_ms = 0;
  };

  void take(std::string bytes);
  void require_readable() const;
  void require_heard();

  const Telemetry& telemetry_;
  os::PacketReader& packets_;
  std::map<std::string, Arrival> latest_;  // by kind
  Names events_;
  double heard_ms_ = 0;
  bool is_done_ = false;
  std::string flaw_;  // of a packet; it matters only to a test that uses telemetry
};

}  // namespace modproof
