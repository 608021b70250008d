#include "runner/sandbox/games_settings.hpp"

#include "runner/addon/settings_file.hpp"

namespace modproof {

std::string settings_for_game(const Pack& pack, const StartSpec& spec) {
  const SettingsRules& rules = pack.addons.settings;
  if (rules.file.empty()) return {};
  std::string lines;
  const auto add = [&](const Json& settings) {
    for (const auto& [name, value] : settings.items()) {
      if (value.is_null()) continue;
      if (const auto refusal = rules.refusal(name)) throw Error(*refusal);
      lines += write_setting(name, value);
    }
  };
  for (const Addon* addon : spec.addons) add(spec.settings_of(*addon));
  if (spec.settings.contains(pack.id)) add(spec.settings[pack.id]);
  return lines;
}

}  // namespace modproof
