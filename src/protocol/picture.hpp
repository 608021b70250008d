#pragma once

#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof {

struct Picture {
  static constexpr std::size_t channels = 3;

  int width = 0;
  int height = 0;
  std::vector<unsigned char> rgb;

  // Throws if the file is no PNG.
  static Picture load(const fs::path& file);
  void save(const fs::path& file) const;
};

}  // namespace modproof
