#include "runner/guard/bounded_store.hpp"

#include <algorithm>
#include <ranges>

#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/files/territory.hpp"

namespace modproof {
namespace {

constexpr std::uint64_t most_stored_bytes = std::uint64_t{1} << 30;
constexpr std::uint64_t small_bytes = 1 << 20;
constexpr std::uint64_t cost_of_a_name = 4096;

struct StoredFile {
  const fs::path* folder;
  fs::path path;
  std::uint64_t cost;
};

std::uint64_t cost_of(const fs::path& folder, std::vector<StoredFile>& files) {
  std::uint64_t cost = cost_of_a_name;
  for (const fs::path& file : os::list_files(folder)) {
    files.push_back({&folder, folder / file, os::stamp_of(folder / file).size + cost_of_a_name});
    cost += files.back().cost;
  }
  return cost;
}

}  // namespace

void remove_oldest_beyond_limit(const std::vector<fs::path>& folders) {
  std::uint64_t cost = 0;
  for (const fs::path& folder : std::views::reverse(folders)) {
    std::vector<StoredFile> files;
    cost += std::max(cost_of(folder, files), small_bytes);  // which bounds their number too
    if (cost > most_stored_bytes && folder != folders.back()) os::Territory(folder).discard();
  }
}

std::set<fs::path> remove_largest_beyond_limit(const std::vector<fs::path>& folders) {
  std::uint64_t cost = 0;
  std::vector<StoredFile> files;
  for (const fs::path& folder : folders) cost += cost_of(folder, files);
  std::erase_if(files, [&](const StoredFile& file) {
    return file.folder == &folders.back() || file.cost < small_bytes + cost_of_a_name;
  });
  std::ranges::stable_sort(files, std::greater(), &StoredFile::cost);
  std::set<fs::path> thinned;
  for (auto file = files.begin(); file != files.end() && cost > most_stored_bytes; cost -= file++->cost) {
    os::Territory(*file->folder).discard(file->path);
    thinned.insert(*file->folder);
  }
  return thinned;
}

}  // namespace modproof
