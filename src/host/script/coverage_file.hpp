// The file of a start in which the host notes the lines that have run, each as "<file's number> <line> <count>".
#pragma once

#include <algorithm>

#include "os/files/append_file.hpp"
#include "os/files/path_aliases.hpp"
#include "steps/internal.hpp"

namespace modproof::host {

// Of the file of which the game has a copy at `path`. Nothing if that is not covered.
inline std::optional<std::size_t> number_of_covered(const internal::HostConfig& config, const std::string& path) {
  const fs::path real = fs::path(os::PathAliases{config.real_folders}.in(path)).lexically_normal();
  const Names& files = config.covered_files;
  const auto found = std::ranges::find(files, real.string());
  return found == files.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - files.begin()));
}

inline void append_coverage(const internal::HostConfig& config, const std::string& text) {
  if (!text.empty()) os::AppendFile(fs::path(config.output) / internal::coverage_file).append(text);
}

}  // namespace modproof::host
