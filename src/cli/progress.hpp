#pragma once

#include "runner/run/execute.hpp"

namespace modproof::cli {

// Tells a person of a run. On a terminal, one line is rewritten; in a pipe, each start and each test gets a line.
class Progress : public RunObserver {
 public:
  explicit Progress(bool json = false) : json_(json) {}

  void on_planned(const Plan& plan, const Report& report) override;
  void on_start(const std::string& label) override { show("starting " + label); }
  void on_test_begun(const TestResult& test) override { show(test.title(), true); }
  void on_test_done(const TestResult& test) override;
  void on_news(const std::string& news) override;

  // Prints the results.
  void finish(const Report& report) const;

 private:
  void show(const std::string& activity, bool only_live = false) const;

  bool json_;
  std::size_t notes_shown_ = 0;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
};

}  // namespace modproof::cli
