#pragma once

#include <cstddef>
#include <cstdint>

namespace modproof::host {

// A copy of the game pays for each page that it writes to. Once a heap's small holes are filled, the copy's new
// objects lie side by side. What `allocate` gives is never freed.
template <class Allocate>
void fill_holes(const Allocate& allocate) {
  constexpr std::size_t smallest = 16;
  constexpr int most = 1'000'000;
  constexpr int enough_in_a_row = 1024;
  std::uintptr_t last = 0;
  for (int count = 0, in_a_row = 0; count < most && in_a_row < enough_in_a_row; ++count) {
    const auto address = reinterpret_cast<std::uintptr_t>(allocate(smallest));
    in_a_row = address - last <= 4 * smallest ? in_a_row + 1 : 0;
    last = address;
  }
}

}  // namespace modproof::host
