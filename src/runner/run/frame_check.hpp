#pragma once

#include <mutex>
#include <set>

#include "steps/check.hpp"

namespace modproof {

// The pictures of one run with --update-frames. The first test that passes with one settles it, and the others are
// held to that.
struct FrameUpdates {
  std::mutex mutex;
  std::set<fs::path> settled;
  Names written;
};

// The frame checks of one test, whose pictures are in `folder`.
class FrameJudge {
 public:
  // Where a capture differs, its picture and one of the difference are added to `frames`. With `updates`, the
  // capture is to take the picture's place instead.
  FrameJudge(fs::path folder, FrameUpdates* updates, std::map<std::string, std::string>& frames)
      : folder_(std::move(folder)), updates_(updates), frames_(frames) {}

  std::optional<Mismatch> compare(const FrameCheck& check);

  // Call once all else in the test has passed. It writes nothing if another test has settled a picture otherwise.
  std::optional<Mismatch> write_updates();

 private:
  struct Update {
    FrameCheck check;
    std::string capture;
  };

  fs::path folder_;
  FrameUpdates* updates_;
  std::map<std::string, std::string>& frames_;
  std::map<fs::path, Update> due_;  // by picture
};

}  // namespace modproof
