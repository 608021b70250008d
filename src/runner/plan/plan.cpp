#include "runner/plan/plan.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "os/sha256.hpp"
#include "os/system.hpp"
#include "runner/installation/steam_saves.hpp"
#include "runner/plan/fingerprint.hpp"
#include "runner/plan/requirements.hpp"
#include "runner/plan/selection.hpp"

namespace modproof {
namespace {

// Guesses in game seconds, good enough to start the longest work first.
constexpr double work_of_a_start = 40;
constexpr double work_of_a_test = 1;
constexpr double slowdown_with_graphics = 8;

Isolation choose_isolation(const Pack& pack, const PlanOptions& options, Names& notes) {
  if (options.attach) return Isolation::shared;
  if (options.isolation.value_or(Isolation::snapshot) != Isolation::snapshot) return *options.isolation;
  std::string obstacle;

  if (!pack.timing.snapshots) obstacle = fmt::format("the {} pack does not allow them", pack.id);
  if (pack.program.is_for_windows) obstacle = "a Windows game cannot be copied";
  if (options.headed) obstacle = "a window and a GPU cannot be copied";
  if (obstacle.empty()) return Isolation::snapshot;
  notes.push_back(
      fmt::format("no snapshots, as {}: each test gets a fresh start (--isolation shared is faster, "
                  "but lets tests affect each other)",
                  obstacle));
  return Isolation::fresh;
}

// A wait for something to happen is taken to use a quarter of its limit.
double guess_work(const PlannedTest& planned, const Pack& pack) {
  double seconds = work_of_a_test;
  for (const Step& step : planned.test->body->steps) {
    const double own_ms = step.verb == "fn" ? 0 : step.action->own_duration_ms(pack);
    if (step.action->manner() == Action::Manner::restarts) seconds += 2 * work_of_a_start;
    seconds += (step.verb == "wait" && own_ms == 0 ? step.limit_ms(pack) / 4 : own_ms) / 1000;
  }
  return seconds * (planned.spec->graphics ? slowdown_with_graphics : 1);
}

// Tests that may share a start get the same number. It looks at the files alone, and not at what is installed.
std::vector<std::size_t> groups_for_sharding(const std::vector<PlannedTest>& tests) {
  std::map<std::string, std::size_t> numbers;
  std::vector<std::size_t> groups;
  for (const PlannedTest& planned : tests) {
    const Test& test = *planned.test;
    const std::string key = to_text({test.environment.settings, test.body->addons, test.settings,
                                     test.body->fresh ? Json(planned.order) : Json()});
    groups.push_back(numbers.try_emplace(key, numbers.size()).first->second);
  }
  return groups;
}

// Returns a fingerprint of all the tests and of how they are split.
std::string keep_shard(std::vector<PlannedTest>& tests, Shard shard) {
  const std::vector<std::size_t> shards = shard.count == 1 ? std::vector<std::size_t>(tests.size())
                                                           : assign_shards(groups_for_sharding(tests), shard.count);
  std::string split;
  for (const PlannedTest& test : tests)
    split += fmt::format("{}/{} {}\n", test.suite->name, test.test->id, shards[test.order]);
  std::erase_if(tests, [&](const PlannedTest& test) { return shards[test.order] + 1 != shard.index; });
  return os::sha256(split).substr(0, 16);
}

Isolation isolation_of(const PlannedTest& test, const Pack& pack, Plan& plan) {
  if (!test.runs() || plan.options.attach) return plan.isolation;
  if (test.test->body->fresh) return Isolation::fresh;
  if (plan.isolation != Isolation::snapshot || !test.spec->graphics || !pack.launch.needs_x11)
    return plan.isolation;
  add_once(plan.notes,
           "no snapshots with graphics, as an X11 window cannot be copied: each such test gets a fresh start");
  return Isolation::fresh;
}

std::vector<Batch> group_into_batches(Plan& plan, const Pack& pack, const std::vector<double>& work) {
  std::vector<Batch> batches;
  std::map<std::pair<const StartSpec*, bool>, std::size_t> shared;
  for (std::size_t i = 0; i < plan.tests.size(); ++i) {
    const PlannedTest& test = plan.tests[i];
    const Isolation isolation = isolation_of(test, pack, plan);
    const bool has_own = test.runs() && isolation == Isolation::fresh;
    const std::size_t number = has_own ? batches.size()
                                       : shared
                                             .try_emplace({plan.options.attach ? nullptr : test.spec.get(),
                                                           test.measures_frames && !plan.options.attach},
                                                          batches.size())
                                             .first->second;
    if (number == batches.size()) batches.push_back({test.spec, {}, false, test.measures_frames, 0, isolation});
    batches[number].tests.push_back(i);
    batches[number].starts |= test.runs();
    batches[number].work += work[i];
  }
  return batches;
}

// Deals a batch's tests out over `parts` starts, the longest first, each to the start with the least so far.
std::vector<Batch> split(Batch batch, std::size_t parts, const std::vector<double>& work) {
  std::vector<std::size_t> tests = std::exchange(batch.tests, {});
  batch.work = 0;
  std::vector<Batch> pieces(parts, batch);
  std::ranges::stable_sort(tests, std::greater(), [&](std::size_t test) { return work[test]; });
  for (const std::size_t test : tests) {
    Batch& lightest = *std::ranges::min_element(pieces, {}, &Batch::work);
    lightest.tests.push_back(test);
    lightest.work += work[test];
  }
  for (Batch& piece : pieces) std::ranges::sort(piece.tests);
  return pieces;
}

void split_large_batches(Plan& plan, std::size_t jobs, const std::vector<double>& work) {
  const double fair_share = std::accumulate(work.begin(), work.end(), 0.0) / static_cast<double>(jobs);
  for (Batch& batch : std::exchange(plan.batches, {})) {
    const auto running = static_cast<std::size_t>(
        std::ranges::count_if(batch.tests, [&](std::size_t test) { return plan.tests[test].runs(); }));
    const std::size_t parts =
        batch.runs_alone || running < 2
            ? 1
            : std::min(running, static_cast<std::size_t>(std::ceil(batch.work / fair_share - 0.05)));
    std::ranges::move(split(std::move(batch), std::max<std::size_t>(parts, 1), work),
                      std::back_inserter(plan.batches));
  }
}

std::size_t default_jobs(const Pack& pack, const PlanOptions& options) {
  if (options.headed) return 1;
  const auto by_memory =
      static_cast<std::size_t>(static_cast<double>(os::available_memory_mb()) / pack.launch.memory_mb);
  return std::clamp<std::size_t>(by_memory, 1, os::usable_cores());
}

}  // namespace

const Names& isolation_names() {
  static const Names names{"snapshot", "shared", "fresh"};
  return names;
}

Plan Plan::make(Workspace& workspace, const Variant& variant, const PlanOptions& options) {
  if (options.attach && !workspace.pack.telemetry) {
    throw Error("--attach is for a game that sends telemetry, and the {} pack has none: leave it out",
                workspace.pack.id);
  }
  Plan plan{&workspace, variant, options};
  if (options.attach)
    plan.notes.emplace_back("each test runs in the session that is being played, whatever its env says");
  if (const auto note = options.attach ? std::nullopt : note_on_steam_saves(workspace.pack))
    plan.notes.push_back(*note);

  const auto selected = select_tests(workspace.suites, options.selection);
  if (selected.size() * options.repeat > max_tests) {
    throw Error("{} with --repeat {} are more than the limit of {} for one command: select fewer",
                count_of(selected.size(), "test"), options.repeat, max_tests);
  }
  for (const auto& [suite, test] : selected) {
    for (std::size_t repetition = 1; repetition <= options.repeat; ++repetition) {
      plan.tests.push_back({suite, test, plan.tests.size(), repetition, nullptr, "", false, false});
    }
  }
  if (options.selection.shard.count > 1) {
    Names of_other_shards;
    Requirements requirements(workspace, variant, options, of_other_shards);
    std::vector<PlannedTest> all = plan.tests;
    for (PlannedTest& test : all) requirements.examine(test);
    plan.content = fingerprint_of_content(all, workspace.pack, variant.game);
  }
  plan.fingerprint = keep_shard(plan.tests, options.selection.shard);

  plan.isolation = choose_isolation(workspace.pack, options, plan.notes);
  Requirements requirements(workspace, variant, options, plan.notes);
  std::vector<double> work;
  for (PlannedTest& test : plan.tests) {
    os::heed_interrupt();
    requirements.examine(test);
    work.push_back(test.runs() ? guess_work(test, workspace.pack) : 0);
  }

  plan.batches = group_into_batches(plan, workspace.pack, work);
  const std::size_t jobs = std::min(options.jobs.value_or(default_jobs(workspace.pack, options)),
                                    workspace.pack.launch.most_at_once.value_or(SIZE_MAX));
  if (options.jobs && jobs > 1) split_large_batches(plan, jobs, work);
  std::ranges::stable_partition(plan.batches, &Batch::starts);
  std::mt19937_64 random(static_cast<std::uint64_t>(variant.seed));
  for (Batch& batch : plan.batches) {
    batch.work += work_of_a_start * (batch.spec->graphics ? slowdown_with_graphics : 1);
    if (options.shuffle) std::ranges::shuffle(batch.tests, random);
    const auto goes_first = [&](std::size_t i) {
      return options.first.contains(plan.tests[i].suite->name + "/" + plan.tests[i].test->id);
    };
    batch.is_urgent = std::ranges::stable_partition(batch.tests, goes_first).begin() != batch.tests.begin();
  }
  plan.jobs = std::clamp<std::size_t>(plan.game_starts(), 1, jobs);
  return plan;
}

std::vector<Batch> Plan::batches_with_more(const std::map<std::size_t, Lacks>& lacking) const {
  std::vector<Batch> more;
  std::map<std::pair<const StartSpec*, bool>, std::size_t> shared;
  for (const auto& [number, lacked] : lacking) {
    const PlannedTest& test = tests[number];
    const bool is_fresh = isolation == Isolation::fresh || test.test->body->fresh ||
                          (isolation == Isolation::snapshot && workspace->pack.launch.needs_x11);
    const std::size_t place =
        is_fresh ? more.size() : shared.try_emplace({test.spec.get(), lacked.pad}, more.size()).first->second;
    if (place == more.size()) {
      auto spec = std::make_shared<StartSpec>(*test.spec);
      spec->graphics = true;
      spec->pad = spec->pad || lacked.pad;
      more.push_back({std::move(spec), {}, true, false, 0, is_fresh ? Isolation::fresh : isolation});
    }
    more[place].tests.push_back(number);
  }
  return more;
}

std::size_t Plan::game_starts() const {
  return static_cast<std::size_t>(std::ranges::count_if(batches, &Batch::starts));
}

}  // namespace modproof
