#include "runner/sandbox/games_files.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "os/files/files.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

std::string edited(const SettingsEdit& edit, const fs::path& file, const Placeholders& placeholders) {
  if (!fs::exists(file))
    throw Error("{} does not exist: play the game once, so that it writes its settings", file.string());
  std::string text = os::read_file(file);
  for (const auto& [pattern, value] : edit.changes) {
    const std::optional<std::string> changed = pattern.with_group(text, expand(value, placeholders));
    if (!changed) {
      throw Error("{} has no setting like /{}/: save it as UTF-8, or move it away and play the game once",
                  file.string(), pattern.source());
    }
    text = *changed;
  }
  return text;
}

}  // namespace

void prepare_games_files(const Pack& pack, const Placeholders& players, const Placeholders& placeholders,
                         InPlace& in_place) {
  const auto put = [&](const std::string& place, const std::string& content) {
    in_place.write(expand(place, placeholders), content);
  };
  for (const SettingsEdit& edit : pack.files.edits)
    put(edit.file, edited(edit, expand(edit.file, players), placeholders));
  for (const auto& [place, source] : pack.files.written) {
    Placeholders values = placeholders;
    for (auto& [name, value] : values) value = place.ends_with(".xml") ? markup_text(value) : value;
    put(place, expand(os::read_file(pack.folder / source), values));
  }
  if (!pack.foreign_host) return;
  // What an earlier start has left would pass for this one's.
  for (const std::string& file : {pack.foreign_host->announcement, pack.foreign_host->log})
    in_place.clear(expand(file, placeholders));
  put(pack.foreign_host->marker, "");
}

void switch_players_mods_off(const Pack& pack, const StartSpec& spec, const Placeholders& placeholders,
                             InPlace& in_place) {
  const ForeignHostFiles& host = pack.foreign_host.value();
  const Names wanted = spec.environment.settings.value(players_mods_key, Names());
  const fs::path folder = expand(host.mods, placeholders);
  const fs::path copy = in_place.reach(folder);
  const auto has = [](const Names& names, const std::string& name) {
    return std::ranges::any_of(names, [&](const std::string& other) { return boost::iequals(other, name); });
  };
  // The host tells only a mod's file name, so a release of the player's would pass for the build under test.
  Names under_test;
  for (const Addon* addon : spec.addons) {
    for (const AddonFolder& kind : pack.addons.folders) {
      if (in_place.is_at(os::normal_path(addon->root / kind.name), folder)) return;
      for (const fs::path& file : host.mods_in(addon->root / kind.name)) under_test.push_back(file.stem().string());
    }
  }
  Names installed{"*"};
  for (const fs::path& file : host.mods_in(copy)) {
    const std::string& name = installed.emplace_back(file.stem().string());
    if (has(under_test, name) || !(has(wanted, name) || has(wanted, "*")))
      in_place.clear(folder / file.lexically_relative(copy));
  }
  for (const std::string& name : wanted) {
    if (!has(installed, name))
      throw Error("env.{}: {}, in {}", players_mods_key, unknown_name("mod", name, installed), folder.string());
  }
}

}  // namespace modproof
