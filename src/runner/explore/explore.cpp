#include "runner/explore/explore.hpp"

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "runner/explore/lab.hpp"
#include "runner/explore/trials.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/suite/first_tests.hpp"
#include "runner/suite/suite_text.hpp"

namespace modproof {
namespace {

constexpr const char* found_name = "found.test.json";
constexpr const char* ask_adapter = "adapter.explore";
constexpr int trial_timeout_s = 3600;

void note_once(Names& lines, const std::string& line) {
  constexpr std::size_t most_lines = 500;
  if (lines.size() < most_lines) add_once(lines, line);
}

Json news_in(const Json& answer) {
  return answer.is_string() ? Json::parse(display(answer), nullptr, false) : answer;
}

class Explorer {
 public:
  Explorer(Workspace& workspace, Lab& lab, ExploreObserver& observer, Exploration& result)
      : workspace_(workspace), lab_(lab), observer_(observer), result_(result) {
    for (const Addon* addon : workspace.catalog.under_test()) {
      if (!addon->settings.is_null()) settings_.update(addon->settings, true);
    }
    for (const Addon* addon : workspace.catalog.resolve(workspace.addon_ids)) {
      if (std::ranges::count(workspace.addon_ids, addon->id) == 0) dependencies_.push_back(addon->id);
    }
  }

  void run(std::size_t random_actions) {
    RandomPlay play = survey();
    while (true) {
      std::size_t count = 0;
      std::optional<Trial> trial = queue_.take();
      if (!trial && random_actions == 0) return;
      if (!trial) trial = play.next(random_actions, count);
      random_actions -= count;
      observer_.on_trial(result_, trial->name, queue_.size());
      if (carry_out(*trial)) play.favour(*trial);
    }
  }

  Names not_tried() const {
    Names names = queue_.not_tried();
    std::ranges::copy_if(goals_, std::back_inserter(names),
                         [&](const std::string& goal) { return !reached_.contains(goal); });
    return names;
  }

 private:
  // Asks the pack and the game what there is to try.
  RandomPlay survey() {
    const Pack& pack = workspace_.pack;
    for (const Addon* addon : workspace_.catalog.under_test()) {
      for (const Json& test : tests_of_things(*addon, pack)) add_thing(test);
    }
    const Json told =
        pack.language
            ? news_in(lab_.ask(test_of({.env = usual_env_}, {}), ask_adapter, Json::array({workspace_.addon_ids})))
            : Json();
    is_led_ = told.is_object();
    Json env = pack.explore.env.is_null() ? usual_env_ : pack.explore.env;
    if (!is_led_) {
      queue_.add({"waiting", env, Json::array({{{"wait", {{"ms", 10'000}}}}})});
      return {env, pack.explore.actions.empty() ? actions_of_any_game(pack) : pack.explore.actions,
              lab_.plan().variant.seed};
    }
    take_news(told, "");
    env.update(told.at("env"));
    return {env, told.at("actions"), lab_.plan().variant.seed};
  }

  void add_thing(const Json& test) {
    constexpr int most_rounds = 30;
    Trial trial{fmt::format("{} {}", display(test.at("id")), to_text(test.at("env"))), test["env"],
                test.value("steps", Json::array())};
    const Json round = workspace_.pack.explore.afterwards.value(display(trial.env.at("kind")), Json::array());
    for (int i = 0; i < most_rounds; ++i) trial.then.insert(trial.then.end(), round.begin(), round.end());
    trial.is_lenient = false;
    queue_.add(std::move(trial));
  }

  void take_news(const Json& told, const std::string& doubt) {
    for (const Json& given : told.value("trials", Json::array())) {
      Trial trial = Trial::read(given, usual_env_);
      if (!doubt.empty()) trial.doubt = doubt;
      queue_.add(std::move(trial));
    }
    for (const Json& goal : told.value("goals", Json::array())) goals_.push_back(display(goal));
    for (const Json& goal : told.value("reached", Json::array())) reached_.insert(display(goal));
    for (const Json& mark : told.value("known", Json::array())) known_ += display(mark) + "\n";
    for (const Json& line : told.value("warnings", Json::array())) note_once(result_.warnings, display(line));
    for (const Json& line : told.value("not_reached", Json::array())) note_once(result_.not_reached, display(line));
  }

  Json test_of(const Trial& trial, const Json& steps) const {
    Json test{{"id", "trial"},
              {"env", trial.env},
              {"addons", workspace_.addon_ids},
              {"lenient", true},
              {"timeout_s", trial_timeout_s}};
    if (!settings_.empty()) test["settings"] = settings_;
    test["steps"] = steps.is_null() ? Json::array() : steps;
    test["assert"] = trial.checks.empty() ? Json::array({{{"no_crash", true}}}) : trial.checks;
    return test;
  }

  // True if it is worth going on from.
  bool carry_out(const Trial& trial) {
    Json steps = trial.all_steps();
    const auto look = std::ssize(trial.steps);
    if (is_led_) {
      const Json done{{"name", trial.name}, {"steps", trial.steps}, {"note", trial.note}, {"known", known_}};
      steps.insert(
          steps.begin() + look,
          Json{{"command", ask_adapter}, {"args", Json::array({workspace_.addon_ids, done})}, {"as", "news"}});
    }
    Json test = test_of(trial, steps);
    test["lenient"] = trial.is_lenient;
    Lab::Outcome outcome = lab_.try_out(test);
    TestResult& result = outcome.result;

    Json done = Json::array();
    for (std::size_t i = 0; i < result.steps.size() && result.steps[i].status != Status::not_run; ++i) {
      if (is_led_ && std::cmp_equal(i, look)) continue;
      done.push_back(steps[i]);
      result_.actions += steps[i].contains("wait") || steps[i].contains("set") ? 0 : 1;
    }
    for (const std::string& warning : result.warnings) {
      if (!warning.starts_with(passed_over)) note_once(result_.warnings, warning);
    }
    for (const auto& event : result.gathered.events) reached_.insert(event.second);
    if (const Json news = news_in(result.gathered.values["news"]); news.is_object()) take_news(news, trial.doubt);
    const bool has_begun = !done.empty() || result.status != Status::error;
    if (has_begun) result_.tried.push_back(trial.name);
    if (!has_begun)
      note_once(result_.not_reached, fmt::format("{}: {}", trial.name, shortened(result.reason, 200)));
    if (!has_begun && outcome.place.empty()) note_once(result_.report.errors, result.reason);
    if (!outcome.place.empty() && !trial.doubt.empty() && !places_.contains(outcome.place)) {
      note_once(result_.warnings,
                fmt::format("\"{}\" fails at {}, but {}", trial.name, outcome.place, trial.doubt));
    } else if (!outcome.place.empty() && places_.insert(outcome.place).second) {
      pursue(trial, done, outcome);
    }
    return outcome.place.empty() && has_begun && (outcome.has_new_lines || !lab_.coverage());
  }

  // A game that is itself under test has no stock version to go by.
  bool is_stock_fault(const Trial& trial, const Json& steps, const std::string& place) {
    for (const Addon* addon : workspace_.catalog.under_test()) {
      const AddonFolder* kind = addon->goes_whole_as(workspace_.pack);
      if ((kind != nullptr && !kind->chosen_by.empty()) ||
          (!workspace_.game_dir.empty() && os::is_within(os::normal_path(workspace_.game_dir), addon->folder)))
        return false;
    }
    Json test = test_of(trial, steps);
    test["addons"] = dependencies_;
    test.erase("settings");
    return lab_.try_out(test).place == place;
  }

  void pursue(const Trial& trial, const Json& done, const Lab::Outcome& first) {
    const auto fails_so = [&](const Json& steps) {
      return lab_.try_out(test_of(trial, steps)).place == first.place;
    };
    const Json steps = shrink(done, fails_so, first.has_hung ? 4 : 300);
    const std::string what = shortened(first.result.reason.substr(0, first.result.reason.find('\n')), 300);
    if (is_stock_fault(trial, steps, first.place))
      return note_once(result_.warnings, "the game has this fault without the addon too: " + what);

    Json test = test_of(trial, steps);
    test["id"] = std::ranges::count(found_, Json(trial.name), [](const Json& one) { return one["id"]; }) == 0
                     ? trial.name
                     : fmt::format("{} ({})", trial.name, found_.size());
    found_.push_back(std::move(test));
    write_found();
    Lab::Outcome again = lab_.confirm(result_.found_file, result_.report);
    if (again.place != first.place) {
      found_.pop_back();
      write_found();
      return note_once(result_.report.errors,
                       fmt::format("this came in \"{}\", but not in a fresh start: {}", trial.name, what));
    }
    result_.report.tests.push_back(std::move(again.result));
    result_.places.push_back(first.place);
    observer_.on_finding(result_.report.tests.back());
  }

  void write_found() const {
    if (found_.empty()) return os::Territory(result_.found_file).discard();
    os::replace_file(result_.found_file, suite_text({{"schema", 1}, {"suite", "found"}}, found_));
  }

  Workspace& workspace_;
  Lab& lab_;
  ExploreObserver& observer_;
  Exploration& result_;
  const Json usual_env_ = usual_env(workspace_.pack, workspace_.catalog.under_test().at(0));
  Json settings_ = Json::object();
  Names dependencies_;
  bool is_led_ = false;       // by the adapter
  std::string known_ = "\n";  // the adapter's marks, as it remembers nothing from one trial to the next
  TrialQueue queue_;
  Names goals_;  // events that some trial should bring about
  std::set<std::string> reached_;
  std::set<std::string> places_;
  std::vector<Json> found_;
};

}  // namespace

Json Exploration::to_json() const {
  const Report shown = report.published();
  const os::PathAliases& aliases = os::PathAliases::of_user();
  Json findings = Json::array();
  for (const TestResult& test : shown.tests) {
    Json steps = Json::array();
    for (const StepResult& step : test.steps) steps.push_back(Json::parse(step.source));
    findings.push_back({{"id", test.id},
                        {"reason", test.reason},
                        {"place", aliases.in(places.at(findings.size()))},
                        {"steps", std::move(steps)}});
  }
  Json json{{"findings", std::move(findings)}, {"actions", actions}};
  for (std::size_t i = 0; const char* key : {"warnings", "not_reached", "tried"})
    json[key] = shown.lists.at(i++).second;
  json["errors"] = shown.errors;
  json["ms"] = std::llround(report.ms);
  return json;
}

Exploration explore(Workspace& workspace, std::int64_t seed, std::size_t random_actions, const RunOptions& options,
                    ExploreObserver& observer) {
  const os::StoppedBy stoppable(options.stop);
  Lab lab(workspace, {.seed = seed}, options, observer, true);
  const fs::path out = options.out.empty() ? make_results_folder({workspace.pack}) : fs::path(options.out);
  if (fs::exists(fs::symlink_status(out / found_name)) && !fs::exists(out / "report.json"))
    throw Error("{} is no part of a report of modproof, and would be overwritten: choose another --out",
                (out / found_name).string());
  const RunFolder folder = make_run_folder(out);
  Exploration result{.report = blank_report(lab.plan(), options, out), .found_file = out / found_name};
  Report& report = result.report;
  os::Territory(result.found_file).discard();
  report.interrupted = true;
  write_results(report, out);
  report.interrupted = false;

  std::optional<Explorer> explorer;
  try {
    explorer.emplace(workspace, lab, observer, result).run(random_actions);
  } catch (const Interrupted&) {
    report.interrupted = true;
  } catch (const std::exception& error) {
    report.errors.push_back(os::describe(error));
  }
  lab.close();
  for (const std::string& name : explorer ? explorer->not_tried() : Names()) note_once(result.not_reached, name);
  report.coverage = lab.coverage();
  report.game_build = lab.build();
  report.headline = fmt::format("{} in {} with {}", count_of(report.tests.size(), "finding"),
                                count_of(result.tried.size(), "trial"), count_of(result.actions, "action"));
  report.lists = {{"Warnings", result.warnings}, {"Not reached", result.not_reached}, {"Tried", result.tried}};
  report.ms = os::real_ms() - options.started_ms;
  write_results(report, out);
  return result;
}

}  // namespace modproof
