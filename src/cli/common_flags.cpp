#include "cli/common_flags.hpp"

#include <algorithm>
#include <sstream>

#include "cli/terminal.hpp"
#include "os/system.hpp"
#include "runner/installation/steam_saves.hpp"
#include "runner/plan/requirements.hpp"
#include "runner/report/run_folder.hpp"

namespace modproof::cli {
namespace {

constexpr std::size_t max_shards = 10'000;

Shard parse_shard(const std::string& text) {
  std::istringstream words(text);
  Shard shard;
  char slash = 0;
  if (!(words >> shard.index >> slash >> shard.count) || slash != '/' || !words.eof() || shard.index < 1 ||
      shard.index > shard.count || shard.count > max_shards) {
    throw Error("--shard: expected I/N with I from 1 to N, such as 2/4, got \"{}\"", text);
  }
  return shard;
}

Environment read_environment(const SessionFlags& flags, const Pack& pack) {
  Json given = flags.env.empty() ? Json("boot") : json_or_text(flags.env);
  if (given.is_string() && !flags.env.starts_with('{')) given = {{"kind", given}};
  const Document document("--env", given.is_object() ? to_text(given) : flags.env);
  const auto environment = document.has_root() ? Environment::read(document.root(), pack) : std::nullopt;
  document.throw_if_errors();
  if (const auto refusal = environment.value().refusal()) throw Error(*refusal);
  return environment.value();
}

}  // namespace

void add_game_flags(Flags verb, GameChoice& choice) {
  verb.text("--game", "ID|PACK_DIR", choice.game, "The game (default: the addon's)");
  verb.text("--game-dir", "DIR", choice.game_dir, "Where the game is installed, if not in its usual place");
  verb.list("--addon-path", "DIR", choice.addon_paths, "Another folder in which to look for addons");
}

void add_optional_flag(Flags verb, GameChoice& choice) {
  verb.flag("--with-optional", choice.with_optional, "Also switches on the addons' optional dependencies");
}

void add_variable_flag(Flags verb, Names& names) {
  verb.list("--pass-env", "NAME", names, "A variable of yours that the game gets too");
}

void add_lock_flags(Flags verb, Patience& patience, const std::string& shown) {
  verb.duration("--wait", patience.wait_s,
                fmt::format("How long to wait for a game that is in use (default: {})", shown));
  verb.flag("--take-over", patience.take_over, "Asks a modproof that has the game to stop and put things back");
}

void PlanFlags::add_to(Flags verb) {
  PlanOptions& options = request.plan;
  verb.list("paths", "PATH", request.paths, "Addons, folders of tests, suites or scripts (default: .)");
  verb.list("-t,--tag", "TAG", options.selection.tags, "Only tests with one of these tags");
  verb.list("--id", "ID", options.selection.ids, "Only these tests, as id or suite/id");
  verb.text("--shard", "I/N", shard, "Only part I of N");
  verb.flag("--last-failed", last_failed, "Only the tests that did not pass in the last run from this folder");
  add_game_flags(verb, request.game);
  add_optional_flag(verb, request.game);
  verb.number(
      "-j,--jobs", 1, 1024, [this](std::int64_t n) { request.plan.jobs = n; },
      "Starts at a time; also splits large groups (default: as cores and memory allow)");
  verb.text("--isolation", "MODE", isolation, "snapshot (default), shared or fresh");
  verb.number(
      "--seed", 0, max_seed, [this](std::int64_t n) { request.seed = n; },
      "Seeds the game and --shuffle (default: 1)");
  verb.number(
      "--repeat", 1, 100'000, [this](std::int64_t n) { request.plan.repeat = static_cast<std::size_t>(n); },
      "Runs each test this many times");
  verb.flag("--shuffle", options.shuffle, "Runs each start's tests in an order drawn from the seed");
  verb.flag("--headed", options.headed, "Shows the game's window");
  verb.flag("--attach", options.attach, "Tests the session that you have started, through its telemetry");
  verb.flag("--json", json, "Prints JSON");
}

RunRequest PlanFlags::resolved() const {
  RunRequest result = request;
  if (!shard.empty()) result.plan.selection.shard = parse_shard(shard);
  if (last_failed) {
    const Names failed = modproof::last_failed();
    result.plan.selection.only.emplace(failed.begin(), failed.end());
  }
  if (isolation.empty()) return result;
  const Names& names = isolation_names();
  const auto found = std::ranges::find(names, isolation);
  if (found == names.end()) throw Error("--isolation: {}", unknown_name("mode", isolation, names));
  result.plan.isolation = static_cast<Isolation>(found - names.begin());
  return result;
}

std::string describe(const Plan& plan) {
  if (plan.options.attach) return count_of(plan.tests.size(), "test") + " in the running game";
  const auto stock =
      std::ranges::count_if(plan.tests, [](const PlannedTest& test) { return test.test->body->addons.empty(); });
  const std::string share = stock == std::ssize(plan.tests) ? "" : fmt::format("{} ", stock);
  return fmt::format("{} in {}{}{}", count_of(plan.tests.size(), "test"),
                     count_of(plan.game_starts(), "game start"),
                     plan.jobs > 1 ? fmt::format(", {} at a time", plan.jobs) : "",
                     stock > 0 ? fmt::format(", {}on the stock game with no addon", share) : "");
}

void SessionFlags::add_to(Flags verb) {
  verb.list("--addon", "DIR", addons, "An addon to switch on, with those that it requires");
  add_game_flags(verb, game);
  add_optional_flag(verb, game);
  verb.text("--env", "JSON", env, "Where to start, as a test's env or just its kind (default: boot)");
  verb.text("--fixture", "NAME", fixture, "The saves to start from");
  verb.number("--seed", 0, max_seed, [this](std::int64_t n) { seed = n; }, "Seeds the game (default: 1)");
  verb.flag("--headless", headless, "Starts faster, without input or captures");
  verb.flag("--headed", headed, "Shows the game's window");
  verb.flag("--realtime", realtime, "Keeps to real time also while a step runs");
  add_variable_flag(verb, passed_variables);
  add_lock_flags(verb, patience, "0");
}

void Session::take_lock(const std::string& purpose, Patience patience) {
  lock = GameLock::take_if_needed(setup.pack, setup.game, purpose, patience, tell_user);
  setup.lock = lock.get();
}

Session::Session(const SessionFlags& flags)
    : workspace(Workspace::with_addons(flags.addons, flags.game)),
      game(Installation::require(workspace->pack, workspace->game_dir)),
      setup{workspace->pack, game.value(), flags.seed, flags.headed,
            flags.realtime,  nullptr,      {},         flags.passed_variables} {
  const Pack& pack = workspace->pack;
  if (pack.telemetry) throw Error("the {} pack has no host to take commands: use `modproof run`", pack.id);
  if (flags.headless && flags.headed) throw Error("give --headless or --headed, not both");
  spec.environment = read_environment(flags, pack);
  spec.graphics = !flags.headless || pack.launch.always_has_graphics || spec.environment.needs_graphics();
  if (const auto lost =
          setup.game.bindings.unavailable(spec.environment.kind->name, spec.environment.needs(pack))) {
    throw Error(*lost);
  }
  if (const Names missing = spec.graphics && !flags.headed ? missing_for_graphics(pack, game) : Names();
      !missing.empty()) {
    throw Error("graphics need {}: run `{}`, or pass --headless", join(missing), pack.launch.how_to_get_graphics);
  }

  const std::string name = flags.fixture.empty() ? spec.environment.fixture() : flags.fixture;
  Names notes;
  if (const auto note = note_on_steam_saves(pack)) notes.push_back(*note);
  const Variant variant{game};
  Requirements requirements(*workspace, variant, {.headed = flags.headed}, notes);
  if (!name.empty()) {
    // On a command line, a fixture is also a path, or a name beside an addon's suites.
    fs::path beside = ".";
    for (const Addon* addon : workspace->catalog.resolve(workspace->addon_ids)) {
      if (fs::exists(addon->folder / "tests" / name / "fixture.json")) beside = addon->folder / "tests";
    }
    const bool is_path = fs::exists(fs::path(name) / "fixture.json");
    const fs::path path = is_path ? fs::canonical(name) : fs::path();
    spec.fixture =
        requirements.open_fixture(is_path ? path.filename().string() : name, is_path ? path.parent_path() : beside);
  }
  requirements.bring_addons(workspace->addon_ids, spec);
  for (const std::string& note : notes) print_aside("note: " + note);
}

}  // namespace modproof::cli
