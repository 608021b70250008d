#pragma once

namespace modproof {

// In pixels: a place in a window, a way or a size.
struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
};

}  // namespace modproof
