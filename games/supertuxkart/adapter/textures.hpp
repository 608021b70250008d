#pragma once

#include <filesystem>
#include <set>

#include "game.hpp"

namespace supertuxkart {

// The pictures of one addon. Without graphics the game decodes none by itself, and would pass a damaged one.
class Pictures {
 public:
  // `file` is where the game finds it, and `shown` what its author calls it.
  void add(const std::filesystem::path& file, const std::filesystem::path& shown, bool replaces);
  void add_folder(const std::filesystem::path& folder, const std::filesystem::path& shown);

  // Throws if the game cannot decode one that replaces its own, or that a model or an XML file names.
  void require_sound(const Game& game) const;

 private:
  struct Picture {
    std::filesystem::path file;
    std::filesystem::path shown;
    bool replaces;
  };

  std::vector<Picture> pictures_;
  std::set<std::filesystem::path> folders_;
};

}  // namespace supertuxkart
