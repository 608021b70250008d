// The checks of a test file: each kind with its reader and its judge.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/pattern.hpp"
#include "steps/condition.hpp"

namespace modproof {

using Series = std::vector<std::pair<double, Json>>;  // game milliseconds, and the value then

// Checks take only numbers, so any other sample is cut as it is taken.
constexpr std::size_t longest_sample = 200;

// What a test's steps have stored under their `as` names.
struct Gathered {
  std::map<std::string, Json> values;
  std::map<std::string, Series> series;
  std::map<std::string, std::string> frames;  // the files of captures

  // A name stands for the last value or series that was stored under it.
  void take_from(Gathered&& newer);
};

struct FrameCheck;

// What checks are judged on. A function throws CommandError if it cannot answer.
class Evidence {
 public:
  virtual ~Evidence() = default;
  virtual const Gathered& gathered() const = 0;
  virtual Json read(const std::string& path) = 0;
  virtual std::size_t count_events(const std::string& name) = 0;
  virtual std::size_t count_lines(const Pattern& pattern) = 0;
  virtual std::vector<double> frame_costs_ms() = 0;
  virtual std::optional<Mismatch> compare(const FrameCheck& /*check*/) {
    throw invalid_request("a frame check is for a test file, beside which its picture is");
  }

  // An `as` name, or else a path.
  Json lookup(const std::string& name);
};

struct Count {
  std::size_t min = 1;
  std::optional<std::size_t> max;
};

struct LogCheck {
  Pattern pattern;
  Count count;
};

struct EventCheck {
  std::string event;
  Count count;
};

struct SeriesCheck {
  std::string name;
  std::optional<double> rises_by;
  std::optional<double> falls_by;
  std::optional<double> reaches;
  std::optional<Range> always_between;
};

// It always holds here: a crash ends a test, and fails it, before any check is judged.
struct NoCrashCheck {};

struct PerfCheck {
  struct Limit {
    std::string name;
    double share;  // of the frames, that cost no more
    Range allowed;
  };
  std::vector<Limit> limits;
};

struct FrameCheck {
  struct Region {
    int x, y, width, height;
  };
  std::string capture;
  std::string matches;
  double max_diff = 0;
  std::optional<Region> region;
};

using Check = std::variant<LogCheck, EventCheck, ValueCheck, SeriesCheck, NoCrashCheck, PerfCheck, FrameCheck>;

std::vector<Check> read_checks(const Node& list);

// Why it could not fail, or not hold, whatever the game does, with what to write instead.
std::optional<std::string> flaw_of(const Check& check);

struct Judgement {
  std::vector<Mismatch> mismatches;
  Names errors;  // of checks that could not be judged

  bool holds() const { return mismatches.empty() && errors.empty(); }
  std::string describe() const;
};

// Judges every check, whatever becomes of the others.
Judgement judge(const std::vector<Check>& checks, Evidence& evidence);

}  // namespace modproof
