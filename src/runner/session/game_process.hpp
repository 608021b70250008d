#pragma once

#include <optional>
#include <string>

#include "os/process/process.hpp"
#include "protocol/log_file.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace modproof {

// The game could not be brought to its environment.
class NotReady : public Error {
 public:
  using Error::Error;
};

constexpr const char* packets_name = "telemetry.pcap";

// One launch of the game in a sandbox, with our host injected if the pack takes it. It ends with this object,
// unless detached.
class GameProcess {
 public:
  enum class Purpose : std::uint8_t {
    tests,    // in lockstep; the runner takes it to its environment
    shell,    // runs freely, with the test libraries
    scripts,  // runs freely
    play,     // runs freely, with the test host off
  };

  // `output` takes the log and the captures.
  GameProcess(const GameSetup& setup, const StartSpec& spec, const fs::path& output, Purpose purpose);
  ~GameProcess();

  // Wait for the host, or throw NotReady: when the game ends, or the wall clock reaches `deadline_ms`.
  std::string await_endpoint(double deadline_ms);
  void await_line(const Pattern& pattern, double deadline_ms);
  void await_ready(double deadline_ms);

  // Copies what another host has added to its own log.
  void follow_foreign_log();
  // What it answered to `mods` when the game got ready.
  const Json& foreign_mods() const { return foreign_mods_; }
  // The one that goes on growing once the game is detached.
  fs::path live_log() const;
  // The host's lines about mods that did not load or faulted, and the game's that are faults.
  Names troubles() const;

  // A line for each guard that the system does not give.
  Names missing_guards() const;

  LogRules::LastWords last_words(LogSpan lines) const;

  // For a game that ended before it was ready, and so perhaps before the host could do this.
  void copy_own_logs() const;

  // "the game crashed (SIGSEGV) before it was ready: <its last words>"
  std::string describe_end(const std::optional<os::Exit>& exit, const std::string& when, LogSpan lines) const;

  void detach();

  const Sandbox& sandbox() const { return sandbox_; }
  os::ProcessTree& tree() { return tree_; }
  const LogFile& log() const { return log_; }
  const fs::path& output() const { return output_; }

 private:
  void pause(double deadline_ms, const std::string& awaited);
  void await_line(const Pattern& pattern, double deadline_ms, const std::string& awaited);
  void await_foreign_host(double deadline_ms);
  fs::path place_of(const std::string& path) const { return sandbox_.place_of(path); }

  const Pack& pack_;
  fs::path output_;
  LogFile log_;
  Sandbox sandbox_;
  os::ProcessTree tree_;
  std::uint64_t watched_up_to_ = 0;
  std::optional<LogFollower> foreign_logs_;
  Json foreign_mods_;
  bool is_detached_ = false;
};

}  // namespace modproof
