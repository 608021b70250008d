#include "runner/installation/wine.hpp"

#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/installation/steam.hpp"

namespace modproof {
namespace {

fs::path prefix_holding(const fs::path& program) {
  for (fs::path folder = program.parent_path(); folder.has_filename(); folder = folder.parent_path()) {
    if (folder.filename() == "drive_c") return folder.parent_path();
  }
  return os::user_home_folder() / ".wine";
}

fs::path on_path(const fs::path& name) {
  for (const fs::path& folder : name.has_parent_path() ? std::vector<fs::path>() : os::program_folders()) {
    if (os::is_program(folder / name)) return fs::absolute(folder / name);
  }
  return fs::absolute(name);
}

}  // namespace

os::Wine wine_for(const fs::path& program) {
  const std::optional<SteamApp> app = SteamApp::holding(program);
  os::Wine wine = (app ? app->proton() : std::nullopt).value_or(os::Wine{{}, prefix_holding(program)});
  if (const auto chosen = os::variable("WINEPREFIX")) wine.prefix = *chosen;
  if (const auto chosen = os::variable("WINE"); chosen || wine.loader.empty())
    wine = {on_path(chosen.value_or("wine")), wine.prefix};
  wine.prefix = os::normal_path(wine.prefix);
  return wine;
}

// Proton's user is always steamuser. Wine's has the name of the user who made the prefix.
std::map<std::string, std::string> users_folders_in(const fs::path& prefix) {
  const fs::path users = prefix / "drive_c" / "users";
  fs::path home = users / "steamuser";
  if (!fs::exists(home)) home = users / os::variable("USER").value_or("steamuser");
  for (const fs::path& other : os::list_folder(users)) {
    if (!fs::exists(home) && other.filename() != "Public") home = other;
  }
  return users_folders_below(home);
}

std::map<std::string, std::string> users_folders_below(const fs::path& home) {
  return {{"user_home", home.string()},
          {"user_data", (home / "AppData" / "Local").string()},
          {"user_config", (home / "AppData" / "Roaming").string()},
          {"user_documents", (home / "Documents").string()}};
}

}  // namespace modproof
