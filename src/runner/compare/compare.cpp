#include "runner/compare/compare.hpp"

#include "os/files/files.hpp"
#include "runner/addon/zip_addon.hpp"
#include "runner/deps/git.hpp"
#include "runner/explore/lab.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/suite/first_tests.hpp"

namespace modproof {
namespace {

fs::path make_folder_for_page(const std::string& out, const std::vector<Pack>& packs) {
  if (out.empty()) return make_results_folder(packs);
  if (fs::exists(fs::path(out) / "report.json"))
    throw Error("{} has a run, whose page would be overwritten: choose another --out", out);
  fs::create_directories(out);
  return out;
}

// Two failures to start are alike, and prove nothing.
void compare_reports(const Report& a, const Report& b, const os::PathAliases& same_folders, Comparison& result) {
  result.tests = a.tests.size();
  result.differences = find_differences(a, b, same_folders);
  for (const Report* report : {&a, &b}) {
    result.errors.insert(result.errors.end(), report->errors.begin(), report->errors.end());
    if (!result.interrupted && report->count(Status::not_run) > 0)
      result.errors.push_back(fmt::format("in {}, not every test has run", report->run));
  }
  std::set<std::string> unjudged;
  for (const Report* report : {&a, &b}) {
    for (const TestResult& test : report->tests) {
      const std::string key = test.suite + "/" + test.title();
      if (test.status == Status::error && !unjudged.insert(key).second)
        result.errors.push_back(
            fmt::format("{} cannot be judged on either side: {}", key, shortened(test.reason, 500)));
    }
  }
}

Comparison compare_runs(const Names& paths, const RunOptions& options) {
  if (paths.size() != 2)
    throw Error("name two runs, or say what to compare with: --without, --against or --against-game-dir");
  std::vector<Report> reports;
  Comparison result;
  for (const std::string& path : paths) {
    const fs::path folder = find_run(path);
    Report& report = reports.emplace_back(Report::load(folder));
    report.folder = folder;
    result.labels.at(reports.size() - 1) =
        fmt::format("the run {} ({} {}, seed {})", os::PathAliases::of_user().in(path), report.game,
                    report.game_build, report.seed);
  }
  compare_reports(reports[0], reports[1], {}, result);
  result.page = write_page(result, make_folder_for_page(options.out, {}));
  return result;
}

void leave_out(const Names& ids, const Plan& plan, Variant& variant) {
  std::map<std::string, Names> needs;
  for (const Batch& batch : plan.batches) {
    for (const Addon* addon : batch.spec->addons) {
      const bool goes_whole = std::ranges::count(ids, addon->id) > 0;
      if (goes_whole) variant.without.insert(variant.without.end(), addon->members.begin(), addon->members.end());
      for (const Addon::Part& part : addon->parts) needs[part.id] = part.requirements;
      Names& own = needs[addon->id];
      for (const Addon::Requirement& wanted : addon->requirements) {
        if (!wanted.may_be_built_in) own.push_back(wanted.id);
      }
    }
  }
  Names known;
  for (const auto& entry : needs) known.push_back(entry.first);
  for (const std::string& id : ids) {
    if (!needs.contains(id)) throw Error("--without: {}", unknown_name("addon", id, known));
    variant.without.push_back(id);
  }
  const auto is_off = [&](const std::string& id) { return std::ranges::count(variant.without, id) > 0; };
  for (const auto& [id, wanted] : needs) {
    const auto lost = std::ranges::find_if(wanted, is_off);
    if (!is_off(id) && lost != wanted.end())
      throw Error("--without: {0} requires {1}, so add --without {0}", id, *lost);
  }
}

// The user's repository is only read.
fs::path folder_of_version(const std::string& version, const Addon& addon, const fs::path& room) {
  if (fs::is_directory(version) || is_zip(version)) return version;
  try {
    const std::string commit =
        run_git(addon.folder, {"rev-parse", "--verify", "--end-of-options", version + "^{commit}"});
    const fs::path top = run_git(addon.folder, {"rev-parse", "--show-toplevel"});
    const fs::path copy = room / addon.id / top.filename();
    export_revision(top.string(), commit, copy);
    fs::path folder = os::normal_path(copy / addon.folder.lexically_relative(os::normal_path(top)));
    if (!fs::is_directory(folder)) throw Error("that has no {}", addon.id);
    return folder;
  } catch (const Error& error) {
    throw Error("--against: {} is no folder, and no revision of {}: {}", version, addon.id, error.what());
  }
}

void take_version(const std::string& version, Workspace& workspace, const fs::path& room, Variant& variant,
                  os::PathAliases& same_folders) {
  const std::vector<const Addon*>& addons = workspace.catalog.under_test();
  if (addons.empty() || (addons.size() > 1 && fs::exists(version)))
    throw Error("--against takes the place of one addon, and these tests are in {}", addons.size());
  const os::PathAliases& published = os::PathAliases::of_user();
  for (const Addon* addon : addons) {
    const std::string key = workspace.catalog.add_by_path(folder_of_version(version, *addon, room), addon->id);
    const fs::path folder = workspace.catalog.find(key)->folder;
    variant.other_versions[addon->id] = key;
    same_folders.pairs.emplace_back(published.in(folder.generic_string()),
                                    published.in(addon->folder.generic_string()));
    if (workspace.game_dir.empty()) continue;
    if (const fs::path game = os::normal_path(workspace.game_dir); os::is_within(game, addon->folder))
      variant.game =
          Installation::require(workspace.pack, os::normal_path(folder / game.lexically_relative(addon->folder)));
  }
}

// In the game of its first test. Null where the game cannot tell.
Json definitions_in(Workspace& workspace, const Plan& plan, const RunOptions& options, RunObserver& observer) {
  const auto first = std::ranges::find_if(plan.tests, &PlannedTest::runs);
  if (!workspace.pack.language || first == plan.tests.end()) return nullptr;
  Names ids = workspace.addon_ids;
  std::ranges::copy_if(first->test->body->addons, std::back_inserter(ids),
                       [](const std::string& id) { return !fault_of_name(id); });
  try {
    Lab lab(workspace, plan.variant, options, observer, false);
    Json answer = lab.ask({{"env", usual_env(workspace.pack, first->suite->addon)},
                           {"addons", ids},
                           {"settings", first->test->settings}},
                          "adapter.definitions", Json::array());
    lab.close();
    return answer;
  } catch (const Error& error) {
    observer.on_news(fmt::format("the definitions are not compared: {}", error.what()));
    return nullptr;
  }
}

}  // namespace

std::string Comparison::summary() const {
  return fmt::format("{}{} in {}", interrupted ? "interrupted: " : "", count_of(differences.size(), "difference"),
                     count_of(tests, "test"));
}

int Comparison::exit_code() const {
  if (interrupted) return exit_interrupted;
  return !errors.empty() ? exit_error : differences.empty() ? 0 : exit_failed;
}

Json Comparison::to_json() const {
  Json listed = Json::array();
  for (const Difference& one : differences)
    listed.push_back({{"test", one.test},
                      {"what", one.what},
                      {"a", one.a},
                      {"b", one.b},
                      {"game_ms", one.game_ms ? json_number(*one.game_ms) : Json()}});
  return {
      {"a", labels[0]}, {"b", labels[1]}, {"tests", tests}, {"differences", std::move(listed)}, {"errors", errors}};
}

Comparison compare(const RunRequest& request, const OtherVariant& other, const RunOptions& options,
                   RunObserver& observer) {
  if (!other.is_given() && request.plan.selection.ids.size() + request.plan.selection.tags.size() > 0)
    throw Error("two runs are compared whole: leave out --id and --tag");
  if (!other.is_given()) return compare_runs(request.paths, options);
  const os::StoppedBy stoppable(options.stop);
  const Planned ours(request, options, observer);
  std::optional<Planned> on_other_game;
  if (!other.game_dir.empty()) {
    RunRequest changed = request;
    changed.game.game = request.game.game.empty() ? ours.workspace->pack.folder.string() : request.game.game;
    changed.game.game_dir = other.game_dir;
    Installation::require(on_other_game.emplace(changed, options, observer).workspace->pack, other.game_dir);
  }
  const Planned& theirs = on_other_game ? *on_other_game : ours;
  Variant variant = theirs.plan.variant;
  const os::PrivateFolder room;
  os::PathAliases same_folders;
  leave_out(other.without, theirs.plan, variant);
  if (!other.version.empty()) take_version(other.version, *theirs.workspace, room.path(), variant, same_folders);
  const Plan other_plan = Plan::make(*theirs.workspace, variant, request.plan);

  const fs::path out = make_folder_for_page(options.out, {ours.workspace->pack});
  Comparison result;
  const auto run = [&](const Plan& plan, const char* name) {
    RunOptions own = options;
    own.out = (out / name).string();
    own.keeps_traces = true;
    own.is_own_run = false;
    Report report = execute(plan, own, observer).published();
    result.interrupted = result.interrupted || report.interrupted;
    return report;
  };
  const Report a = run(ours.plan, "a");
  const Report b = run(other_plan, "b");
  Names changes;
  if (!other.without.empty()) changes.push_back("without " + join(other.without));
  if (!other.version.empty())
    changes.push_back("with the addon of " + os::PathAliases::of_user().in(other.version));
  if (on_other_game) changes.push_back(fmt::format("on the other {} {}", b.game, b.game_build));
  result.labels = {fmt::format("the tests as they are, on {} {}", a.game, a.game_build),
                   "the same " + join(changes)};
  compare_reports(a, b, same_folders, result);

  try {
    const Json before = result.interrupted ? Json() : definitions_in(*ours.workspace, ours.plan, options, observer);
    const Json after = before.is_null() ? Json() : definitions_in(*theirs.workspace, other_plan, options, observer);
    if (!after.is_null())
      std::ranges::move(compare_definitions(before, after), std::back_inserter(result.differences));
  } catch (const Interrupted&) {
    result.interrupted = true;
  }
  result.page = write_page(result, out);
  return result;
}

}  // namespace modproof
