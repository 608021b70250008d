#pragma once

#include <optional>

#include "protocol/json.hpp"
#include "protocol/log_file.hpp"
#include "steps/internal.hpp"

namespace modproof::host {

struct Host;

// Writes down how a test stands before each step, so that nothing is lost in a crash. The runner reads that only if
// the test fails. Nothing here may change what the game does.
class Tracer {
 public:
  explicit Tracer(Host& host) : host_(host) {}

  // Before a step of the runner's.
  void mark_step(bool is_function = false);
  // Before one of a test function's; elsewhere it does nothing.
  void mark_within_function(const std::string& text);
  void mark_shutdown();
  void mark_end();
  // The test has read or set this. From now on it is watched.
  void saw(const std::string& path, const Json& value);

  void end_frame();
  // For a replay: asks for the pictures that are due.
  void prepare_frame();

 private:
  void mark(internal::TraceMark mark);
  void write(internal::TraceMark& mark);

  Host& host_;
  std::optional<LogFile> file_;
  Json seen_;  // since the last mark, for the values that cannot be asked for without harm
  bool is_in_function_ = false;
};

// A name from a test is text, never a path, and two tests may use the same one.
fs::path unused_picture_file(const Host& host, const std::string& name, const char* ending);

}  // namespace modproof::host
