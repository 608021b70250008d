// The suites of an unattended run. docs/overnight.md describes the file.
#pragma once

#include <string>
#include <vector>

#include "pack/pack.hpp"

namespace modproof {

struct Manifest {
  struct Entry {
    std::string name;  // unique, and safe as a folder's
    std::string file;
    std::string game;
    Names addons_from;
    std::map<std::string, std::string> settings;  // files, by the place that each takes
    Names packs_swaps;
    bool needs_session = false;
    bool expects_refusal = false;
    std::string after;
  };

  fs::path folder;
  std::string fixtures;
  std::vector<Entry> entries;

  // Throws all that is wrong with the file itself. What is wrong with one suite is that suite's trouble.
  static Manifest load(const fs::path& file);

  // One of its paths. Throws if that leads out of its folder, or to nothing.
  fs::path resolve(const std::string& path) const;

  // The files that this suite swaps. Throws as `resolve`, or Unavailable.
  Swaps swaps_of(const Entry& entry, const Pack& pack) const;
};

}  // namespace modproof
