#pragma once

#include <string>
#include <utility>
#include <vector>

#include "game.hpp"

namespace supertuxkart {

// Screens, dialogs and their tiles.
class Menus {
 public:
  explicit Menus(Game& game);

  // Tells the host if the screen is another.
  void watch();

  void go_home();
  void open_route(const std::string& name);
  bool has_tile(const std::string& id) const;
  void activate_tile(const std::string& id);

  // Closes any dialog, and the menus that lie over a race.
  void close_overlays();

 private:
  using Tiles = std::vector<std::pair<std::string, Object>>;

  // What is in front: a dialog, a screen, or null in a race.
  Object front() const;
  const char* raw_name() const;
  Tiles tiles() const;
  void collect_tiles(const std::vector<Object>& widgets, Tiles& found) const;

  Game& game_;
  bool sees_screens_;
  std::string last_raw_name_;
};

}  // namespace supertuxkart
