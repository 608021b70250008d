#include "runner/run/repeat_command.hpp"

#include "os/files/path_aliases.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"

namespace modproof {

std::string path_to_type(const std::string& path) {
  const std::string shown = os::PathAliases::of_user().in(path);
  if (!shown.starts_with('~') || shown == path) return os::quoted_for_shell(shown);
  if (os::is_windows) return os::quoted_for_shell("%USERPROFILE%" + shown.substr(1));
  return "~/" + os::quoted_for_shell(shown.substr(std::min<std::size_t>(shown.size(), 2)));
}

std::string flags_to_repeat(const GameChoice& choice, std::int64_t seed, const Names& passed_variables) {
  std::string flags;
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) flags += fmt::format(" {} {}", flag, path_to_type(value));
  };
  add("--game", choice.game);
  add("--game-dir", choice.game_dir);
  for (const std::string& place : choice.addon_paths) add("--addon-path", place);
  for (const std::string& name : passed_variables) add("--pass-env", name);
  if (choice.with_optional) flags += " --with-optional";
  return seed == 1 ? flags : fmt::format("{} --seed {}", flags, seed);
}

}  // namespace modproof
