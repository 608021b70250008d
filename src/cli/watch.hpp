#pragma once

#include <map>
#include <set>

#include "os/error.hpp"

namespace modproof::cli {

// The files below some folders, as they were at one moment. Hidden ones and our own do not count.
class Watch {
 public:
  explicit Watch(const std::string& out)
      : out_(out.empty() ? fs::path() : fs::weakly_canonical(fs::absolute(out))) {}

  void add(const fs::path& root);
  // Takes the file as it is now, as the run itself has written it.
  void accept(const fs::path& file);

  // Returns once they have changed, and then held still for a moment. Throws Interrupted.
  void await_change();

 private:
  using State = std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>>;

  void scan(const fs::path& path, State& state, int depth = 0) const;

  bool differs_from(const State& now);

  fs::path out_;
  std::set<fs::path> roots_;
  std::set<fs::path> outputs_;
  State known_;
};

}  // namespace modproof::cli
