#include "runner/guard/bounded_store.hpp"

#include <algorithm>
#include <ranges>

#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/files/territory.hpp"

namespace modproof {
namespace {

constexpr std::uint64_t most_stored_bytes = std::uint64_t{1} << 30;
constexpr std::uint64_t least_cost = 1 << 20;  // which bounds the number of folders too
constexpr std::uint64_t cost_of_a_name = 4096;

}  // namespace

std::uint64_t bytes_in(const fs::path& folder) {
  std::uint64_t cost = cost_of_a_name;
  for (const fs::path& file : os::list_files(folder)) cost += os::stamp_of(folder / file).size + cost_of_a_name;
  return cost;
}

void remove_oldest_beyond_limit(const std::vector<fs::path>& folders) {
  std::uint64_t cost = 0;
  for (const fs::path& folder : std::views::reverse(folders)) {
    cost += std::max(bytes_in(folder), least_cost);
    if (cost > most_stored_bytes && folder != folders.back()) os::Territory(folder).discard();
  }
}

}  // namespace modproof
