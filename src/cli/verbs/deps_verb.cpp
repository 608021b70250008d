#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/files/files.hpp"
#include "runner/deps/fetching.hpp"

namespace modproof::cli {
namespace {

struct DepsOptions {
  Names paths;
  GameChoice game{.ignores_locks = true};
  FetchOptions fetch{.tell = print_aside};
  bool json = false;
};

int fetch_and_lock(const DepsOptions& options) {
  const std::unique_ptr<Workspace> workspace = Workspace::with_any(options.paths, options.game);
  Json listed = Json::array();
  for (const auto& [addon, lock] : fetch_dependencies(*workspace, options.fetch)) {
    const fs::path file = addon->folder / lock_name;
    // One that says the same stays as it is, whatever the ends of its lines.
    if (options.fetch.updates ? !lock.empty() || fs::exists(file)
                              : lock_text(read_lock(addon->folder)) != lock_text(lock))
      os::replace_file(file, lock_text(lock));
    if (!options.json) print(lock.empty() ? addon->id + " needs nothing to be fetched." : file.string() + " has:");
    for (const auto& [id, pin] : lock) {
      listed.push_back(
          {{"for", addon->id}, {"id", id}, {"source", pin.describe()}, {"folder", pin.folder(id).string()}});
      if (!options.json) print(fmt::format("  {}  {}", id, pin.describe()));
    }
  }
  if (options.json) print_json(listed);
  return 0;
}

}  // namespace

void add_deps(Flags program) {
  const Flags verb = program.verb("deps", "Fetches the addons that a mod needs, and locks their versions");
  DepsOptions& options = options_for(verb, fetch_and_lock);
  verb.list("paths", "PATH", options.paths, "Addons, or folders of them (default: .)");
  verb.flag("--update", options.fetch.updates, "Takes the latest of each, and not what modproof.lock has");
  verb.flag("--all", options.fetch.locks_all, "Also fetches and locks those of which this machine has a copy");
  verb.flag("--with-optional", options.fetch.with_optional, "Also fetches the optional dependencies");
  add_game_flags(verb, options.game);
  verb.flag("--json", options.json, "Prints JSON");
}

}  // namespace modproof::cli
