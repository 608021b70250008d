#include "host/native/microsoft_string.hpp"

#include <cstring>

#include "os/code/library.hpp"
#include "protocol/failure.hpp"

namespace modproof::host {

MicrosoftString::MicrosoftString(const std::string& text) : size_(text.size()) {
  // From 4 KiB on, that library keeps a header before the text.
  constexpr std::size_t longest = 4094;
  if (size_ > longest) throw invalid_request("a text for this game can have {} bytes at most", longest);
  char* place = content_.letters.data();
  if (size_ > short_capacity) {
    capacity_ = size_;
    content_.pointer = place = static_cast<char*>(os::allocate_on_process_heap(size_ + 1));
  }
  std::memcpy(place, text.c_str(), size_ + 1);
}

std::string MicrosoftString::text() const {
  constexpr std::size_t largest = std::size_t{1} << 30;
  if (capacity_ < short_capacity || capacity_ > largest || size_ > capacity_)
    throw invalid_request("what lies there is no std::string of a release build by Microsoft's compiler");
  return {capacity_ > short_capacity ? content_.pointer : content_.letters.data(), size_};
}

}  // namespace modproof::host
