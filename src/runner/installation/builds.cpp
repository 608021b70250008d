#include "runner/installation/builds.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/files/stamp.hpp"
#include "os/sha256.hpp"
#include "os/system.hpp"
#include "runner/addon/versions.hpp"
#include "runner/installation/steam.hpp"

namespace modproof {
namespace {

std::string output_of(const fs::path& program, const Names& arguments, const std::vector<fs::path>& libraries) {
  constexpr double patience_ms = 20'000;
  const os::PrivateFolder results;
  const os::PrivateFolder home;
  os::ProcessTree tree({.program = program,
                        .arguments = arguments,
                        .output = results.path() / "output",
                        .scratch = home.path(),
                        .home = home.path(),
                        .working_folder = home.path(),
                        .temporary = home.path(),
                        .writable = {home.path()},
                        .libraries = libraries},
                       tools_folder());
  for (const double end_ms = os::waking_ms() + patience_ms; !tree.wait_for_exit(10) && os::waking_ms() < end_ms;)
    os::heed_interrupt();
  return os::read_file(results.path() / "output", 1 << 16);
}

bool is_for(const Overlay& overlay, const Installation& game) {
  const std::string& version = game.bindings.version();
  const auto is_lost = [&](const std::string& row) { return game.bindings.unavailable("", {row}).has_value(); };
  return (overlay.version.empty() || (!version.empty() && version_satisfies(version, overlay.version))) &&
         (overlay.programs.empty() || std::ranges::count(overlay.programs, game.program.filename().string()) > 0) &&
         (overlay.lost_rows.empty() || std::ranges::any_of(overlay.lost_rows, is_lost)) &&
         (!overlay.is_fused || game.content == game.program);
}

// An engine may keep Steam's library further down, so a game in one of Steam's own folders counts too.
void notice_steam(const fs::path& program, Pack& pack) {
  const std::optional<SteamApp> app = SteamApp::holding(program);
  if (app && pack.program.steam_app.empty()) pack.program.steam_app = app->id;
  pack.program.is_steams = app || fs::exists(program.parent_path() / "steam_api64.dll") ||
                           fs::exists(program.parent_path() / "libsteam_api.so");
  // Else another start's game could not be told from one that Steam has started.
  if (pack.program.is_steams && pack.program.is_for_windows) pack.launch.most_at_once = 1;
}

}  // namespace

std::string ask_for_version(const Pack& pack, const fs::path& program, const std::vector<fs::path>& libraries) {
  const std::string line = ask_for_build(pack, program, libraries);
  return line.empty() ? "" : pack.program.version_pattern.value().groups_in(line).at(0);
}

std::string ask_for_build(const Pack& pack, const fs::path& program, const std::vector<fs::path>& libraries) {
  if (!pack.program.version_pattern || pack.program.is_for_windows) return {};
  const os::Stamp stamp = os::stamp_of(program);
  const std::string key = to_text({program.string(), stamp.size, stamp.modified_ns, pack.program.version_arguments,
                                   pack.program.version_pattern->source()});
  const fs::path file = os::data_folder() / "builds" / os::sha256(key).substr(0, 16);
  if (fs::is_regular_file(file)) return os::read_file(file);
  Names found = Pattern("(.+)").groups_in(output_of(program, pack.program.version_arguments, libraries));
  std::erase_if(found,
                [&](const std::string& line) { return pack.program.version_pattern->groups_in(line).empty(); });
  if (found.empty()) return {};
  try {
    os::make_closed_folder(file.parent_path());
    os::replace_file(file, found.front());
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it is asked again next time
  }
  return found.front();
}

Pack fitted(Pack pack, const fs::path& game_dir) {
  const std::optional<Installation> game =
      pack.overlays.empty() && game_dir.empty() && pack.program.steam_app.empty()
          ? std::nullopt
          : Installation::find(pack, game_dir);
  if (!game) return pack;
  std::vector<std::size_t> chosen;
  for (std::size_t number = 0; number < pack.overlays.size(); ++number) {
    if (is_for(pack.overlays[number], *game)) chosen.push_back(number);
  }
  if (!chosen.empty()) pack = Pack::load(pack.folder, chosen);
  notice_steam(game->program, pack);
  return pack;
}

}  // namespace modproof
