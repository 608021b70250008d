// Which lines of the addons' own scripts have run, for `--coverage`.
#pragma once

#include <cstdint>
#include <map>

#include "os/error.hpp"
#include "protocol/json.hpp"

namespace modproof {

struct Coverage {
  using Lines = std::map<std::size_t, std::uint64_t>;  // how often each line of code has run

  struct Share {
    std::size_t hit = 0;
    std::size_t all = 0;

    // "3 of 4 lines (75.0%)"
    std::string text() const;
  };

  std::map<std::string, Lines> files;

  void add(const Coverage& other);
  Share share() const;
  static Share share_of(const Lines& lines);
  // "3-7, 12": a range has no line of code in it that has run.
  static std::string missed_in(const Lines& lines);

  Json to_json() const;
  static Coverage from_json(const Json& json);
  std::string to_lcov() const;
};

constexpr const char* lcov_name = "lcov.info";
// Whether modproof has written that file.
bool is_our_lcov(const fs::path& file);

}  // namespace modproof
