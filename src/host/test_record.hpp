#pragma once

#include <optional>
#include <set>
#include <vector>

#include "host/timeline.hpp"
#include "protocol/log_search.hpp"
#include "steps/check.hpp"

namespace modproof::host {

// What belongs to the test in hand. A game that scripts drive is one long test.
struct TestRecord {
  using Moment = Timeline::Moment;

  Moment ready;  // the end of start-up
  Moment begun;
  Moment previous_step;
  Moment this_step;
  std::int64_t first_frame = 0;
  std::int64_t jumped_frames = 0;

  // What earlier waits have used up.
  std::set<std::size_t> used_events;
  std::map<std::string, std::size_t> first_unused_events;  // by name
  LogSearch lines;

  Gathered gathered;
  Gathered unreported;
  std::vector<Mismatch> failed_expectations;

  // The first fault of a mod. A reload does not undo that it happened.
  struct Fault {
    std::string message;
    Names stack;
  };
  std::optional<Fault> fault;

  bool measures_frames = false;
  std::vector<double> frame_costs_ms;

  // Start-up and this test count; the tests in between do not.
  bool counts_event(std::size_t index) const { return index < ready.events || index >= begun.events; }

  template <class Map, class Value>
  void store(Map Gathered::* kind, const std::string& name, const Value& value) {
    for (Gathered* record : {&gathered, &unreported}) {
      Gathered newer;
      (newer.*kind)[name] = value;
      record->take_from(std::move(newer));
    }
  }
};

}  // namespace modproof::host
