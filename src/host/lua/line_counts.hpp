#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "host/lua/lua_api.hpp"
#include "steps/internal.hpp"

namespace modproof::host {

// How often each line of the covered files has run, for `--coverage`. A process has one at most.
class LineCounts {
 public:
  explicit LineCounts(const internal::HostConfig& config) : config_(config) {}

  // `lines` are those of each covered file that hold code, between spaces; only 0 for one that does not compile.
  void begin(const LuaStack& stack, const Names& lines);

  // Adds what has run since the last call to the start's file, so that a copy of the game does not count it again.
  void write_down(const LuaStack& stack, const std::function<std::string(const std::string& chunk)>& path_of);

 private:
  struct Chunk {
    std::vector<std::uint64_t> counts;  // by line
    bool has_run = false;
    bool is_placed = false;
    std::optional<std::size_t> file;  // its number, if it is covered
  };

  static void count(void* state, void* details);

  const internal::HostConfig& config_;
  std::vector<std::vector<std::size_t>> lines_;
  std::map<std::string, Chunk, std::less<>> chunks_;  // by name
  const char* latest_name_ = "";
  Chunk* latest_ = nullptr;
};

}  // namespace modproof::host
