#pragma once

#include <optional>
#include <string>

#include "os/process/process.hpp"
#include "protocol/log_file.hpp"
#include "runner/report/report.hpp"
#include "runner/sandbox/sandbox.hpp"
#include "runner/session/launch.hpp"

namespace modproof {

// The game could not be brought to its environment.
class NotReady : public Error {
 public:
  using Error::Error;
};

constexpr std::size_t tail_lines = 30;

// A sandbox with its keeper and its log, on which a game starts, stops and starts again. The game has our host if
// the pack takes it. All of it ends with this object, unless detached.
class Stage {
 public:
  // `output` takes the log and the captures.
  Stage(const GameSetup& setup, const StartSpec& spec, const fs::path& output, Purpose purpose);
  ~Stage();

  // Ends whatever still runs, and starts the game on the files as they are. With `change`, it gets the addons and
  // settings of that.
  void start_again(const StartSpec* change, std::int64_t clock_ns);

  // Wait for the host, or throw NotReady: when the game ends, or the wall clock reaches `deadline_ms`.
  std::string await_endpoint(double deadline_ms);
  void await_line(const Pattern& pattern, double deadline_ms);
  void await_ready(double deadline_ms);

  // The host's lines about mods that did not load or faulted, and the game's that are faults.
  Names troubles() const;

  // A line for each guard that the system does not give.
  Names missing_guards() const;

  LogRules::LastWords last_words(LogSpan lines) const;

  // For a game that ended before it was ready, and so perhaps before the host could do this.
  void copy_own_logs() const;

  // "the game crashed (SIGSEGV) before it was ready: <its last words>"
  std::string describe_end(const std::optional<os::Exit>& exit, const std::string& when, LogSpan lines) const;

  Crash crash_details(const std::optional<os::Exit>& exit, LogSpan lines) const;
  // Those since the game was last started.
  LogSpan own_lines() const { return {started_at_, log_.size()}; }

  void detach();

  const GameSetup& setup() const { return setup_; }
  const StartSpec& spec() const { return spec_; }
  const Sandbox& sandbox() const { return sandbox_; }
  os::ProcessTree& tree() { return tree_; }
  const LogFile& log() const { return log_; }
  const fs::path& output() const { return output_; }

 private:
  void pause(double deadline_ms, const std::string& awaited);
  void await_line(const Pattern& pattern, double deadline_ms, const std::string& awaited);
  fs::path place_of(const std::string& path) const { return sandbox_.place_of(path); }

  const GameSetup& setup_;
  const Pack& pack_ = setup_.pack;
  StartSpec spec_;
  Purpose purpose_;
  fs::path output_;
  LogFile log_;
  Sandbox sandbox_;
  os::ProcessTree tree_;
  std::uint64_t started_at_ = 0;
  std::uint64_t watched_up_to_ = 0;
  bool is_detached_ = false;
};

}  // namespace modproof
