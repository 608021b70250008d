// What belongs to one test. The host keeps it, and hands it on when its game ends.
#pragma once

#include <set>

#include "protocol/failure.hpp"
#include "protocol/log_search.hpp"

namespace modproof {

using Series = std::vector<std::pair<double, Json>>;  // game milliseconds, and the value then

// Checks take only numbers, so any other sample is cut as it is taken.
constexpr std::size_t longest_sample = 200;

// What a test's steps have stored under their `as` names.
struct Gathered {
  std::map<std::string, Json> values;
  std::map<std::string, Series> series;
  std::map<std::string, std::string> frames;  // the files of captures
  static constexpr std::size_t most_events = 200;
  std::vector<std::pair<double, std::string>> events;  // the first of the test: game milliseconds, name and detail

  // A name stands for the last value or series that was stored under it.
  void take_from(Gathered&& newer);
};

MODPROOF_JSON_FIELDS(Gathered, values, series, frames, events)

// What a test has turned out to need, and its game was started without. It then runs again.
struct Lacks {
  bool graphics = false;
  bool pad = false;

  Lacks& operator|=(Lacks more) { return *this = {graphics || more.graphics, pad || more.pad}; }
  explicit operator bool() const { return graphics || pad; }
};
MODPROOF_JSON_FIELDS(Lacks, graphics, pad)

struct TraceState {
  static constexpr std::size_t most_paths = 16;

  bool is_on = false;
  bool is_kept = false;            // also if the test passes
  Names paths;                     // whose values each mark has
  std::vector<std::int64_t> film;  // the frames still to be kept as pictures, the last first
  std::int64_t frames = 0;
  std::size_t marks = 0;
};
MODPROOF_JSON_FIELDS(TraceState, is_on, is_kept, paths, film, frames, marks)

// The events that the runner adds, as no game lives to tell of them.
constexpr const char* quit_event = "game.quit";
constexpr const char* restart_event = "game.restart";

// A game that scripts drive is one long test.
struct TestRecord {
  struct Event {
    std::string name;
    std::string detail;
  };
  struct Moment {
    std::size_t events = 0;
    std::uint64_t log = 0;
  };
  struct Fault {
    std::string message;
    Names stack;
  };

  std::vector<Event> events;  // of the start-up and of this test
  Moment ready;               // the end of the start-up
  Moment previous_step;
  Moment this_step;

  // What earlier waits have used up.
  std::set<std::size_t> used_events;
  std::map<std::string, std::size_t> first_unused_events;  // by name
  LogSearch lines;

  Gathered gathered;
  Gathered unreported;
  std::vector<Mismatch> failed_expectations;
  Fault fault;  // the first of a mod, with no message if there is none. A reload does not undo that it happened
  Lacks lacked;
  bool measures_frames = false;
  std::vector<double> frame_costs_ms;
  TraceState trace;

  // Forgets all but the start-up.
  void begin(std::uint64_t log_size);
  void begin_step(std::uint64_t log_size) { previous_step = std::exchange(this_step, {events.size(), log_size}); }
  std::size_t count_events(const std::string& name) const;

  template <class Map, class Value>
  void store(Map Gathered::* kind, const std::string& name, const Value& value) {
    for (Gathered* record : {&gathered, &unreported}) {
      Gathered newer;
      (newer.*kind)[name] = value;
      record->take_from(std::move(newer));
    }
  }
};

void to_json(Json& json, const TestRecord& record);
void from_json(const Json& json, TestRecord& record);

}  // namespace modproof
