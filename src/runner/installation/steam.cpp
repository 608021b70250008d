#include "runner/installation/steam.hpp"

#include "os/files/files.hpp"
#include "os/system.hpp"
#include "protocol/pattern.hpp"

namespace modproof {
namespace {

// The values of `"key" "value"` lines, wherever they stand in the file.
Names values_in(const fs::path& file, const std::string& key) {
  std::error_code unreadable;
  if (!fs::is_regular_file(file, unreadable)) return {};
  Names values =
      Pattern(fmt::format(R"re((?i)"{}"[ \t]+"((?:[^"\\]|\\.)*)")re", key)).groups_in(os::read_file(file));
  for (std::string& value : values) {
    for (std::size_t at = 0; (at = value.find('\\', at)) != std::string::npos; ++at) value.erase(at, 1);
  }
  return values;
}

std::vector<fs::path> steam_libraries() {
  std::vector<fs::path> libraries;
  for (const fs::path& steam : os::steam_folders()) {
    libraries.push_back(steam / "steamapps");
    for (const fs::path other : values_in(steam / "steamapps" / "libraryfolders.vdf", "path"))
      libraries.push_back(other / "steamapps");
  }
  return libraries;
}

std::optional<SteamApp> read_app(const fs::path& manifest) {
  const Names ids = values_in(manifest, "appid");
  const Names folders = values_in(manifest, "installdir");
  if (ids.empty() || folders.empty() || !Pattern(R"(\A\d+\z)").found_in(ids[0])) return std::nullopt;
  return SteamApp{ids[0], manifest.parent_path() / "common" / folders[0], manifest.parent_path()};
}

// As its script sets them. Not esync and fsync, which need shared memory that the write fence keeps from the game.
std::map<std::string, std::string> protons_variables(const fs::path& files, const std::string& config_info) {
  const auto search_path = [&](const Names& folders, const char* below) {
    Names paths;
    for (const std::string& folder : folders) paths.push_back((files / folder).string() + below);
    return join(paths, ":");
  };
  // Up to version 9.
  const bool has_lib64 = fs::is_directory(files / "lib64");
  const Names libraries = has_lib64 ? Names{"lib64", "lib"} : Names{"lib/x86_64-linux-gnu", "lib/i386-linux-gnu"};
  std::string overrides = "steam.exe=b;dotnetfx35.exe,dotnetfx35setup.exe=b;beclient.dll,beclient_x64.dll=b,n";
  // Its first two flags say whether the prefix has Wine's own Direct3D, and whether it has DXVK's dxgi.
  Names flags = Pattern("^(True|False)$").groups_in(config_info);
  flags.resize(2);
  if (flags[0] == "False") overrides += ";d3d9,d3d10core,d3d11,d3d12,d3d12core=n";
  if (flags[1] == "True") overrides += ";dxgi=n";
  return {{"LD_LIBRARY_PATH", search_path(libraries, "")},
          {"WINEDLLPATH", has_lib64 ? search_path(libraries, "/wine") : search_path({"lib/vkd3d", "lib/wine"}, "")},
          {"GST_PLUGIN_SYSTEM_PATH_1_0", search_path(libraries, "/gstreamer-1.0")},
          {"WINE_LARGE_ADDRESS_AWARE", "1"},
          {"WINEDLLOVERRIDES", overrides}};
}

}  // namespace

std::optional<SteamApp> SteamApp::find(const std::string& id) {
  for (const fs::path& library : steam_libraries()) {
    if (auto app = read_app(library / fmt::format("appmanifest_{}.acf", id)); app && fs::is_directory(app->folder))
      return app;
  }
  return std::nullopt;
}

std::optional<SteamApp> SteamApp::holding(const fs::path& file) {
  for (fs::path folder = file.parent_path(); folder.has_filename(); folder = folder.parent_path()) {
    if (folder.parent_path().filename() != "common") continue;
    for (const fs::path& manifest : os::list_folder(folder.parent_path().parent_path())) {
      if (auto app = manifest.extension() == ".acf" ? read_app(manifest) : std::nullopt;
          app && app->folder == folder)
        return app;
    }
  }
  return std::nullopt;
}

// Proton notes its own folders in config_info, that of its fonts first. A Steam Deck keeps the prefixes of games
// on a card in its first library.
std::optional<os::Wine> SteamApp::proton() const {
  std::vector<fs::path> libraries = steam_libraries();
  libraries.insert(libraries.begin(), library);
  for (const fs::path& place : libraries) {
    const fs::path data = place / "compatdata" / id;
    if (!fs::is_directory(data / "pfx")) continue;
    const std::string info = fs::exists(data / "config_info") ? os::read_file(data / "config_info") : "";
    for (const fs::path files : Pattern(R"(^(/[^\n]*)/share/fonts/?$)").groups_in(info)) {
      for (const char* loader : {"bin/wine64", "bin/wine"}) {
        if (os::is_program(files / loader))
          return os::Wine{files / loader, data / "pfx", protons_variables(files, info)};
      }
    }
    return os::Wine{{}, data / "pfx"};
  }
  return std::nullopt;
}

}  // namespace modproof
