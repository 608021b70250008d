#pragma once

#include "runner/plan/plan.hpp"
#include "runner/report/report.hpp"

namespace modproof {

// Told of a run's progress, by one thread at a time.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  // The report has every test, and the notes that are known beforehand.
  virtual void on_planned(const Plan& /*plan*/, const Report& /*report*/) {}
  virtual void on_start(const std::string& /*label*/) {}
  virtual void on_test_begun(const TestResult& /*test*/) {}
  virtual void on_test_done(const TestResult& /*test*/) {}
  // Such as that the run waits for somebody else's game.
  virtual void on_news(const std::string& /*news*/) {}
  // Outside the results.
  virtual void on_file_written(const fs::path& /*file*/) {}
};

}  // namespace modproof
