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
  // As a PNG, or as a JPEG if the name ends in .jpg.
  void save(const fs::path& file) const;
};

}  // namespace modproof
