// Games that Steam has installed, found from its library files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/process/process.hpp"

namespace modproof {

struct SteamApp {
  std::string id;
  fs::path folder;
  fs::path library;  // its steamapps folder

  // In all the libraries of each Steam client of this user.
  static std::optional<SteamApp> find(const std::string& id);
  // The app whose folder holds this file, in whatever library that is.
  static std::optional<SteamApp> holding(const fs::path& file);

  // The prefix, and the Proton that last ran it there; nothing if none has.
  std::optional<os::Wine> proton() const;
};

}  // namespace modproof
