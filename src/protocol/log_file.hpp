// loader.log. The game, the host and the runner all append to it, and a moment in a test is an offset in it.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "os/files/append_file.hpp"
#include "protocol/names.hpp"
#include "protocol/pattern.hpp"

namespace modproof {

constexpr std::size_t max_log_line = std::size_t{16} << 20;
constexpr std::uint64_t max_log_bytes = std::uint64_t{256} << 20;

struct LogSpan {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

class LogFile {
 public:
  // Gets the line's offset and text; returns false to stop.
  using Visitor = std::function<bool(std::uint64_t offset, std::string_view line)>;

  explicit LogFile(const fs::path& file) : file_(file) {}

  std::uint64_t size() const { return file_.size(); }
  void write_line(std::string_view line) const;

  // Lines come without their ending, and cut at the limit. Returns the offset at which a later scan goes on:
  // that of the last line if it has no ending yet.
  std::uint64_t scan(LogSpan span, const Visitor& visit) const;

  // For people, so a line is cut sooner.
  Names tail(LogSpan span, std::size_t lines, std::size_t widest = 500) const;

 private:
  os::AppendFile file_;
};

}  // namespace modproof
