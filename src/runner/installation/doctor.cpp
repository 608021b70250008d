#include "runner/installation/doctor.hpp"

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/files/territory.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

using Level = Finding::Level;

// `body` returns the detail, or throws.
template <class Body>
Finding attempt(const std::string& name, const std::string& remedy, const Body& body) {
  try {
    return {Level::ok, name, body(), ""};
  } catch (const std::exception& error) {
    return {Level::problem, name, error.what(), remedy};
  }
}

Finding find_file(const std::string& name, const fs::path& file) {
  if (fs::exists(file)) return {Level::ok, name, file.string(), ""};
  return {Level::problem, name, file.string() + " is missing", "build or install modproof again"};
}

Finding guard(const std::string& name, const std::string& held, const std::string& best,
              const std::string& remedy) {
  return held == best ? Finding{Level::ok, name, held, ""} : Finding{Level::note, name, held, remedy};
}

}  // namespace

std::vector<Finding> examine_machine() {
  const os::Confinement held = os::probe_confinement();
  return {
      find_file("host", host_library({.program = {.is_for_windows = os::is_windows}})),
      attempt("data folder", "set MODPROOF_DATA_DIR to a folder that you can write",
              [] {
                const fs::path probe = os::data_folder() / fmt::format("probe-{}", os::process_id());
                os::write_file(probe, "");
                os::Territory(probe).remove();
                return os::data_folder().string();
              }),
      attempt("sandbox folder", "set TMPDIR to a folder that you can write",
              [] { return os::PrivateFolder().path().parent_path().string(); }),
      guard("write fence", held.fence, "landlock",
            os::is_windows ? ""
                           : "saves are still redirected; a full fence needs Linux 6.2 or later with Landlock on"),
      guard("network", held.network, "loopback only",
            os::is_windows ? "" : "allow unprivileged user namespaces to cut the game off fully"),
      {Level::ok, "capacity",
       fmt::format("{}, {} MB of memory free", count_of(os::usable_cores(), "core"), os::available_memory_mb()),
       ""},
  };
}

std::vector<Finding> examine_game(const Pack& pack, const fs::path& game_dir) {
  std::vector<Finding> findings{attempt("game", pack.program.how_to_get, [&] {
    const Installation game = Installation::require(pack, game_dir);
    return fmt::format("{} {}", pack.name, game.describe());
  })};
  for (const std::size_t number : pack.applied_overlays)
    findings.push_back({Level::note, "build", pack.overlays[number].help, ""});
  if (const auto game = pack.program.is_for_windows ? Installation::find(pack, game_dir) : std::nullopt) {
    findings.push_back(attempt("start", "", [&] {
      if (const auto lack = lack_to_start(pack, *game)) throw Error(*lack);
      return game->wine
                 ? fmt::format("by {}, in a copy of {}", game->wine->loader.string(), game->wine->prefix.string())
                 : "natively";
    }));
  }
  if (!pack.adapter.empty()) findings.push_back(find_file("adapter", adapter_file(pack, tools_folder())));
  findings.push_back(attempt("graphics", pack.launch.how_to_get_graphics, [&] {
    const Names missing = missing_for_graphics(pack, Installation::find(pack, game_dir));
    if (!missing.empty()) throw Error("input, captures and perf need {}", join(missing));
    return os::is_windows ? "on this machine's driver" : "in software, without a display";
  }));
  return findings;
}

std::vector<Finding> examine_rows(const Pack& pack, const Installation& game) {
  std::vector<Finding> findings;
  // The pack knows that such a build lacks them, so they are nothing to mend.
  if (std::ranges::any_of(pack.applied_overlays,
                          [&](std::size_t number) { return !pack.overlays[number].lost_rows.empty(); })) {
    const auto lost = std::ranges::count_if(
        pack.rows, [&](const Row& row) { return game.bindings.unavailable("", {row.name}).has_value(); });
    return {{Level::note, "rows",
             fmt::format("{} of {} do not hold for this build: tests that need those are unavailable", lost,
                         pack.rows.size()),
             ""}};
  }
  for (const Row& row : pack.rows) {
    const Bindings::Binding& binding = *game.bindings.find(row.name);
    if (binding.problem.empty()) {
      findings.push_back({Level::ok, row.name,
                          row.kind == Row::Kind::group ? join(row.members) : fmt::format("{:#x}", binding.value),
                          ""});
    } else if (row.kind == Row::Kind::absent) {
      findings.push_back({Level::note, row.name, binding.problem, ""});
    } else if (binding.cause != row.name) {
      findings.push_back({Level::problem, row.name, "needs " + binding.cause, ""});
    } else {
      findings.push_back({Level::problem, row.name, binding.problem,
                          fmt::format("correct the row in {}; tests that do not need it still run",
                                      (pack.folder / "rows.json").string())});
    }
  }
  return findings;
}

}  // namespace modproof
