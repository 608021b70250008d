// What the readers of the formats of programs share.
#pragma once

#include <deque>

#include "os/code/image.hpp"

namespace modproof::os {

struct Image::State {
  std::string_view file;
  std::shared_ptr<const void> mapping;
  Kind kind = Kind::other;
  std::vector<Symbol> exports;
  std::deque<std::string> names;  // of those, where `file` does not hold them as they are
  std::vector<Section> code;
  std::vector<Section> loaded;

  // A damaged file gives short slices, never a read outside it.
  std::string_view slice(std::size_t offset, std::size_t size) const {
    return offset <= file.size() ? file.substr(offset, size) : std::string_view();
  }
  std::string_view bytes(std::uintptr_t address, std::size_t size) const;
};

// Fills in `file` and `mapping`; they stay empty for an empty file.
void map_file(const fs::path& file, Image::State& image);
void read_elf(Image::State& image);
void read_pe(Image::State& image);

}  // namespace modproof::os
