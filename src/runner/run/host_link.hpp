#pragma once

#include <string>
#include <vector>

#include "os/network/endpoint.hpp"
#include "protocol/json.hpp"
#include "protocol/log_file.hpp"

namespace modproof {

// The game went on too long without a frame, or wrote too much. It is still running.
class Misbehaved : public Error {
 public:
  Misbehaved(const std::string& what, Names where) : Error(what), stack(std::move(where)) {}
  Names stack;  // where a hung game's thread stood
};

// The runner's connection to its own host. A request may take any time, as long as frames pass.
class HostLink {
 public:
  HostLink(const std::string& endpoint, const LogFile& log, double hang_timeout_ms)
      : line_(endpoint), log_(log), log_start_(log.size()), hang_timeout_ms_(hang_timeout_ms) {}

  // Throws os::Disconnected, Misbehaved or Interrupted, and Error if the host refuses.
  Json request(const std::string& command, std::vector<Json> args = {});

  // The two halves of that, for one request at a time.
  void send(const std::string& command, std::vector<Json> args = {});
  Json await_answer();

  // The log's limit counts from here.
  void restart_log_limit() { log_start_ = log_.size(); }

 private:
  void watch_log() const;
  Names find_hung_thread();

  os::LineClient line_;
  const LogFile& log_;
  std::uint64_t log_start_;
  double hang_timeout_ms_;
};

}  // namespace modproof
