#pragma once

#include "os/network/datagrams.hpp"
#include "runner/run/source.hpp"

namespace modproof {

// The packets that come during one test. A value is that of the latest packet of its kind.
class TelemetrySource : public Source {
 public:
  TelemetrySource(const Telemetry& telemetry, os::PacketReader& packets)
      : telemetry_(telemetry), packets_(packets) {}

  void poll() override;
  bool was_heard() const override { return !latest_.empty(); }
  void require_alive() override;
  Json read(const ValuePath& path) override;
  void require_event(const std::string& name) override;
  std::span<const std::string> events_so_far() const override { return events_; }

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
