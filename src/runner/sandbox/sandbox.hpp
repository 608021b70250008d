#pragma once

#include <vector>

#include "os/files/path_aliases.hpp"
#include "os/files/private_folder.hpp"
#include "runner/installation/installation.hpp"
#include "runner/sandbox/addon_copies.hpp"
#include "runner/sandbox/game_cache.hpp"
#include "runner/sandbox/in_place.hpp"
#include "runner/sandbox/start_spec.hpp"
#include "steps/internal.hpp"

namespace modproof {

// A temporary folder that stands in for the player's home: a first-run profile, a fixture, and copies of addons.
class Sandbox {
 public:
  // `output` is the start's folder of the results.
  Sandbox(const GameSetup& setup, const StartSpec& spec, const fs::path& output, bool is_for_tests);

  const fs::path& root() const { return root_.path(); }
  fs::path home() const { return root() / "home"; }
  fs::path storage() const { return root() / "storage"; }
  fs::path temporary() const { return root() / "temp"; }
  fs::path runtime() const { return root() / "host"; }
  fs::path saves() const { return in_place_->reach(saves_); }
  fs::path addon_copies() const { return root() / "addons"; }
  const GameCache& cache() const { return *cache_; }

  // What the game may change, and a test must not pass on to the next.
  std::vector<fs::path> game_places() const;

  // "redirected", "overlay" or "journal".
  const char* guard_of_saves() const;

  bool has_proxy() const { return has_proxy_; }
  const InPlace& in_place() const { return *in_place_; }
  const AddonCopies& copies() const { return copies_; }

  // Where the addons' files are among the game's.
  std::vector<fs::path> delivered() const;

  // Where we find what the game finds at a path of its pack.
  fs::path place_of(const std::string& path) const { return in_place_->reach(expand(path, placeholders_)); }

  const Placeholders& placeholders() const { return placeholders_; }
  const std::vector<internal::AddonConfig>& addons() const { return addons_; }

  // The addons' own folders for the places in which the game knows them, and a name for the sandbox.
  const os::PathAliases& aliases() const { return real_folders_; }

  // Those that the game knows by a name that is the same in every run.
  const std::vector<fs::path>& steady_folders() const { return steady_folders_; }

  // Call while no game runs. Gives it the addons and settings of `spec` in the place of those of `earlier`.
  void change_addons(const GameSetup& setup, const StartSpec& earlier, const StartSpec& spec,
                     const fs::path& output);
  // Call just before the game is ended.
  void rescue_copies() noexcept { copies_.rescue(); }

  // Leaves the folder to the keeper of a game that outlives us.
  void keep();

 private:
  void set_placeholders(const GameSetup& setup, const StartSpec& spec);
  void furnish(const GameSetup& setup, const StartSpec& spec);
  void bring_addons(const Pack& pack, const StartSpec& spec, const fs::path& output);
  void bring_content();
  void bring_base(const Pack& pack, const StartSpec& spec);
  void switch_other_copies_off(const Pack& pack, const StartSpec& spec);
  void give_settings(const Pack& pack, const StartSpec& spec);
  void steady_names(const GameSetup& setup, const StartSpec& spec);
  void swap_files(const Swaps& swaps);
  bool needs_proxy(const Pack& pack, const fs::path& program) const;
  // Puts in the game's folder what brings the game to us when a launcher starts it.
  void install_decoy(const Pack& pack, const fs::path& program);

  os::PrivateFolder root_;
  Addon base_;
  Addon content_;
  AddonCopies copies_{addon_copies()};
  std::optional<InPlace> in_place_;
  fs::path saves_;
  Placeholders placeholders_;
  Names parts_of_content_;
  std::optional<GameCache> cache_;
  std::vector<internal::AddonConfig> addons_;
  std::vector<fs::path> delivered_;
  os::PathAliases real_folders_;
  std::vector<fs::path> steady_folders_;
  bool has_proxy_ = false;
};

}  // namespace modproof
