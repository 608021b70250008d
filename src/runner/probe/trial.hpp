// One start of a game under a pack that may not suit it.
#pragma once

#include "os/error.hpp"
#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

struct ProbeTrial {
  std::string problem;  // empty if the game ran and was captured
  bool has_ended = false;
  Json status;
  std::string picture;       // a PNG
  double speed = 0;          // against real time
  std::string stray_thread;  // the name of one that keeps its own time
  std::string language;      // its version, if its runtime answered
  Names written;             // files, from the home folder

  Names log;
  struct Look {
    char kind;  // as libmodproof-watch.so notes it
    bool has_worked;
    std::string path;  // from the home folder
  };
  std::vector<Look> looks;  // if the pack has `watching` among its variables
  Names programs;           // likewise: those that have started

  static Json watching();
  // Runs some seconds of the game, or with `in_a_copy` of a snapshot of it. `folder` takes the pack and the log.
  static ProbeTrial run(const Json& pack, const fs::path& folder, bool in_a_copy,
                        const fs::path& addon_folder = {});
};

}  // namespace modproof
