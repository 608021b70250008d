// The steps of a test file. The runner reads them to plan, and the host reads them again to carry them out.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pack/pack.hpp"
#include "protocol/value_path.hpp"
#include "steps/check.hpp"

namespace modproof {

constexpr double default_step_timeout_s = 30;
constexpr double default_test_timeout_s = 300;
constexpr double max_samples = 1'000'000;
constexpr Range timeout_range{0.001, 1e7};

struct WaitForEvent {
  std::string event;
  bool since_step;
};
struct WaitForLog {
  Pattern pattern;
  bool since_step;
};
struct WaitForScreen {
  std::string screen;
  double settle_ms;
};
struct WaitForValue {
  ValueCheck check;
};
struct WaitForTime {
  double ms;
};
struct WaitForFrames {
  std::int64_t frames;
};

struct ReadStep {
  ValuePath path;
  std::string as;
};
struct SetStep {
  std::vector<std::pair<ValuePath, Json>> assignments;
};
struct SampleStep {
  ValuePath path;
  std::string as;
  double every_ms;
  double for_ms;
  bool answers = true;  // with the whole series, besides storing it
};

// `pad` and `key`.
struct InputStep {
  // The game gets this long to see a release, so that the same button pressed next is a new press.
  static constexpr double pause_after_release_ms = 150;

  bool is_keyboard = false;
  Names press;  // together
  Names then;   // one after the other
  std::string axis;
  double value = 0;
  double ms = 120;
  bool keep_held = false;
  bool release_all = false;
  Names release;
  double settle_ms = 1200;
  std::int64_t retry = 0;
  double retry_after_ms = 3000;
};

struct CaptureStep {
  std::string name;
};
struct AssertStep {
  std::vector<Check> checks;
};
struct CommandStep {
  std::string command;
  std::vector<Json> args;
  std::string as;
};
struct PackStep {
  const StepKind* kind;
  Json operand;
};

struct Step {
  using Action =
      std::variant<WaitForEvent, WaitForLog, WaitForScreen, WaitForValue, WaitForTime, WaitForFrames, ReadStep,
                   SetStep, SampleStep, InputStep, CaptureStep, AssertStep, CommandStep, PackStep>;
  std::string verb;
  Action action;
  std::optional<double> timeout_s;
  std::string source;  // as JSON on one line

  // The game time that it is meant to take; 0 for one that waits for something to happen.
  double own_duration_ms(const Pack& pack) const;

  // Game time: `timeout_s`, or else the default on top of its own duration.
  double limit_ms(const Pack& pack) const;
};

// How a message names a step's limit.
std::string step_limit_name(double limit_ms);

std::optional<Step> read_step(const Node& node, const Pack& pack);

}  // namespace modproof
