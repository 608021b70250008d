#include "cli/mcp/mcp_tools.hpp"

#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs/inquiries.hpp"
#include "cli/verbs/launch_verb.hpp"
#include "os/files/files.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/report/text.hpp"
#include "runner/session/client.hpp"
#include "runner/session/launch_record.hpp"

namespace modproof::cli {
namespace {

// The arguments of `launch` and `run_tests` are named as their verbs' flags.
constexpr const char* tool_descriptions = R"json([
{"name": "launch",
 "description": "Starts a game in a sandbox, with addons on, for the other tools. It is paused: time passes only in a step, such as the command `wait` with the args [\"ms\", 500], so the same calls give the same results. The player's saves are not touched. An earlier launch from this folder is ended.",
 "properties": {
  "addon": {"type": "array", "items": {"type": "string"}, "description": "Folders of addons"},
  "game": {"type": "string", "description": "A game's id, or the folder of a pack. Default: the addon's"},
  "game_dir": {"type": "string", "description": "Where the game is installed, if not in its usual place"},
  "env": {"type": "object", "description": "Where to start, as a test's env. Default: {\"kind\": \"boot\"}"},
  "fixture": {"type": "string", "description": "The saves to start from"},
  "seed": {"type": "integer"},
  "headless": {"type": "boolean", "description": "Starts faster, without input or frames"},
  "paused": {"type": "boolean", "description": "false lets it run in real time, as the command `resume` does. Default: true"},
  "record": {"type": "string", "description": "A new *.test.json. Each command becomes a step of that test, and each value that is read or answered a check"}}},
{"name": "stop", "description": "Ends the launched game.", "properties": {}},
{"name": "list_commands", "description": "Lists the commands of the launched game, with their help.", "properties": {}},
{"name": "send",
 "description": "Sends a command to the launched game, and returns its result; for an action, its outcome. `find` tells what the game has, `read` gives a value, and `wait` lets game time pass quickly.",
 "properties": {
  "command": {"type": "string"},
  "args": {"type": "array", "items": {}},
  "as": {"description": "The instance to call as: an id, or \"current\""},
  "timeout_s": {"type": "number", "description": "Default: 30"}},
 "required": ["command"]},
{"name": "frame", "description": "Shows the launched game's present frame.", "properties": {}},
{"name": "more",
 "description": "Gives the next part of an answer that was cut.",
 "properties": {"answer": {"type": "integer"}, "from": {"type": "integer"}},
 "required": ["answer", "from"]},
{"name": "run_tests",
 "description": "Runs tests, each in a clean game. Returns every verdict, with expected against actual, and the path of the report.",
 "properties": {
  "paths": {"type": "array", "items": {"type": "string"}, "description": "Addons, folders of tests, suites or scripts. Default: ."},
  "tag": {"type": "array", "items": {"type": "string"}},
  "id": {"type": "array", "items": {"type": "string"}},
  "game": {"type": "string"},
  "game_dir": {"type": "string"},
  "seed": {"type": "integer"},
  "last_failed": {"type": "boolean"}}},
{"name": "explore",
 "description": "Needs no tests. Tries all that an addon brings, then random actions. Returns each fault with the fewest steps that cause it, and writes those as tests.",
 "properties": {
  "paths": {"type": "array", "items": {"type": "string"}, "description": "Addons. Default: ."},
  "actions": {"type": "integer", "description": "How many random actions. Default: 2000"},
  "game": {"type": "string"},
  "game_dir": {"type": "string"},
  "seed": {"type": "integer"}}},
{"name": "compare",
 "description": "Runs the tests as they are and on another variant, or reads two runs. Returns what differs, and from which moment.",
 "properties": {
  "paths": {"type": "array", "items": {"type": "string"}, "description": "As for run_tests; or the folders of two runs"},
  "without": {"type": "array", "items": {"type": "string"}, "description": "Ids of addons that the other variant lacks"},
  "against": {"type": "string", "description": "Another version of the addon: a folder, or a git revision such as HEAD"},
  "against_game_dir": {"type": "string"},
  "tag": {"type": "array", "items": {"type": "string"}},
  "id": {"type": "array", "items": {"type": "string"}},
  "game": {"type": "string"},
  "game_dir": {"type": "string"},
  "seed": {"type": "integer"}}},
{"name": "bisect",
 "description": "Finds a smallest set of a failing test's addons, or of a modpack's mods, that makes it fail.",
 "properties": {
  "paths": {"type": "array", "items": {"type": "string"}},
  "id": {"type": "string", "description": "The test"},
  "game": {"type": "string"},
  "game_dir": {"type": "string"},
  "seed": {"type": "integer"}},
 "required": ["id"]}
])json";

Json text_result(const std::string& text, bool is_error) {
  return {{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", is_error}};
}

void check_arguments(const Json& schema, const Json& arguments) {
  if (!arguments.is_object()) throw Error("the arguments must be an object");
  Names known;
  for (const auto& property : schema["properties"].items()) known.push_back(property.key());
  for (const auto& [key, value] : arguments.items()) {
    if (!schema["properties"].contains(key)) throw Error(unknown_name("argument", key, known));
    const std::string type = schema["properties"][key].value("type", value.type_name());
    if (type != value.type_name() && !(type == "integer" && value.is_number_unsigned()))
      throw Error("{} must be of the type {}", key, type);
  }
  for (const Json& key : schema["required"]) {
    if (!arguments.contains(display(key))) throw Error("{} is required", display(key));
  }
}

GameChoice game_in(const Json& arguments) { return {arguments.value("game", ""), arguments.value("game_dir", "")}; }

std::int64_t seed_in(const Json& arguments) {
  if (arguments.value("seed", Json(1)) > max_seed) throw Error("seed must be from 0 to {}", max_seed);
  return arguments.value("seed", std::int64_t{1});
}

// What `work` prints is the answer. It returns an exit code, of which those above `worst_answer` are errors.
Json printed_result(const std::function<int()>& work, int worst_answer = 0) {
  const CapturedOutput output;
  const int code = work();
  return text_result(fmt::format("{}exit code: {}", output.text(), code), code > worst_answer);
}

// Its threads print nothing, as standard output is the protocol's.
class AgentsProgress : public Progress {
 public:
  explicit AgentsProgress(const McpTools::OnProgress& tell) : tell_(tell) {}

  void on_planned(const Plan& plan, const Report& report) override {
    Progress::on_planned(plan, report);
    total_ = static_cast<std::size_t>(std::ranges::count_if(plan.tests, &PlannedTest::runs));
    tell_(0, total_, describe(plan));
  }
  void on_start(const std::string& /*label*/) override {}
  void on_test_begun(const TestResult& /*test*/) override {}
  void on_test_done(const TestResult& test) override {
    tell_(++done_, total_, fmt::format("{}: {}", test.title(), name_of(test.status)));
  }

 private:
  const McpTools::OnProgress& tell_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
};

RunRequest request_in(const Json& arguments) {
  RunRequest request{arguments.value("paths", Names()), game_in(arguments), {}, seed_in(arguments)};
  const Json ids = arguments.value("id", Json::array());
  request.plan.selection = {arguments.value("tag", Names()),
                            ids.is_string() ? Names{display(ids)} : ids.get<Names>()};
  return request;
}

int inquire_for_agent(const std::string& name, const Json& arguments, const std::stop_token& stop,
                      const McpTools::OnProgress& on_progress) {
  InquiryFlags flags{request_in(arguments),
                     {.patience = {}, .stop = stop},
                     {arguments.value("without", Names()), arguments.value("against", ""),
                      arguments.value("against_game_dir", "")}};
  flags.actions = arguments.value("actions", flags.actions);
  flags.tell = [&, count = std::size_t{0}](const std::string& line) mutable { on_progress(++count, 0, line); };
  if (name == "explore") flags.run.hang_timeout_s = hang_timeout_of_explore_s;
  return (name == "explore" ? run_explore : name == "compare" ? run_compare : run_bisect)(flags);
}

int run_for_agent(const Json& arguments, const std::stop_token& stop, const McpTools::OnProgress& on_progress) {
  PlanFlags flags{request_in(arguments)};
  flags.last_failed = arguments.value("last_failed", false);
  const RunOptions options{
      .patience = {}, .flags_to_repeat = flags_to_repeat(flags.request.game, flags.request.seed, {}), .stop = stop};
  AgentsProgress progress(on_progress);
  const Planned planned(flags.resolved(), options, progress);
  const Report report = execute(planned.plan, options, progress);
  progress.finish(report);
  return report.exit_code();
}

}  // namespace

McpTools::~McpTools() {
  try {
    const CapturedOutput unheard;
    end_game();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its keeper ends it
  }
}

int McpTools::start_game(const Json& arguments) {
  const SessionFlags flags{arguments.value("addon", Names()),
                           game_in(arguments),
                           arguments.contains("env") ? to_text(arguments["env"]) : "",
                           arguments.value("fixture", ""),
                           seed_in(arguments),
                           arguments.value("headless", false)};
  end_game();
  if (!arguments.contains("record"))
    return launch({.session = flags, .test_host = true, .paused = arguments.value("paused", true)}, &game_);
  if (!arguments.value("paused", true)) throw Error("a recording is always paused: leave paused out");
  auto game = std::make_unique<LaunchedGame>(flags);
  game->session.take_lock("mcp", {});
  const fs::path output = batch_folder(make_results_folder({game->session.setup.pack}), 1);
  const Recorder& recorder = recorder_.emplace(game->session, flags, display(arguments["record"]), output);
  game_ = std::move(game);
  print("Recording. The file is whole after each command. To run it: " + recorder.command_to_run_it());
  return 0;
}

int McpTools::end_game() {
  if (!game_) return 0;
  const std::unique_ptr<LaunchedGame> game = std::move(game_);
  print(recorder_ ? "Wrote the test. Run it: " + recorder_->command_to_run_it()
                  : fmt::format("stopped process {}", game->record.pid));
  recorder_.reset();
  if (game->stage) {
    game->stage.reset();
    game->record.stop();
  }
  if (const auto news = finish_journal(game->session.lock.get(), game->session.setup.pack)) print(*news);
  return 0;
}

Json McpTools::ask_game(const Request& request) {
  if (recorder_) return recorder_->execute(request);
  Reply reply =
      Client(find_endpoint(game_ ? fmt::format("modproof-{}", game_->record.pid) : "")).send_and_follow(request);
  if (!reply.ok) throw Error(reply.error);
  return std::move(reply.result);
}

Json McpTools::list() {
  Json tools = Json::array();
  for (const Json& tool : Json::parse(tool_descriptions)) {
    const Json schema{{"type", "object"},
                      {"properties", tool["properties"]},
                      {"required", tool.value("required", Json::array())},
                      {"additionalProperties", false}};
    tools.push_back({{"name", tool["name"]}, {"description", tool["description"]}, {"inputSchema", schema}});
  }
  return tools;
}

Json McpTools::call(const std::string& name, const Json& arguments, const std::stop_token& token,
                    const OnProgress& on_progress) {
  const os::StoppedBy stoppable(token);
  for (const Json& tool : list()) {
    if (tool["name"] != name) continue;
    try {
      check_arguments(tool["inputSchema"], arguments);
      if (name == "more")
        return text_result(
            long_answers_.part(arguments["answer"].get<std::size_t>(), arguments["from"].get<std::size_t>()),
            false);
      Json result = carry_out(name, arguments, token, on_progress);
      if (Json& content = result["content"][0]; content.contains("text"))
        content["text"] = long_answers_.first_part(display(content["text"]));
      return result;
    } catch (const std::exception& error) {
      return text_result(long_answers_.first_part(os::describe(error)), true);
    }
  }
  return nullptr;
}

Json McpTools::carry_out(const std::string& name, const Json& arguments, const std::stop_token& token,
                         const OnProgress& on_progress) {
  // A failed test is an answer, and no error of the tool.
  if (name == "run_tests")
    return printed_result([&] { return run_for_agent(arguments, token, on_progress); }, exit_failed);
  if (is_long(name))
    return printed_result([&] { return inquire_for_agent(name, arguments, token, on_progress); }, exit_failed);
  if (name == "stop") return printed_result([&] { return game_ ? end_game() : stop({}); });
  if (name == "launch") return printed_result([&] { return start_game(arguments); });
  if (name == "frame") {
    const std::string file = display(ask_game({.command = "capture"}));
    return {
        {"content",
         Json::array({{{"type", "image"}, {"data", to_base64(os::read_file(file))}, {"mimeType", "image/png"}}})}};
  }
  const Request request{nullptr, arguments.value("command", "list-commands"),
                        arguments.value("args", std::vector<Json>()), arguments.value("as", Json()),
                        std::clamp(arguments.value("timeout_s", default_request_timeout_s), 1.0, 600.0)};
  return text_result(to_text(ask_game(request)), false);
}

}  // namespace modproof::cli
