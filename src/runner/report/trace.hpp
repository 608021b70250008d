#pragma once
// How a test came to fail. docs/results.md describes these parts of report.json.

#include <cstdint>
#include <vector>

#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

struct Trace {
  // The game as a step has left it.
  struct Moment {
    std::string text;
    std::size_t step = 0;      // of the test's own, from 1; 0 before the first
    std::string place;         // of a step within a function, as file:line
    std::string code;          // that line
    std::size_t left_out = 0;  // the steps since the moment before that have none of their own
    double game_ms = 0;
    std::int64_t frame = 0;
    Json values;
    Json things;
    Names log;
  };

  struct Shot {
    double game_ms = 0;
    std::int64_t frame = 0;
    std::string file;
  };

  std::vector<Moment> moments;
  bool is_cut_short = false;  // the game has not told how the last step left it
  std::vector<Shot> film;
  std::string replay_differs;  // how the run that the film is of went otherwise; empty if it did not
};
MODPROOF_JSON_FIELDS(Trace::Moment, text, step, place, code, left_out, game_ms, frame, values, things, log)
MODPROOF_JSON_FIELDS(Trace::Shot, game_ms, frame, file)
MODPROOF_JSON_FIELDS(Trace, moments, is_cut_short, film, replay_differs)

// Some lines around the one to blame.
struct Excerpt {
  std::string file;
  std::size_t line = 0;
  std::size_t first_line = 0;
  Names lines;
};
MODPROOF_JSON_FIELDS(Excerpt, file, line, first_line, lines)

}  // namespace modproof
