#pragma once

#include <vector>

#include "protocol/internal.hpp"
#include "runner/pack/installation.hpp"
#include "runner/sandbox/game_cache.hpp"
#include "runner/sandbox/start_spec.hpp"

namespace modproof {

// A temporary folder that stands in for the player's home: a first-run profile, a fixture, and links to addons.
class Sandbox {
 public:
  Sandbox(const Pack& pack, const Installation& game, const StartSpec& spec, std::int64_t seed);

  const fs::path& root() const { return root_.path; }
  fs::path home() const { return root() / "home"; }
  fs::path storage() const { return root() / "storage"; }
  fs::path temporary() const { return root() / "temp"; }
  fs::path runtime() const { return root() / "host"; }
  const fs::path& saves() const { return saves_; }
  const GameCache& cache() const { return *cache_; }

  // What the game may change, and a test must not pass on to the next.
  std::vector<fs::path> game_folders() const { return {home(), storage(), temporary()}; }

  const Placeholders& placeholders() const { return placeholders_; }
  const std::vector<internal::AddonConfig>& addons() const { return addons_; }

  // Puts the addons' own folders in the place of the links by which the game knows them.
  std::string with_real_paths(std::string text) const;

  // Leaves the folder to the keeper of a game that outlives us.
  void keep() { root_.is_ours = false; }

 private:
  struct Folder {
    fs::path path;
    bool is_ours = true;
    ~Folder();
  };

  Folder root_;
  fs::path saves_;
  Placeholders placeholders_;
  std::optional<GameCache> cache_;
  std::vector<internal::AddonConfig> addons_;
  std::map<std::string, std::string> real_folders_;  // by link
};

}  // namespace modproof
