#include "cli/shell/recorder.hpp"

#include "cli/shell/shell.hpp"
#include "cli/terminal.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/run/hosted_start.hpp"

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

class Recorder {
 public:
  Recorder(Game& game, const Pack& pack) : game_(game), pack_(pack) { game.begin({}, 0); }

  Json execute(const Request& request) {
    static const Names only_looking{"ping",    "status", "mods",      "log",  "list-commands",
                                    "objects", "vars",   "functions", "find", "events"};
    const bool is_read = request.command == "read" && request.args.size() == 1;
    if (is_read) {
      const std::string path = display(request.args[0]);
      if (stored_.contains(path.substr(0, path.find_first_of(".["))))
        throw Error("in a check, {} would mean what was stored under that name, so this is not recorded", path);
      const Json value = game_.read(display(request.args[0]));
      add_check(check_for_value(display(request.args[0]), value));
      return value;
    }
    const Json source = step_for(request, pack_);
    const Step step = Step::of(source, pack_);
    const Game::Outcome outcome = perform(step);
    const double took_ms = outcome.game_ms - std::exchange(game_ms_, outcome.game_ms);
    if (!outcome.error.empty()) {
      // The time has passed all the same.
      if (took_ms > 0) steps_.push_back({{"wait", {{"ms", std::floor(took_ms)}}}});
      throw Error("{}\nThis line is not recorded. If it has changed the game, the test will differ.",
                  outcome.error);
    }
    if (std::ranges::find(only_looking, request.command) == only_looking.end()) steps_.push_back(source);
    for (const auto& [name, value] : outcome.gathered.values)
      add_check(check_for_value(*stored_.insert(name).first, value));
    for (const auto& [name, series] : outcome.gathered.series) add_check_of_series(name, series);
    return outcome.result;
  }

  const std::vector<Json>& steps() const { return steps_; }
  double game_ms() const { return game_ms_; }

 private:
  Game::Outcome perform(const Step& step) {
    try {
      return game_.perform(step, Limit::of_step(step.limit_ms(pack_)));
    } catch (const GameLost& lost) {
      // The test then shows how to get there.
      steps_.push_back(Json::parse(step.source));
      throw os::Disconnected(lost.what());
    }
  }

  void add_check(Json check) {
    if (steps_.empty() || !steps_.back().contains("assert")) steps_.push_back({{"assert", Json::array()}});
    steps_.back()["assert"].push_back(std::move(check));
  }

  void add_check_of_series(const std::string& name, const Series& series) {
    if (series.empty() ||
        !std::ranges::all_of(series, [](const auto& sample) { return sample.second.is_number(); }))
      return;
    const auto [low, high] =
        std::ranges::minmax(series, {}, [](const auto& sample) { return sample.second.template get<double>(); });
    add_check(
        {{"series", name}, {"always_between", range_around(low.second.get<double>(), high.second.get<double>())}});
  }

  Game& game_;
  const Pack& pack_;
  std::vector<Json> steps_;
  std::set<std::string> stored_;
  double game_ms_ = 0;
};

std::string suite_text(const std::string& name, const StartSpec& spec, const Names& addons,
                       const Recorder& recorder) {
  Names steps;
  for (const Json& step : recorder.steps()) steps.push_back("\n        " + to_text(step));
  return fmt::format(
      "{{\n  \"schema\": 1,\n  \"suite\": {},\n  \"tests\": [\n    {{\n      \"id\": \"recorded\",\n      \"env\": "
      "{},\n"
      "      \"addons\": {},\n      \"graphics\": {},\n      \"timeout_s\": {},\n      \"steps\": [{}\n      ],\n"
      "      \"assert\": [{{\"no_crash\":true}}]\n    }}\n  ]\n}}\n",
      to_text(name), to_text(spec.environment.settings), to_text(addons), spec.graphics,
      std::ceil(default_test_timeout_s + recorder.game_ms() / 1000), join(steps, ","));
}

}  // namespace

int record_session(const Session& session, const SessionFlags& flags, const fs::path& file,
                   const fs::path& output) {
  const Pack& pack = session.setup.pack;
  if (!pack.has_our_host())
    throw Error("--record needs a game that does the same each time, which the {} pack cannot give", pack.id);
  if (!file.string().ends_with(suite_suffix))
    throw Error("--record: end the file's name with {}, or no run of its folder will find it", suite_suffix);
  if (!flags.fixture.empty()) throw Error("--record: name the fixture in --env, as the test will");
  if (fs::exists(fs::symlink_status(file)))
    throw Error("{} exists, and is left alone: choose another file for --record", file.string());
  const std::string name = file.filename().string().substr(0, file.filename().string().find('.', 1));

  StartSpec spec = session.spec;
  spec.is_recorded = true;
  HostedStart start(session.setup, {spec, output});
  start.get_ready();
  for (const std::string& note : start.facts.notes) print_aside("note: " + note);
  const std::unique_ptr<Game> game = start.next_game(false);
  Recorder recorder(*game, pack);
  // After each line, so that nothing is lost however this ends.
  const auto save = [&] {
    os::write_file(file, suite_text(name, session.spec, session.workspace->addon_ids, recorder));
  };
  save();
  print_aside("Recording. Time passes only in a step, such as `wait ms 500`.");
  bool has_worked = false;
  try {
    has_worked = Shell(game->address().endpoint, [&](const Request& request) {
                   Json result = recorder.execute(request);
                   save();
                   return result;
                 }).run();
  } catch (const os::Disconnected& lost) {
    print_error(lost);
  }
  save();
  GameChoice choice = flags.game;
  choice.game = choice.game.empty() ? pack.id : choice.game;
  choice.game_dir = session.workspace->game_dir;
  for (const std::string& addon : flags.addons)
    choice.addon_paths.push_back(os::normal_path(addon).parent_path().string());
  print(fmt::format("Wrote the test. Run it: modproof run {}{}", os::quoted_for_shell(file),
                    flags_to_repeat(choice, flags.seed, flags.passed_variables)));
  return has_worked ? 0 : exit_failed;
}

}  // namespace modproof::cli
