#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "protocol/failure.hpp"
#include "protocol/json.hpp"
#include "protocol/log_file.hpp"
#include "steps/record.hpp"

namespace modproof::host {

// What has happened in the game so far: frames, events, screens and log lines.
class Timeline {
 public:
  struct Declared {
    std::string help;
    std::string owner;
    std::string unavailable;  // why it can never come; empty if it can
  };
  Timeline(const fs::path& log_file, TestRecord& record, std::function<double()> test_ms)
      : log_(log_file), record_(record), test_ms_(std::move(test_ms)) {}

  std::int64_t frame() const { return frame_.load(std::memory_order_relaxed); }
  void count_frame() { frame_.store(frame() + 1, std::memory_order_relaxed); }
  // The mods start now, on the virtual clock.
  void begin_at(std::int64_t clock_ns) { screen_since_ns_ = now_ns_ = clock_ns; }
  void move_to(std::int64_t clock_ns) { now_ns_ = clock_ns; }

  const LogFile& log() const { return log_; }

  // Writes "[source] text" after whatever the game has printed. Never throws.
  void write(std::string_view source, std::string_view text) const;

  // For `spy`.
  void write_call(const std::string& function, const Json& args) const;

  void declare_event(const std::string& name, Declared declared);
  void remove_owned_by(const std::string& owner);
  const std::map<std::string, Declared>& declared_events() const { return declared_; }

  // Throws unless such an event can come.
  void require_event(const std::string& name) const;
  // For a game whose events come with its objects: a wait may name one that is not declared yet.
  void allow_late_events() { has_late_events_ = true; }
  bool has_late_events() const { return has_late_events_; }
  void emit(const std::string& name, const std::string& detail);

  void show_screen(const std::string& name, const Names& tiles);
  const std::string& screen() const { return screen_; }
  double ms_on_screen() const { return static_cast<double>(now_ns_ - screen_since_ns_) / 1e6; }

 private:
  LogFile log_;
  TestRecord& record_;
  std::function<double()> test_ms_;
  std::atomic<std::int64_t> frame_ = 0;
  std::map<std::string, Declared> declared_;
  bool has_late_events_ = false;

  std::string screen_;
  std::int64_t now_ns_ = 0;
  std::int64_t screen_since_ns_ = 0;
};

}  // namespace modproof::host
