#pragma once

#include <cstdint>
#include <memory>

#include "os/error.hpp"

namespace modproof::os {

// The system's own lock on a folder. It leaves no file, and ends with the last process that has it.
class FolderLock {
 public:
  enum class Kind : std::uint8_t { exclusive, shared };

  // Never waits. On a file system without locks, it is neither held nor contested.
  explicit FolderLock(const fs::path& folder, Kind kind = Kind::exclusive);

  bool is_held() const { return handle_ != nullptr; }
  bool is_contested() const { return is_contested_; }

  struct Handle;
  const Handle& handle() const { return *handle_; }

 private:
  std::shared_ptr<const Handle> handle_;
  bool is_contested_ = false;
};

}  // namespace modproof::os
