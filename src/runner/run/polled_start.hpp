#pragma once

#include "os/network/datagrams.hpp"
#include "runner/run/staged_start.hpp"

namespace modproof {

// A start without our host, of a game that sends telemetry.
class PolledStart : public StagedStart {
 public:
  using StagedStart::StagedStart;

  std::unique_ptr<Game> next_game(bool another_follows) override;

 private:
  void bring_up() override;

  std::optional<os::PacketReader> packets_;
};

// A game that the player has started, and that sends telemetry. Nothing of the player's is written.
class AttachedStart : public Start {
 public:
  AttachedStart(const Pack& pack, fs::path output) : pack_(pack), output_(std::move(output)) {}

  void get_ready() override;
  std::unique_ptr<Game> next_game(bool another_follows) override;
  bool settle(const PlannedTest& /*planned*/, TestResult& /*result*/, bool /*is_unspoilt*/) override {
    return true;
  }

 private:
  const Pack& pack_;
  fs::path output_;
  std::optional<LogFile> log_;
  std::optional<os::PacketRecorder> recorder_;
  std::optional<os::PacketReader> packets_;
};

}  // namespace modproof
