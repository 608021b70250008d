#include "runner/sandbox/game_cache.hpp"

#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/sha256.hpp"
#include "os/system.hpp"

namespace modproof {

GameCache::GameCache(const Pack& pack, const Installation& game, const Placeholders& placeholders, fs::path folder)
    : folder_(std::move(folder)) {
  fs::create_directories(folder_);
  if (pack.launch.cached_folders.empty() || os::is_windows) return;  // it takes links
  const std::string build =
      fmt::format("{} {} {} {}", game.program.string(), fs::file_size(game.program),
                  fs::last_write_time(game.program).time_since_epoch().count(), join(pack.launch.cached_folders));
  kept_ = os::data_folder() / "cache" / os::sha256(build).substr(0, 16);
  os::copy_files(kept_, folder_);
  const os::Territory sandbox(folder_.parent_path());
  for (std::size_t number = 0; number < pack.launch.cached_folders.size(); ++number) {
    const fs::path link = expand(pack.launch.cached_folders[number], placeholders);
    // A fixture that was captured from a player's own folder may have brought one.
    sandbox.remove(link);
    fs::create_directory(folder_ / std::to_string(number));
    sandbox.link(folder_ / std::to_string(number), link);
  }
}

void GameCache::keep() const noexcept {
  std::error_code ignored;
  if (kept_.empty() || fs::exists(kept_, ignored)) return;
  const fs::path partial = kept_.parent_path() / folder_.parent_path().filename();
  const os::Territory caches(os::normal_path(kept_.parent_path()));
  try {
    os::make_closed_folder(kept_.parent_path());
    os::copy_files(folder_, partial);
    caches.move(partial, kept_);
  } catch (const std::exception&) {
    caches.discard(partial);
  }
}

}  // namespace modproof
