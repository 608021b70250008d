#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "os/error.hpp"

namespace modproof::os {

// A file that several processes add to. Each `append` lands whole, at the end.
class AppendFile {
 public:
  explicit AppendFile(const fs::path& file);
  ~AppendFile();

  void append(std::string_view text) const;
  std::uint64_t size() const;

  // Fewer than `count` bytes only at the end of the file.
  std::string read(std::uint64_t offset, std::size_t count) const;

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

}  // namespace modproof::os
