#include "cli/shell/recorder.hpp"

#include "cli/shell/shell.hpp"
#include "cli/terminal.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/run/hosted_start.hpp"
#include "runner/suite/suite_text.hpp"

namespace modproof::cli {
namespace {

Json step_for(const Request& request, const Pack& pack) {
  if (!request.as.is_null()) throw Error("a test cannot call as an instance, so this is not recorded");
  if (request.command == "step" && request.args.size() == 1) return request.args[0];
  for (const StepType& type : step_types(pack)) {
    if (type.verb == request.command && type.from_words) return type.from_words(request.args);
  }
  return {{"command", request.command}, {"args", request.args}};
}

// A percent of room, so that the check outlives a harmless change.
Json range_around(double low, double high) {
  const auto widened = [](double value, double sign) {
    return json_number(std::stod(fmt::format("{:.4g}", value + sign * std::abs(value) / 100)));
  };
  return Json::array({widened(low, -1), widened(high, 1)});
}

Json check_for_value(const std::string& path, const Json& value) {
  if (!value.is_number_float()) return {{"value", path}, {"is", value}};
  return {{"value", path}, {"between", range_around(value.get<double>(), value.get<double>())}};
}

// Not what a test cannot compare, an instance or an address, which is of this session, or what nobody would read.
bool makes_a_check(const Json& value) {
  constexpr std::size_t longest = 2000;
  const std::string text = to_marked_text(value);
  return text.size() <= longest && text == to_text(value) && text.find("{\"instance\":") == std::string::npos &&
         text.find("\"<cut") == std::string::npos && text.find(": 0x") == std::string::npos;
}

}  // namespace

Recorder::Recorder(const Session& session, SessionFlags flags, fs::path file, const fs::path& output)
    : session_(session), flags_(std::move(flags)), file_(std::move(file)) {
  if (!pack_.has_our_host())
    throw Error("--record needs a game that does the same each time, which the {} pack cannot give", pack_.id);
  if (!file_.string().ends_with(suite_suffix))
    throw Error("--record: end the file's name with {}, or no run of its folder will find it", suite_suffix);
  if (!flags_.fixture.empty()) throw Error("--record: name the fixture in --env, as the test will");
  if (fs::exists(fs::symlink_status(file_)))
    throw Error("{} exists, and is left alone: choose another file for --record", file_.string());
  spec_.is_recorded = true;
  HostedStart& start = start_.emplace(session.setup, StartOrder{spec_, output});
  start.get_ready();
  for (const std::string& note : start.facts.notes) print_aside("note: " + note);
  game_ = start.next_game(false);
  game_->begin({}, 0);
  save();
}

Json Recorder::execute(const Request& request) {
  try {
    Json answer = carry_out(request);
    save();
    return answer;
  } catch (const Error&) {
    save();
    throw;
  }
}

Json Recorder::read(const std::string& path) {
  if (stored_.contains(path.substr(0, path.find_first_of(".["))))
    throw Error("in a check, {} would mean what was stored under that name, so this is not recorded", path);
  Json value = game_->read(path);
  if (makes_a_check(value)) add_check(check_for_value(path, value));
  return value;
}

Json Recorder::carry_out(const Request& request) {
  static const Names only_looking{"ping", "status",    "mods", "log",    "list-commands", "objects",
                                  "vars", "functions", "find", "events", "pause"};
  static const Names answering{"console", "call", "builtin"};
  if (request.command == "read" && request.args.size() == 1) return read(display(request.args[0]));

  Json source = step_for(request, pack_);
  const bool is_named_by_us = std::ranges::count(answering, request.command) > 0;
  std::string name = "answer";
  for (int copy = 2; stored_.contains(name); ++copy) name = fmt::format("answer_{}", copy);
  if (is_named_by_us) source["as"] = name;
  Game::Outcome outcome = perform(Step::of(source, pack_));
  const double took_ms = outcome.game_ms - std::exchange(game_ms_, outcome.game_ms);
  if (!outcome.error.empty()) {
    // The time has passed all the same.
    if (took_ms > 0) steps_.push_back({{"wait", {{"ms", std::floor(took_ms)}}}});
    throw Error("{}\nThis line is not recorded. If it has changed the game, the test will differ.", outcome.error);
  }
  if (is_named_by_us && outcome.result.is_null()) {
    source.erase("as");
    outcome.gathered.values.erase(name);
  }
  if (std::ranges::count(only_looking, request.command) == 0) steps_.push_back(source);
  for (const auto& [stored, value] : outcome.gathered.values) {
    stored_.insert(stored);
    if (makes_a_check(value)) add_check(check_for_value(stored, value));
  }
  for (const auto& [stored, series] : outcome.gathered.series) add_check_of_series(stored, series);
  return outcome.result;
}

Game::Outcome Recorder::perform(const Step& step) {
  try {
    return game_->perform(step, Limit::of_step(step.limit_ms(pack_)));
  } catch (const GameLost& lost) {
    // The test then shows how to get there.
    steps_.push_back(Json::parse(step.source));
    throw os::Disconnected(lost.what());
  }
}

void Recorder::add_check(Json check) {
  if (steps_.empty() || !steps_.back().contains("assert")) steps_.push_back({{"assert", Json::array()}});
  steps_.back()["assert"].push_back(std::move(check));
}

void Recorder::add_check_of_series(const std::string& name, const Series& series) {
  if (series.empty() || !std::ranges::all_of(series, [](const auto& sample) { return sample.second.is_number(); }))
    return;
  const auto [low, high] =
      std::ranges::minmax(series, {}, [](const auto& sample) { return sample.second.template get<double>(); });
  add_check(
      {{"series", name}, {"always_between", range_around(low.second.get<double>(), high.second.get<double>())}});
}

void Recorder::save() const {
  const std::string name = file_.filename().string();
  const Json test{{"id", "recorded"},
                  {"env", spec_.environment.settings},
                  {"addons", session_.workspace->addon_ids},
                  {"graphics", spec_.graphics},
                  {"timeout_s", json_number(std::ceil(default_test_timeout_s + game_ms_ / 1000))},
                  {"steps", steps_},
                  {"assert", Json::array({{{"no_crash", true}}})}};
  os::write_file(file_, suite_text({{"schema", 1}, {"suite", name.substr(0, name.find('.', 1))}}, {test}));
}

std::string Recorder::command_to_run_it() const {
  GameChoice choice = flags_.game;
  choice.game = choice.game.empty() ? pack_.id : choice.game;
  choice.game_dir = session_.workspace->game_dir;
  for (const std::string& addon : flags_.addons)
    choice.addon_paths.push_back(os::normal_path(addon).parent_path().string());
  return fmt::format("modproof run {}{}", os::quoted_for_shell(file_),
                     flags_to_repeat(choice, flags_.seed, flags_.passed_variables));
}

int record_session(const Session& session, const SessionFlags& flags, const fs::path& file,
                   const fs::path& output) {
  Recorder recorder(session, flags, file, output);
  print_aside("Recording. Time passes only in a step, such as `wait ms 500`.");
  bool has_worked = false;
  try {
    has_worked =
        Shell(recorder.endpoint(), [&](const Request& request) { return recorder.execute(request); }).run();
  } catch (const os::Disconnected& lost) {
    print_error(lost);
  }
  print("Wrote the test. Run it: " + recorder.command_to_run_it());
  return has_worked ? 0 : exit_failed;
}

}  // namespace modproof::cli
