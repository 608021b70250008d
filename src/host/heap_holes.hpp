#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace modproof::host {

// A copy of the game pays for each page that it writes to. Once a heap's small holes are filled, the copy's new
// objects lie side by side. What `allocate` gives is never freed.
template <class Allocate>
void fill_holes(const Allocate& allocate) {
  constexpr std::size_t grain = 8;
  constexpr std::size_t largest = 512;
  constexpr int most_of_a_size = 200'000;
  constexpr int enough_in_a_row = 16;
  // Allocators keep a list of holes for each size, and go on to fresh memory once that is empty.
  for (std::size_t size = largest; size >= 2 * grain; size -= grain) {
    std::uintptr_t last = 0;
    std::uintptr_t last_stride = 0;
    for (int count = 0, in_a_row = 0; count < most_of_a_size && in_a_row < enough_in_a_row; ++count) {
      const auto address = reinterpret_cast<std::uintptr_t>(allocate(size));
      const std::uintptr_t stride = address - std::exchange(last, address);
      // Some allocators round a size up much further than the C library does.
      const bool is_rounded = std::exchange(last_stride, stride) == stride && stride <= 2 * size + 4 * grain;
      in_a_row = stride <= size + 4 * grain || is_rounded ? in_a_row + 1 : 0;
    }
  }
}

}  // namespace modproof::host
