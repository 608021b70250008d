#include "cli/mcp/mcp_tools.hpp"

#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs/launch_verb.hpp"
#include "os/files/files.hpp"
#include "runner/report/text.hpp"
#include "runner/session/client.hpp"
#include "runner/session/launch_record.hpp"

namespace modproof::cli {
namespace {

// The arguments of `launch` and `run_tests` are named as their verbs' flags.
constexpr const char* tool_descriptions = R"json([
{"name": "launch",
 "description": "Starts a game in a sandbox, with addons on, and leaves it running in real time for the other tools. The player's saves are not touched. An earlier launch from this folder is ended.",
 "properties": {
  "addon": {"type": "array", "items": {"type": "string"}, "description": "Folders of addons"},
  "game": {"type": "string", "description": "A game's id, or the folder of a pack. Default: the addon's"},
  "game_dir": {"type": "string", "description": "Where the game is installed, if not in its usual place"},
  "env": {"type": "object", "description": "Where to start, as a test's env. Default: {\"kind\": \"boot\"}"},
  "fixture": {"type": "string", "description": "The saves to start from"},
  "seed": {"type": "integer"},
  "headless": {"type": "boolean", "description": "Starts faster, without input or frames"}}},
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
{"name": "run_tests",
 "description": "Runs tests, each in a clean game. Returns every verdict, with expected against actual, and the path of the report.",
 "properties": {
  "paths": {"type": "array", "items": {"type": "string"}, "description": "Addons, folders of tests, suites or scripts. Default: ."},
  "tag": {"type": "array", "items": {"type": "string"}},
  "id": {"type": "array", "items": {"type": "string"}},
  "game": {"type": "string"},
  "game_dir": {"type": "string"},
  "seed": {"type": "integer"},
  "last_failed": {"type": "boolean"}}}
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

int run_for_agent(const Json& arguments, const std::stop_token& stop, const McpTools::OnProgress& on_progress) {
  PlanFlags flags{{arguments.value("paths", Names()),
                   game_in(arguments),
                   {{arguments.value("tag", Names()), arguments.value("id", Names())}},
                   seed_in(arguments)}};
  flags.last_failed = arguments.value("last_failed", false);
  const RunOptions options{
      .patience = {}, .flags_to_repeat = flags_to_repeat(flags.request.game, flags.request.seed, {}), .stop = stop};
  AgentsProgress progress(on_progress);
  const Planned planned(flags.resolved(), options, progress);
  print_warnings(planned);
  const Report report = execute(planned.plan, options, progress);
  progress.finish(planned.plan, report);
  return report.exit_code();
}

Json ask_launched_game(const Request& request) {
  Reply reply = Client(find_endpoint("")).send_and_follow(request);
  if (!reply.ok) throw Error(reply.error);
  return std::move(reply.result);
}

}  // namespace

McpTools::~McpTools() {
  try {
    if (const auto record = LaunchRecord::with_endpoint(fmt::format("modproof-{}", launched_))) record->stop();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `modproof stop` is left
  }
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
      return carry_out(name, arguments, token, on_progress);
    } catch (const std::exception& error) {
      return text_result(os::describe(error), true);
    }
  }
  return nullptr;
}

Json McpTools::carry_out(const std::string& name, const Json& arguments, const std::stop_token& token,
                         const OnProgress& on_progress) {
  // A failed test is an answer, and no error of the tool.
  if (name == "run_tests")
    return printed_result([&] { return run_for_agent(arguments, token, on_progress); }, exit_failed);
  if (name == "stop") return printed_result([] { return stop({}); });
  if (name == "launch") {
    const SessionFlags session{arguments.value("addon", Names()),
                               game_in(arguments),
                               arguments.contains("env") ? to_text(arguments["env"]) : "",
                               arguments.value("fixture", ""),
                               seed_in(arguments),
                               arguments.value("headless", false)};
    Json result = printed_result([&] { return launch({session, true}); });
    if (result["isError"] == false) launched_ = LaunchRecord::nearest().value().pid;
    return result;
  }
  if (name == "frame") {
    const std::string file = display(ask_launched_game({.command = "capture"}));
    return {
        {"content",
         Json::array({{{"type", "image"}, {"data", to_base64(os::read_file(file))}, {"mimeType", "image/png"}}})}};
  }
  const Request request{nullptr, arguments.value("command", "list-commands"),
                        arguments.value("args", std::vector<Json>()), arguments.value("as", Json()),
                        std::clamp(arguments.value("timeout_s", default_request_timeout_s), 1.0, 600.0)};
  return text_result(to_text(ask_launched_game(request)), false);
}

}  // namespace modproof::cli
