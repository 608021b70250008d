#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace modproof::os {

// What the servers of both systems allow a client.
constexpr std::size_t max_unanswered = 256;
constexpr std::size_t max_unread_bytes = std::size_t{8} << 20;
constexpr std::size_t max_clients = 256;  // leaves the game its share of descriptors
constexpr int server_tick_ms = 50;

// Cuts what a client sends into lines.
class LineSplitter {
 public:
  // `take` gets each line that is not blank; one that is over the limit comes empty.
  template <class Take>
  void feed(std::string_view bytes, std::size_t limit, const Take& take) {
    while (!bytes.empty()) {
      const std::size_t end = bytes.find('\n');
      const std::string_view piece = bytes.substr(0, end);
      is_overlong_ = is_overlong_ || partial_.size() + piece.size() > limit;
      if (!is_overlong_) partial_ += piece;
      if (end == std::string_view::npos) return;
      bytes.remove_prefix(end + 1);

      std::string line = std::exchange(partial_, {});
      if (std::exchange(is_overlong_, false)) {
        take(std::string());
      } else if (line.find_first_not_of(" \t\r") != std::string::npos) {
        take(std::move(line));
      }
    }
  }

 private:
  std::string partial_;
  bool is_overlong_ = false;
};

}  // namespace modproof::os
