// Windows programs, which the runner reads on Linux too.

#include <algorithm>

#include "os/code/image_state.hpp"

namespace modproof::os {
namespace {

constexpr std::uint16_t x86_64 = 0x8664;
constexpr std::uint32_t is_executable = 0x20000000;
constexpr std::size_t export_directory = 0;
constexpr std::size_t exception_directory = 3;

// 0 past the end.
template <class Number = std::uint32_t>
Number at(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  if (offset < bytes.size()) bytes.copy(reinterpret_cast<char*>(&number), sizeof number, offset);
  return number;
}

void read_sections(Image::State& image, std::string_view table) {
  for (constexpr std::size_t entry = 40; table.size() >= entry; table.remove_prefix(entry)) {
    image.loaded.push_back({at(table, 12), image.slice(at(table, 20), std::min(at(table, 8), at(table, 16)))});
    if ((at(table, 36) & is_executable) != 0) image.code.push_back(image.loaded.back());
  }
}

// An export has no size, but each function that calls another is listed for unwinding. Any other ends, at the
// latest, where the next of those begins.
std::map<std::uintptr_t, std::uintptr_t> ends_of_functions(std::string_view table) {
  std::map<std::uintptr_t, std::uintptr_t> ends;
  for (constexpr std::size_t entry = 12; table.size() >= entry; table.remove_prefix(entry)) {
    ends.emplace_hint(ends.end(), at(table, 0), at(table, 4));
  }
  return ends;
}

void read_exports(Image::State& image, std::string_view directory, std::string_view unwinding) {
  constexpr std::size_t longest_name = 4096;
  const std::size_t count = at(directory, 24);
  const std::string_view addresses = image.bytes(at(directory, 28), std::size_t{4} * at(directory, 20));
  const std::string_view names = image.bytes(at(directory, 32), 4 * count);
  const std::string_view ordinals = image.bytes(at(directory, 36), 2 * count);
  const auto ends = ends_of_functions(count > 0 ? unwinding : "");
  for (std::size_t i = 0; i < names.size() / 4; ++i) {
    const std::string_view name = image.bytes(at(names, 4 * i), longest_name);
    const std::uintptr_t address = at(addresses, std::size_t{4} * at<std::uint16_t>(ordinals, 2 * i));
    const auto next = ends.lower_bound(address);
    const std::uintptr_t end = next == ends.end() ? address : next->first == address ? next->second : next->first;
    image.exports.push_back({name.substr(0, name.find('\0')), address, end - address});
  }
}

}  // namespace

void read_pe(Image::State& image) {
  const std::string_view header = image.slice(at(image.file, 0x3c), image.file.size());
  if (!header.starts_with(std::string_view("PE\0\0", 4))) return;
  image.kind = at<std::uint16_t>(header, 4) == x86_64 ? Image::Kind::windows : Image::Kind::foreign;
  if (image.kind != Image::Kind::windows) return;

  const std::size_t sections = std::min<std::size_t>(24U + at<std::uint16_t>(header, 20), header.size());
  read_sections(image, header.substr(sections, std::size_t{40} * at<std::uint16_t>(header, 6)));
  const auto directory = [&](std::size_t number) {
    const std::size_t entry = 24 + 112 + 8 * number;
    return image.bytes(at(header, entry), at(header, entry + 4));
  };
  read_exports(image, directory(export_directory), directory(exception_directory));
}

}  // namespace modproof::os
