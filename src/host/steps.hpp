// Carries out steps, a frame at a time.
#pragma once

#include <string>

#include "host/host.hpp"
#include "steps/step.hpp"

namespace modproof::host {

// What a step is waiting for and what it has seen so far: the mismatch, should its time run out.
using Progress = Mismatch;

struct Limit {
  double ms;
  std::string name;  // whose limit it is: "the step's timeout_s"
};

// Fails once the limit is reached, or a mod faults. `progress` must outlive the task.
Task<Json> within(Host& host, Task<Json> task, Limit limit, const Progress& progress);

Task<Json> run_step(Host& host, Step step, Limit limit);
Task<Json> run_step(Host& host, const Json& step);

Task<> wait_frames(std::int64_t frames);

// Steps with files of their own. `step` and `progress` must outlive the task.
Task<Json> perform(Host& host, const WaitForEvent& step, Progress& progress);
Task<Json> perform(Host& host, const WaitForLog& step, Progress& progress);
Task<Json> perform(Host& host, const WaitForScreen& step, Progress& progress);
Task<Json> perform(Host& host, const WaitForValue& step, Progress& progress);
Task<Json> perform(Host& host, const InputStep& step, Progress& progress);
Task<Json> perform(Host& host, const CaptureStep& step, Progress& progress);

// The game as the evidence for checks, within the test in hand.
class LiveEvidence : public Evidence {
 public:
  explicit LiveEvidence(Host& host) : host_(host) {}
  const Gathered& gathered() const override { return host_.test.gathered; }
  Json read(const std::string& path) override { return host_.values.read(path); }
  std::size_t count_events(const std::string& name) override;
  std::size_t count_lines(const Pattern& pattern) override;
  std::vector<double> frame_costs_ms() override { return host_.test.frame_costs_ms; }

 private:
  Host& host_;
};

// Game time since the test began, to the microsecond.
double test_time_ms(const Host& host);

void require_graphics(const Host& host, std::string_view verb);

}  // namespace modproof::host
