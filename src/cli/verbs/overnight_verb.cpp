#include <algorithm>
#include <sstream>

#include "cli/common_flags.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/guard/players_saves.hpp"
#include "runner/overnight/manifest.hpp"
#include "runner/overnight/suite_files.hpp"
#include "runner/overnight/summary.hpp"
#include "runner/report/run_folder.hpp"

namespace modproof::cli {
namespace {

struct OvernightOptions {
  std::string manifest;
  std::string suites;
  std::string out;
  std::string backups;
  GameChoice game;
  Patience patience{.wait_s = 3 * 3600};
  Names passed_variables;
  double hang_timeout_s = 60;
  bool dry = false;
  bool denies_warnings = false;
  bool json = false;
};

void select(Manifest& manifest, const std::string& list) {
  if (list.empty()) return;
  Names wanted;
  std::istringstream names(list);
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    if (find_named(manifest.entries, name) == nullptr)
      throw Error("--suites: {}", unknown_name("suite", name, names_of(manifest.entries)));
    wanted.push_back(name);
  }
  if (wanted.empty()) throw Error("--suites: name at least one");
  std::erase_if(manifest.entries,
                [&](const Manifest::Entry& entry) { return std::ranges::count(wanted, entry.name) == 0; });
}

// The store is only read, and is often one for the whole machine, so it may be anywhere.
void use_fixtures_of(const Manifest& manifest) {
  if (manifest.fixtures.empty() || os::variable("MODPROOF_FIXTURES") || os::variable("SWOFTY_TEST_FIXTURES"))
    return;
  const fs::path store = manifest.fixtures;
  os::set_variable("MODPROOF_FIXTURES",
                   (store.is_absolute() ? store : manifest.resolve(manifest.fixtures)).string().c_str());
}

// The game of the first addon that the manifest brings.
std::string likely_game(const Manifest& manifest) {
  for (const Manifest::Entry& entry : manifest.entries) {
    try {
      if (!entry.addons_from.empty()) return Addon::load(manifest.resolve(entry.addons_from[0])).game;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is that suite's trouble
    }
  }
  return {};
}

class SuiteRun {
 public:
  SuiteRun(const OvernightOptions& options, const Manifest& manifest, const Manifest::Entry& entry, fs::path folder)
      : options_(options), manifest_(manifest), entry_(entry), folder_(std::move(folder)) {}

  SuiteOutcome run() {
    try {
      fs::create_directories(folder_);
      if (const auto settled = plan()) return *settled;
      return play();
    } catch (const Interrupted&) {
      return {entry_.name};
    } catch (const Unavailable& lack) {
      return {entry_.name, "SKIP", lack.what(), {}};
    } catch (const std::exception& error) {
      const std::string message = os::describe(error);
      return {entry_.name, "ERROR", message.substr(0, message.find('\n')), {}};
    }
  }

 private:
  void choose_game_and_addons() {
    GameChoice& choice = request_.game = options_.game;
    // A folder in the manifest is a pack of the user's own.
    if (choice.game.empty())
      choice.game =
          entry_.game.find('/') == std::string::npos ? entry_.game : manifest_.resolve(entry_.game).string();
    for (const std::string& source : entry_.addons_from) {
      const fs::path folder = manifest_.resolve(source);
      // It is an addon, or a folder of them.
      choice.addon_paths.insert(choice.addon_paths.end(), {folder.string(), folder.parent_path().string()});
      if (choice.game.empty() && Addon::has_manifest(folder)) choice.game = Addon::load(folder).game;
    }
    if (!entry_.needs_session || choice.game.empty()) return;
    if (const Pack pack = find_pack(choice.game); find_named(pack.vocabulary.environments, "session") == nullptr) {
      throw Unavailable("unavailable: session: needs that environment, which the {} pack lacks", pack.id);
    }
  }

  void choose_options() {
    run_ = {.out = (folder_ / "report").string(),
            .hang_timeout_s = options_.hang_timeout_s,
            .skip_unavailable = true,
            .denies_warnings = options_.denies_warnings,
            .expects_refusal = entry_.expects_refusal,
            .patience = options_.patience,
            .purpose = "overnight",
            .passed_variables = options_.passed_variables,
            .flags_to_repeat = flags_to_repeat(request_.game, request_.seed, options_.passed_variables),
            .before_first_start = [this](const Pack& pack, const Installation& game) { back_up(pack, game); }};
  }

  // Returns the outcome if there is nothing to run.
  std::optional<SuiteOutcome> plan() {
    const Transcript transcript(folder_ / "plan.txt");
    try {
      request_.paths = {manifest_.resolve(entry_.file).string()};
      choose_game_and_addons();
      choose_options();
      planned_.emplace(request_, run_, progress_);
      print_plan(planned_->plan);
      const Pack& pack = planned_->workspace->pack;
      run_.swaps = manifest_.swaps_of(entry_, pack);
      if (const auto lack = pack.lack_of(entry_.after)) throw Unavailable(*lack);
      listing_ = find_named(pack.saves.listings, entry_.after);
      if (!entry_.after.empty() && listing_ == nullptr)
        throw Error("after: {}", unknown_name("listing", entry_.after, names_of(pack.saves.listings)));
    } catch (const std::exception& error) {
      print_error(error);
      throw;
    }
    const std::vector<PlannedTest>& tests = planned_->plan.tests;
    const auto is_left_out = [](const PlannedTest& test) {
      return test.is_unavailable || !test.test->body->skip.empty();
    };
    if (std::ranges::all_of(tests, is_left_out)) {
      const std::string& skip = tests.front().test->body->skip;
      return SuiteOutcome{
          entry_.name, "SKIP", skip.empty() ? tests.front().obstacle : skip, {{0, 0, tests.size()}}};
    }
    if (!options_.dry) return std::nullopt;
    return SuiteOutcome{entry_.name, "PLANNED", "dry run: " + describe(planned_->plan), {}};
  }

  void back_up(const Pack& pack, const Installation& game) {
    if (std::exchange(has_backed_up_, true)) return;
    if (!pack.works_in_place() && !pack.saves.are_with_steam)
      return print("no backup: the game runs in a sandbox, and never sees your saves");
    if (pack.saves.players.empty()) return print("no backup: the pack does not say where the player's saves are");
    const PlayersSaves saves(pack, game, options_.backups);
    const std::optional<Backup> backup = saves.back_up(PlayersSaves::Occasion::before_a_suite);
    print(backup ? "backup: " + backup->folder.string() : "no backup: the player has no saves");
  }

  SuiteOutcome play() {
    const Transcript transcript(folder_ / "run.txt");
    const Report report = execute(planned_->plan, run_, progress_);
    progress_.finish(report);
    gather_logs(report, run_.out, folder_ / "loader.log");
    if (listing_ != nullptr) write_listing(*listing_, report, run_.out, folder_ / (listing_->name + ".txt"));
    return SuiteOutcome::of(entry_.name, report);
  }

  const OvernightOptions& options_;
  const Manifest& manifest_;
  const Manifest::Entry& entry_;
  fs::path folder_;
  RunRequest request_;
  RunOptions run_;
  Progress progress_;
  bool has_backed_up_ = false;
  std::optional<Planned> planned_;
  const Listing* listing_ = nullptr;
};

int run_overnight(const OvernightOptions& given) {
  // Or the last night's would stand, if this one is refused.
  for (const fs::path parent : given.out.empty() ? Names{"modproof-out", ".modproof-out"} : Names{given.out}) {
    if (fs::exists(parent / "summary.md")) Summary{"that did not start", {{"all"}}}.write(parent);
  }
  Manifest manifest = Manifest::load(given.manifest);
  OvernightOptions options = given;
  options.game.likely_game = likely_game(manifest);
  select(manifest, options.suites);
  use_fixtures_of(manifest);
  const fs::path folder = options.out.empty() ? make_results_folder(all_packs()) : make_dated_folder(options.out);
  Summary summary{folder.filename().string(), {}};
  for (const Manifest::Entry& entry : manifest.entries) summary.suites.push_back({entry.name});
  const auto write_summary = [&] {
    summary.write(folder);
    summary.write(folder.parent_path());
  };
  write_summary();
  if (options.json) keep_output_for_json();

  bool is_written = true;
  for (std::size_t i = 0; i < manifest.entries.size() && !os::interrupted(); ++i) {
    const Manifest::Entry& entry = manifest.entries[i];
    print(fmt::format("[{}] {}", local_time("%H:%M:%S"), entry.name));
    summary.suites[i] = SuiteRun(options, manifest, entry, folder / entry.name).run();
    try {
      write_summary();
      is_written = true;
    } catch (const std::exception& error) {
      print_error(error);
      is_written = false;
    }
  }
  print(fmt::format("\n{}summary: {}", summary.to_markdown(), (folder / "summary.md").string()));
  if (options.json) print_json(summary.to_json(folder));
  if (os::interrupted()) return exit_interrupted;
  if (!is_written) return exit_error;
  return std::ranges::any_of(summary.suites, &SuiteOutcome::is_bad) ? exit_failed : 0;
}

}  // namespace

void add_overnight(Flags program) {
  const Flags verb = program.verb("overnight", "Runs many suites unattended, and writes one summary");
  OvernightOptions& options = options_for(verb, run_overnight);
  verb.required("manifest", "MANIFEST", options.manifest, "The file that lists the suites");
  verb.flag("--dry", options.dry, "Only plans each suite");
  verb.text("--suites", "A,B", options.suites, "Only these");
  verb.text("--out", "DIR", options.out, "Gets a folder for this run, and its summary (default: modproof-out)");
  verb.text("--backups", "DIR", options.backups, "Where backups are kept (default: backups/ in the data folder)");
  verb.duration("--hang-timeout", options.hang_timeout_s, "As for run");
  verb.flag("--deny-warnings", options.denies_warnings, "As for run");
  verb.flag("--json", options.json, "Prints the summary as JSON, and all else on standard error");
  add_variable_flag(verb, options.passed_variables);
  add_lock_flags(verb, options.patience, "3h");
  add_game_flags(verb, options.game);
}

}  // namespace modproof::cli
