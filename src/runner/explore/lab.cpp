#include "runner/explore/lab.hpp"

#include "os/files/files.hpp"
#include "runner/run/excerpts.hpp"
#include "runner/run/staged_start.hpp"

namespace modproof {
namespace {

Plan plan_without_tests(const Workspace& workspace, Variant variant) {
  if (!workspace.pack.has_our_host())
    throw Error("this needs modproof's own host, which the {} pack does not inject", workspace.pack.id);
  if (!variant.game) variant.game = Installation::require(workspace.pack, workspace.game_dir);
  return {&workspace, std::move(variant)};
}

// Times, addresses and positions differ between two cases of one fault.
std::string without_numbers(std::string text) {
  text.resize(std::min(text.size(), text.find('\n')));
  text.resize(std::min({text.size(), text.rfind(" in step "), text.rfind(" in the frames that")}));
  std::erase_if(text, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return text;
}

}  // namespace

Lab::Lab(Workspace& workspace, const Variant& variant, const RunOptions& options, RunObserver& observer,
         bool counts_lines)
    : workspace_(workspace),
      options_(options),
      observer_(observer),
      plan_(plan_without_tests(workspace, variant)),
      requirements_(workspace, plan_.variant, {}, plan_.notes),
      lock_(GameLock::take_if_needed(workspace.pack, plan_.variant.game.value(), options.purpose, options.patience,
                                     [&](const std::string& news) { observer.on_news(news); })),
      setup_{workspace.pack,          plan_.variant.game.value(), variant.seed, false, false, lock_.get(), {},
             options.passed_variables},
      make_start_([this](const StartOrder& order) { return StagedStart::make(setup_, order); }),
      context_{plan_,    make_start_,    {.traces = false, .is_trial = true}, 0, options.hang_timeout_s * 1000,
               unheard_, scratch_report_} {
  try {
    if (counts_lines) setup_.covered_files = covered_.emplace(workspace).paths();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has no lines to count
  }
}

Suite Lab::read(const std::string& text) {
  const std::vector<const Addon*>& addons = workspace_.catalog.under_test();
  const Document document("a test of the pack's", text);
  const fs::path beside = addons.empty() ? scratch_.path() : addons.front()->folder / "tests";
  Suite suite = Suite::read(document, beside / "found.test.json", workspace_.pack, workspace_.catalog, nullptr);
  document.throw_if_errors();
  return suite;
}

ReadyGame& Lab::game_for(const PlannedTest& planned) {
  const Pack& pack = workspace_.pack;
  const auto known = std::ranges::find(games_, planned.spec.get(), &decltype(games_)::value_type::first);
  if (known != games_.end()) {
    games_.splice(games_.begin(), games_, known);
    return *games_.front().second;
  }
  const std::size_t most = std::min<std::size_t>(3, pack.launch.most_at_once.value_or(SIZE_MAX));
  games_.resize(std::min(games_.size(), most - 1));
  const bool has_copies =
      pack.timing.snapshots && !pack.program.is_for_windows && !(planned.spec->graphics && pack.launch.needs_x11);
  games_.emplace_front(
      planned.spec.get(),
      std::make_unique<ReadyGame>(context_, *planned.spec, has_copies ? Isolation::snapshot : Isolation::fresh,
                                  true, std::nullopt));
  return *games_.front().second;
}

std::string Lab::place_of(const PlannedTest& planned, const Outcome& outcome) {
  const TestResult& result = outcome.result;
  const auto logged = std::ranges::find(result.failures, "the log", &Mismatch::check);
  const bool is_lost = result.crash && !result.reason.starts_with("the game was killed");
  if (!is_lost && logged != result.failures.end()) return without_numbers(display(logged->actual));
  if (!is_lost) {
    const bool has_failed_check =
        planned.test->body->is_lenient && result.status == Status::fail && !planned.test->body->checks.empty();
    return has_failed_check || result.reason.find("the game logged a fault") != std::string::npos
               ? without_numbers(result.reason)
               : "";
  }
  // A hang is caught at any line of its loop, or in machine code at none.
  const auto step = std::ranges::find(result.steps, Status::fail, &StepResult::status);
  if (outcome.has_hung)
    return "a hang" + (step == result.steps.end() ? "" : " in the step " + Json::parse(step->source).begin().key());
  const std::vector<Excerpt> lines = lines_to_blame(planned, result);
  if (!lines.empty()) return fmt::format("{}:{}", lines.front().file, lines.front().line);
  const Names& stack = result.crash->stack;
  return without_numbers(result.reason) + (stack.empty() ? "" : " at " + without_numbers(stack.front()));
}

bool Lab::take_new_lines(const TestResult& result) {
  if (!covered_ || !result.batch) return false;
  Coverage& all = coverage_ ? *coverage_ : coverage_.emplace();
  Coverage counted;
  std::set<std::size_t> broken;
  covered_->take(batch_folder(scratch_.path(), *result.batch), counted, broken);
  bool has_new = false;
  for (const auto& [file, lines] : counted.files) {
    Coverage::Lines& known = all.files[file];
    for (const auto& [line, count] : lines)
      has_new = (std::exchange(known[line], known[line] + count) == 0 && count > 0) || has_new;
  }
  return has_new;
}

Lab::Outcome Lab::try_out(const Json& test) {
  os::heed_interrupt();
  const Suite suite = read(to_text({{"schema", 1}, {"suite", "trial"}, {"tests", Json::array({test})}}));
  PlannedTest planned{&suite, &suite.tests.at(0), 0, 1, nullptr, "", false, false};
  requirements_.examine(planned);
  const TestResult blank = blank_result(planned, plan_, options_);
  if (!planned.runs()) return {blank};
  while (true) {
    Outcome outcome{blank};
    outcome.result.reason.clear();
    const TestEnd end = game_for(planned).attempt(planned, outcome.result, true);
    if (end.lacked && !std::exchange(context_.rules.draws_all, true)) continue;
    has_started_ = has_started_ || outcome.result.status != Status::error;
    // Not every Lua can count lines.
    if (!has_started_ && covered_) {
      games_.clear();
      covered_.reset();
      setup_.covered_files.clear();
      continue;
    }
    outcome.has_hung = end.was_stopped;
    outcome.place = place_of(planned, outcome);
    outcome.has_new_lines = take_new_lines(outcome.result);
    return outcome;
  }
}

Json Lab::ask(Json test, const std::string& command, const Json& arguments) {
  test["id"] = command;
  test["lenient"] = true;
  test["steps"] = Json::array({{{"command", command}, {"args", arguments}, {"as", "answer"}}});
  TestResult result = try_out(test).result;
  if (result.status == Status::error) throw Error(result.reason);
  const auto is_slip = [](const std::string& warning) {
    return warning.starts_with(passed_over) && warning.find("unknown command") == std::string::npos;
  };
  if (const auto slip = std::ranges::find_if(result.warnings, is_slip); slip != result.warnings.end())
    throw Error("{}: {}", command, *slip);
  return std::move(result.gathered.values["answer"]);
}

Lab::Outcome Lab::confirm(const fs::path& file, Report& report) {
  Suite suite = read(os::read_file(file));
  PlannedTest planned{&suite, &suite.tests.back(), suite.tests.size() - 1, 1, nullptr, "", false, false};
  requirements_.examine(planned);
  suite.file = file;
  if (workspace_.pack.launch.most_at_once) games_.clear();

  GameSetup plain = setup_;
  plain.covered_files.clear();
  const StartMaker make_start = [&](const StartOrder& order) { return StagedStart::make(plain, order); };
  RunContext context{
      plan_,  make_start,           {.draws_all = context_.rules.draws_all}, 0, context_.hang_timeout_ms, unheard_,
      report, report.batches.size()};
  Outcome outcome{blank_result(planned, plan_, options_)};
  ReadyGame(context, *planned.spec, Isolation::fresh, false, std::nullopt).run(planned, outcome.result, false);
  outcome.has_hung = outcome.result.reason.starts_with("the game hung");
  outcome.place = place_of(planned, outcome);
  return outcome;
}

void Lab::close() {
  games_.clear();
  if (const auto news = finish_journal(lock_.get(), workspace_.pack)) observer_.on_news(*news);
}

}  // namespace modproof
