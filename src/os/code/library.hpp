#pragma once

#include <string>

#include "os/error.hpp"

namespace modproof::os {

// A shared library, loaded so that its symbols stay its own.
class Library {
 public:
  explicit Library(const fs::path& file);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  // Null if it is not exported.
  void* symbol(const std::string& name) const;

  static bool can_load(const std::string& name);

 private:
  void* handle_;
};

// Memory that any library of the process can free.
void* allocate_on_process_heap(std::size_t bytes);

}  // namespace modproof::os
