#pragma once

#include "protocol/pattern.hpp"
#include "steps/record.hpp"

namespace modproof {

// A capture, and the picture that it must be like.
struct FrameCheck {
  struct Region {
    int x, y, width, height;
  };
  std::string capture;
  std::string matches;
  double max_diff = 0;
  std::optional<Region> region;
};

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

  // Of mods that the game has gone on without. In a run, any of them has ended the test by now.
  virtual Names faults() { return {}; }
  // For the plot of a series: a value that a check asks for.
  virtual void note_bound(const std::string& /*series*/, const char* /*label*/, double /*value*/) {}

  // An `as` name, or else a path.
  Json lookup(const std::string& name);
};

}  // namespace modproof
