#include "runner/probe/trial.hpp"

#include <fstream>
#include <ranges>

#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/run/hosted_start.hpp"

namespace modproof {
namespace {

constexpr double played_ms = 3000;
constexpr double hang_timeout_ms = 10'000;

Game::Outcome perform(Game& game, const Pack& pack, const Json& source) {
  Game::Outcome outcome = game.perform(Step::of(source, pack), {played_ms + 2000, "a trial's limit"});
  if (!outcome.error.empty()) throw Error(outcome.error);
  return outcome;
}

void play(Game& game, const Pack& pack, ProbeTrial& trial) {
  game.begin({}, 0);
  const double begun_ms = os::real_ms();
  perform(game, pack, {{"wait", {{"ms", played_ms}}}});
  trial.speed = played_ms / (os::real_ms() - begun_ms);
  trial.picture = os::read_file(perform(game, pack, {{"capture", "frame"}}).gathered.frames.at("frame"));
  trial.status = perform(game, pack, {{"command", "status"}, {"as", "it"}}).gathered.values.at("it");
  trial.stray_thread =
      display(perform(game, pack, {{"command", internal::stray}, {"as", "it"}}).gathered.values.at("it"));
  if (pack.language) trial.language = display(game.read(pack.lua ? "_VERSION" : "sys.version"));
}

void collect_traces(const Stage& stage, ProbeTrial& trial) {
  constexpr std::size_t most_lines = 20'000;
  const Sandbox& sandbox = stage.sandbox();
  trial.log = stage.log().tail({0, stage.log().size()}, most_lines);
  for (const std::string& file : trial.has_ended ? trial.written : Names()) {
    const LogFile own(has_name_of_log(file) ? sandbox.home() / file : stage.output() / "none");
    std::ranges::move(own.tail({0, own.size()}, most_lines), std::back_inserter(trial.log));
  }
  std::ifstream looks(sandbox.temporary() / "looks");
  for (std::string line; std::getline(looks, line) && line.size() > 3;) {
    if (line[0] == 'x') trial.programs.push_back(line.substr(3));
    std::string path =
        fs::path(line.substr(3)).lexically_normal().lexically_relative(sandbox.home()).generic_string();
    if (path.ends_with('/')) path.pop_back();
    if (path != "." && os::stays_inside(path)) trial.looks.push_back({line[0], line[1] == '+', std::move(path)});
  }
}

std::string with_last_line(const std::string& problem, const LogFile& log) {
  const Names lines = log.tail({0, log.size()}, 5);
  for (const std::string& line : std::views::reverse(lines)) {
    if (!line.empty() && !line.starts_with("[modproof]"))
      return fmt::format("{} (its last words: {})", problem, line.substr(0, 200));
  }
  return problem;
}

}  // namespace

Json ProbeTrial::watching() {
  return {{"LD_PRELOAD", (tools_folder() / "libmodproof-watch.so").string()}, {"MODPROOF_WATCH", "{temp}/looks"}};
}

ProbeTrial ProbeTrial::run(const Json& description, const fs::path& folder, bool in_a_copy,
                           const fs::path& addon_folder) {
  os::write_file(folder / "game.json", to_text(description, 2));
  const Pack pack = Pack::load(folder);
  const Installation installation = Installation::require(pack, "");
  const GameSetup setup{pack, installation};
  const Json boot{{"kind", "boot"}};
  StartSpec spec{
      .environment = *read_strictly(boot, [&](const Node& node) { return Environment::read(node, pack); }),
      .graphics = true};
  std::optional<Addon> addon;
  if (!addon_folder.empty()) {
    addon.emplace(Addon::load(addon_folder)).adapt_to(pack);
    spec.addons.push_back(&*addon);
  }
  ProbeTrial trial;
  if (const Names missing = missing_for_graphics(pack, installation); !missing.empty()) {
    trial.problem = fmt::format("this needs {}: run `{}`", join(missing), pack.launch.how_to_get_graphics);
    return trial;
  }
  HostedStart start(
      setup, {spec, folder / "output", in_a_copy ? Isolation::snapshot : Isolation::shared, true, hang_timeout_ms});
  try {
    start.get_ready();
    if (start.facts.lacks_copies) throw Error(start.facts.notes.at(0));
    const std::unique_ptr<Game> game = start.next_game(false);
    if (!game) throw Error("it cannot be copied");
    play(*game, pack, trial);
  } catch (const Error& error) {
    trial.problem = with_last_line(error.what(), start.stage().log());
  }
  trial.has_ended = start.stage().tree().wait_for_exit(0).has_value();
  for (const fs::path& file : os::list_files(start.stage().sandbox().home()))
    trial.written.push_back(file.generic_string());
  collect_traces(start.stage(), trial);
  return trial;
}

}  // namespace modproof
