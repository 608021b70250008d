#pragma once

#include <algorithm>
#include <set>

#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

// What the steps and checks of one test ask of the game, as they tell it before any start.
struct Needs {
  struct Need {
    enum class Kind : std::uint8_t { ability, rows, value, event };
    Kind kind;
    std::string user;  // the step or check that has it
    Names names;
  };
  // A test function, or else a restart with its operand.
  struct Break {
    std::string function;
    Json restart;
  };

  std::vector<Need> all;
  std::vector<Break> breaks;  // in the order of the test
  bool graphics = false;
  bool pad = false;
  bool looks = false;  // at a picture
  bool measures_frames = false;
  bool runs_code = false;  // which may store names of its own
  std::set<std::string> stored;
  Names sampled;
  Names unsampled;  // series that a check meets before any step has sampled them
  Names flaws;      // why a check could not fail

  bool has_functions() const {
    return std::ranges::any_of(breaks, [](const Break& own) { return !own.function.empty(); });
  }

  // Something that a pack may say it lacks.
  void ability(const std::string& what) { all.push_back({Need::Kind::ability, what, {}}); }
  void rows(const std::string& user, Names names) { all.push_back({Need::Kind::rows, user, std::move(names)}); }
  void value(const std::string& user, const std::string& path) { all.push_back({Need::Kind::value, user, {path}}); }
  void event(const std::string& name) { all.push_back({Need::Kind::event, name, {}}); }
};

}  // namespace modproof
