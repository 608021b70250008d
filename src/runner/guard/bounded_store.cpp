#include "runner/guard/bounded_store.hpp"

#include <ranges>

#include "os/files.hpp"
#include "os/stamp.hpp"
#include "os/territory.hpp"

namespace modproof {

std::size_t bound_store(const std::vector<fs::path>& folders) {
  constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30;
  constexpr std::uint64_t cost_of_a_folder = 1 << 20;  // which bounds their number too
  constexpr std::uint64_t cost_of_a_file = 4096;
  std::uint64_t bytes = 0;
  std::size_t removed = 0;
  for (const fs::path& folder : std::views::reverse(folders)) {
    bytes += cost_of_a_folder;
    for (const fs::path& file : os::list_files(folder)) bytes += os::stamp_of(folder / file).size + cost_of_a_file;
    if (bytes <= most_bytes || folder == folders.back()) continue;
    os::Territory(folder).discard();
    ++removed;
  }
  return removed;
}

}  // namespace modproof
