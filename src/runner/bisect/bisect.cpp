#include "runner/bisect/bisect.hpp"

#include "runner/report/run_folder.hpp"

namespace modproof {
namespace {

// Addons, or the parts of those that have several, each after all that it requires.
class Suspects {
 public:
  explicit Suspects(const std::vector<const Addon*>& addons) {
    Names listed;
    for (const Addon* addon : addons) {
      Names& own = parts_[addon->id] = addon->members.empty() ? Names{addon->id} : addon->members;
      listed.insert(listed.end(), own.begin(), own.end());
      for (const Addon::Part& part : addon->parts) needs_[part.id] = part.requirements;
      for (const Addon::Requirement& wanted : addon->requirements) {
        for (const std::string& id : wanted.may_be_built_in ? Names() : own) needs_[id].push_back(wanted.id);
      }
      for (const std::string& id : own) needs_.try_emplace(id);
    }
    all_ = with_requirements(listed);
  }

  const Names& all() const { return all_; }
  Names parts_of(const Addon* addon) const {
    return addon != nullptr && parts_.contains(addon->id) ? parts_.at(addon->id) : Names();
  }

  Names with_requirements(const Names& ids) const {
    std::set<std::string> seen;
    Names ordered;
    for (const std::string& id : ids) visit(id, seen, ordered);
    return ordered;
  }

 private:
  void visit(const std::string& id, std::set<std::string>& seen, Names& ordered) const {
    if (!seen.insert(id).second) return;
    const bool is_suspect = needs_.contains(id);
    for (const std::string& other : is_suspect ? needs_.at(id) : parts_.contains(id) ? parts_.at(id) : Names())
      visit(other, seen, ordered);
    if (is_suspect) ordered.push_back(id);
  }

  std::map<std::string, Names> parts_;
  std::map<std::string, Names> needs_;
  Names all_;
};

// The numbers in a failure may differ with the addons, and the check or line that fails does not.
std::string manner_of(const TestResult& test) {
  std::string manner = name_of(test.status);
  if (!test.failures.empty()) manner += " " + test.failures[0].check;
  const bool is_plain_check = !test.crash && !test.failures.empty() && test.failures[0].expected != "it to work";
  if (is_plain_check) return manner;
  const auto of_addon = std::ranges::find_if(
      test.sources, [](const Excerpt& one) { return one.file.find(".test.") == std::string::npos; });
  return of_addon == test.sources.end() ? manner : fmt::format("{} {}:{}", manner, of_addon->file, of_addon->line);
}

class Bisector {
 public:
  Bisector(Workspace& workspace, const Plan& plan, RunOptions options, RunObserver& observer, Bisection& result)
      : workspace_(workspace),
        plan_(plan),
        options_(std::move(options)),
        observer_(observer),
        result_(result),
        suspects_(plan.tests.at(0).spec->addons) {
    options_.is_own_run = false;
  }

  void run() {
    const Names& all = suspects_.all();
    const Outcome first = attempt(all, repetitions);
    if (first == Outcome::passes) return conclude("The test passes with all its addons, so none is to blame.");
    if (first == Outcome::is_unsteady || attempt(all, repetitions) != Outcome::fails_so) return give_up(unsteady);

    // A test usually needs the mod that it is a test of.
    const Names own = suspects_.parts_of(plan_.tests[0].suite->addon);
    Names base = own.size() == 1 ? own : Names();
    const std::string with_all = first_line();
    if (attempt(base) == Outcome::fails_so && !base.empty()) {
      const std::string with_own = first_line();
      if (attempt({}) == Outcome::fails_so && first_line() == with_own) return give_up(always);
      result_.loaded = search({}, suspects_.with_requirements(base));
    } else {
      if (last_ == Outcome::fails_so && first_line() == with_all) return give_up(always);
      // It then fails for want of a mod that it needs, and only its words tell that from the failure in question.
      if (last_ == Outcome::fails_so) exact_reason_ = with_all;
      result_.loaded = search(base, all);
      if (!base.empty() && attempt(Names(result_.loaded.begin() + 1, result_.loaded.end())) == Outcome::passes)
        result_.culprits.push_back(base[0]);
    }
    if (result_.culprits.empty()) result_.culprits = result_.loaded;
    if (attempt(result_.loaded, repetitions) != Outcome::fails_so) return give_up(unsteady);

    std::ranges::sort(result_.culprits);
    result_.loaded = suspects_.with_requirements(result_.loaded);
    conclude(fmt::format("Of {}, the test fails with {}{}.", count_of(all.size(), "addon"),
                         join(result_.culprits, " and "), result_.culprits.size() > 1 ? " together" : ""));
  }

 private:
  enum class Outcome : std::uint8_t { passes, fails_so, fails_otherwise, is_unsteady };
  static constexpr std::size_t repetitions = 3;
  static constexpr const char* unsteady =
      "The test does not fail every time in the same way, so no addon can be blamed.";

  static constexpr const char* always = "The test fails with no addon at all, so none is to blame.";

  std::string first_line() const {
    const std::string& reason = result_.report.tests.at(0).reason;
    return reason.substr(0, reason.find('\n'));
  }

  // Finds the shortest beginning of the list that fails, whose last is needed. The others lie before that one.
  Names search(Names needed, Names rest) {
    const Names loaded = suspects_.with_requirements(needed);
    std::erase_if(rest, [&](const std::string& id) { return std::ranges::count(loaded, id) > 0; });
    for (Outcome before = last_ == Outcome::fails_so ? Outcome::fails_otherwise : last_;
         before != Outcome::fails_so && !rest.empty();
         before = rest.empty() ? Outcome::fails_so : attempt(needed)) {
      std::ptrdiff_t good = 0;
      std::ptrdiff_t bad = std::ssize(rest);
      while (bad - good > 1) {
        const std::ptrdiff_t middle = (good + bad) / 2;
        Names tried = needed;
        tried.insert(tried.end(), rest.begin(), rest.begin() + middle);
        const Outcome outcome = attempt(tried);
        (outcome == Outcome::fails_so ? bad : good) = middle;
        if (outcome != Outcome::fails_so) before = outcome;
      }
      needed.push_back(rest.at(static_cast<std::size_t>(good)));
      // One without which the test cannot even pass is not to blame for it.
      if (before == Outcome::passes) result_.culprits.push_back(needed.back());
      rest.resize(static_cast<std::size_t>(good));
    }
    return needed;
  }

  Outcome attempt(const Names& ids, std::size_t times = 1) {
    const Names loaded = suspects_.with_requirements(ids);
    Variant variant = plan_.variant;
    std::ranges::copy_if(suspects_.all(), std::back_inserter(variant.without),
                         [&](const std::string& id) { return std::ranges::count(loaded, id) == 0; });
    PlanOptions selection = plan_.options;
    selection.repeat = times;
    RunObserver unheard;
    const Report& report = result_.report = execute(Plan::make(workspace_, variant, selection), options_, unheard);
    result_.game_starts += report.batches.size();
    if (report.interrupted) throw Interrupted();
    if (!report.errors.empty()) throw Error(join(report.errors, "\n"));

    const TestResult& test = report.tests.at(0);
    const std::string manner = manner_of(test);
    if (manner_.empty()) manner_ = manner;
    last_ = test.status == Status::pass ? Outcome::passes
            : manner == manner_         ? Outcome::fails_so
                                        : Outcome::fails_otherwise;
    if (last_ == Outcome::fails_so && !exact_reason_.empty() && first_line() != exact_reason_)
      last_ = Outcome::fails_otherwise;
    if (!std::ranges::all_of(report.tests, [&](const TestResult& one) { return manner_of(one) == manner; }))
      last_ = Outcome::is_unsteady;
    constexpr std::array words{"passes", "fails", "fails in another way", "does not always end in the same way"};
    const std::string line =
        fmt::format("with {} of {}, it {}", loaded.size(), count_of(suspects_.all().size(), "addon"),
                    words.at(static_cast<std::size_t>(last_)));
    observer_.on_news(line);
    result_.tries.push_back(fmt::format("{}: {}", line, join(loaded)));
    return last_;
  }

  void conclude(std::string text) { result_.conclusion = std::move(text); }

  void give_up(const std::string& why) {
    result_.culprits = result_.loaded = {};
    result_.report.errors.push_back(result_.conclusion = why);
  }

  Workspace& workspace_;
  const Plan& plan_;
  RunOptions options_;
  RunObserver& observer_;
  Bisection& result_;
  Suspects suspects_;
  std::string manner_;  // in which it fails with all
  std::string exact_reason_;
  Outcome last_ = Outcome::passes;
};

}  // namespace

Bisection bisect(Workspace& workspace, const Plan& plan, const RunOptions& options, RunObserver& observer) {
  for (const PlannedTest& test : plan.tests) {
    if (!test.runs()) throw Error("{} cannot run: {}{}", test.test->id, test.obstacle, test.test->body->skip);
  }
  if (plan.tests.size() != 1)
    throw Error("bisect takes one test, and {} are selected: name one with --id", plan.tests.size());
  RunOptions own = options;
  if (own.out.empty()) own.out = make_results_folder({workspace.pack}).string();
  Bisection result;
  try {
    Bisector(workspace, plan, own, observer, result).run();
  } catch (const Interrupted&) {
    if (result.report.folder.empty()) throw;
    result.report.interrupted = true;
    result.conclusion = result.culprits.empty()
                            ? "No addon was found so far."
                            : fmt::format("So far, {} is to blame.", join(result.culprits, " and "));
  }
  result.report.headline = result.conclusion;
  result.report.lists = {{"Loaded in the run below", result.loaded}, {"Tries", result.tries}};
  write_results(result.report, own.out);
  return result;
}

}  // namespace modproof
