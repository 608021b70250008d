#pragma once

#include "cli/common_flags.hpp"
#include "protocol/wire.hpp"
#include "runner/run/hosted_start.hpp"

namespace modproof::cli {

// A game in lockstep, in which each request is the step that a test would take. That test is in `file` after each.
class Recorder {
 public:
  // The session must outlive it.
  Recorder(const Session& session, SessionFlags flags, fs::path file, const fs::path& output);

  // Throws Error if it does not work, and os::Disconnected once the game is lost.
  Json execute(const Request& request);
  std::string endpoint() const { return game_->address().endpoint; }
  std::string command_to_run_it() const;

 private:
  Json carry_out(const Request& request);
  Json read(const std::string& path);
  Game::Outcome perform(const Step& step);
  void add_check(Json check);
  void add_check_of_series(const std::string& name, const Series& series);
  void save() const;

  const Session& session_;
  const Pack& pack_ = session_.setup.pack;
  SessionFlags flags_;
  fs::path file_;
  StartSpec spec_ = session_.spec;
  std::optional<HostedStart> start_;
  std::unique_ptr<Game> game_;
  std::vector<Json> steps_;
  std::set<std::string> stored_;
  double game_ms_ = 0;
};

// The shell, with a recorder. Returns the exit code.
int record_session(const Session& session, const SessionFlags& flags, const fs::path& file, const fs::path& output);

}  // namespace modproof::cli
