#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "os/error.hpp"

namespace modproof::os {

struct ZipEntry {
  enum class Kind : std::uint8_t { file, folder, other };
  std::string name;  // as the archive has it, unchecked
  Kind kind;
  std::uint64_t size;                      // as the archive claims it
  std::function<std::string_view()> read;  // the next piece; empty at the end
};

// Throws if the file is no sound zip archive.
void visit_zip(const fs::path& file, const std::function<void(const ZipEntry&)>& visit);

}  // namespace modproof::os
