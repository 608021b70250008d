#pragma once

#include <array>
#include <string>

namespace modproof::host {

// A std::string as a release build of Microsoft's C++ library lays it out.
class MicrosoftString {
 public:
  MicrosoftString() = default;
  // A function that takes it by value frees its memory, and no caller can tell, so that is never freed here.
  explicit MicrosoftString(const std::string& text);

  // Throws if these bytes are no string.
  std::string text() const;

 private:
  static constexpr std::size_t short_capacity = 15;

  union {
    std::array<char, short_capacity + 1> letters{};
    char* pointer;
  } content_;
  std::size_t size_ = 0;
  std::size_t capacity_ = short_capacity;
};

}  // namespace modproof::host
