// Steps as commands. A verb takes the operand as a test file has it, or words: `wait event start timeout_s=5`.
#include "host/commands/built_in.hpp"
#include "host/steps.hpp"
#include "pack/environment.hpp"

namespace modproof::host {
namespace {

bool is_assignment(const Json& word) {
  return word.is_string() && word.get<std::string>().find('=') != std::string::npos;
}

Json read_assignments(const Call& call, std::size_t first, Json object) {
  for (std::size_t i = first; i < call.args.size(); ++i) {
    if (!is_assignment(call.args[i])) throw invalid_request("expected key=value, got {}", to_text(call.args[i]));
    const std::string word = call.text(i);
    const std::size_t equals = word.find('=');
    object[word.substr(0, equals)] = json_or_text(word.substr(equals + 1));
  }
  return object;
}

// The first word is the value of `first_key`. Without such a key, it is a key itself, and the second its value.
Json read_words(const Call& call, const std::string& first_key) {
  call.expect(1, SIZE_MAX);
  const Json& first = call.args[0];
  if (first.is_object()) return read_assignments(call, 1, first);
  if (is_assignment(first)) return read_assignments(call, 0, Json::object());
  if (!first_key.empty()) return read_assignments(call, 1, {{first_key, first}});
  call.expect(2, SIZE_MAX);
  return read_assignments(call, 2, {{call.text(0), call.args[1]}});
}

Task<Json> run_verb(Host& host, const std::string& verb, Json operand) {
  Json step;
  if (operand.is_object() && operand.contains("timeout_s")) {
    step["timeout_s"] = operand["timeout_s"];
    operand.erase("timeout_s");
  }
  step[verb] = std::move(operand);
  return run_step(host, step);
}

Json pack_operand(const Parameter& operand, const Call& call) {
  if (operand.type == Parameter::Type::object) return read_words(call, "");
  if (call.args.empty() && operand.values.size() == 1) return operand.values[0];
  call.expect(1, 1);
  return call.args[0];
}

// Keeps a second run of something out until the first is over, or cancelled.
class OneAtATime {
 public:
  OneAtATime(bool& is_busy, const char* refusal) : is_busy_(is_busy) {
    if (std::exchange(is_busy, true)) throw CommandError(Cause::invalid, refusal);
  }
  OneAtATime(const OneAtATime&) = delete;
  OneAtATime& operator=(const OneAtATime&) = delete;
  ~OneAtATime() { is_busy_ = false; }

 private:
  bool& is_busy_;
};

Task<Json> run_function(Host& host, std::string name) {
  if (host.config.lockstep) throw invalid_request("run-test is for the shell: a test file names a test with fn");
  const OneAtATime turn(host.is_running_test, "run-test: another test is still running");
  const Progress progress{name, "it to finish", nullptr};
  Limit limit{default_test_timeout_s * 1000, fmt::format("the default limit of {} s", default_test_timeout_s)};
  Task<Json> task = within(host, host.mods.run_test(name), std::move(limit), progress);
  host.test.failed_expectations.clear();
  co_await std::move(task);
  Judgement judgement{std::exchange(host.test.failed_expectations, {}), {}};
  if (!judgement.holds()) throw CommandError(Cause::failed, judgement.describe());
  co_return "pass";
}

void add_verbs(Host& host) {
  const auto add = [&](const std::string& help, auto start) { host.commands.add_task(help, start, true); };
  add("step <object>: any step, as a test file has it", [&](const Call& call) {
    call.expect(1, 1);
    return run_step(host, call.args[0]);
  });
  add("wait <event|log|screen|ms|frames|value> <what> [key=value...]: the wait step",
      [&](const Call& call) { return run_verb(host, "wait", read_words(call, "")); });
  add("sample <path> [every_ms=500] [for_s=10] [as=name]: answers [game_ms, value] pairs", [&](const Call& call) {
    Json operand = read_words(call, "read");
    operand.emplace("as", "last");
    return run_verb(host, "sample", std::move(operand));
  });
  add("pad <button> [key=value...]: the pad step",
      [&](const Call& call) { return run_verb(host, "pad", read_words(call, "press")); });
  add("key <key> [key=value...]: the key step",
      [&](const Call& call) { return run_verb(host, "key", read_words(call, "press")); });
  add("capture [name]: saves the frame as a PNG, and answers its path", [&](const Call& call) {
    call.expect(0, 2);
    return run_verb(host, "capture", call.args.empty() ? "frame" : display(call.args.back()));
  });
  add("assert <kind> <subject> [key=value...]: judges a check, or a list of them", [&](const Call& call) {
    const bool is_list = call.args.size() == 1 && call.args[0].is_array();
    return run_verb(host, "assert", is_list ? call.args[0] : Json::array({read_words(call, "")}));
  });
  add("command <name> [args...]: the command step", [&](const Call& call) {
    const std::string name = call.text(0);
    if (name == "command") throw invalid_request("command: name the command itself");
    return run_step(host, {{"command", name}, {"args", std::vector(call.args.begin() + 1, call.args.end())}});
  });
  for (const StepKind& kind : host.pack.vocabulary.steps) {
    const auto start = [&](const Call& call) {
      return run_verb(host, kind.name, pack_operand(kind.operand, call));
    };
    host.commands.add(kind.name, {kind.help, start, host.pack.id, true});
  }
}

}  // namespace

Task<Json> go_to_environment(Host& host, Json env) {
  const Environment environment =
      *read_strictly(env, [&](const Node& node) { return Environment::read(node, host.pack); });
  std::optional<std::string> obstacle = environment.refusal();
  if (!obstacle) obstacle = host.bindings.unavailable(environment.kind->name, environment.needs(host.pack));
  if (obstacle) throw CommandError(Cause::invalid, *obstacle);
  if (const std::string command = std::string(adapter_prefix) + "env"; host.commands.find(command) != nullptr) {
    const OneAtATime turn(host.is_changing_environment, "the game is still on its way to another environment");
    Call call;
    call.args.push_back(environment.settings);
    const Progress progress{environment.label(), "the game to get there", nullptr};
    Limit limit{default_test_timeout_s * 1000, fmt::format("{} s of game time", default_test_timeout_s)};
    Task<Json> task = within(host, host.commands.run(command, std::move(call)), std::move(limit), progress);
    co_await std::move(task);
  }
  co_return environment.settings;
}

void add_step_commands(Host& host) {
  add_verbs(host);
  Commands& commands = host.commands;
  commands.add_instant("read <path> [as=name]: a live value", [&](const Call& call) {
    call.expect(1, 2);
    Json value = host.values.read(call.text(0));
    if (call.args.size() == 2) {
      const std::string name = read_strictly(read_assignments(call, 1, Json::object()),
                                             [](const Node& node) { return Fields(node).required_text("as"); });
      host.test.store(&Gathered::values, name, value);
    }
    return value;
  });
  commands.add_task(
      "set <path> <value>: sets a live value, and answers it read back",
      [&](const Call& call) {
        if (call.args.size() == 1 && call.args[0].is_object()) return run_verb(host, "set", call.args[0]);
        call.expect(2, 2);
        return ready(host.values.write(Values::parse(call.text(0)), call.args[1]));
      },
      false);
  commands.add_task(
      "env <kind> [key=value...]: takes the game to an environment",
      [&](const Call& call) { return go_to_environment(host, read_words(call, "kind")); }, true);
  commands.add_task(
      "run-test <name>: runs a test function of an addon",
      [&](const Call& call) {
        call.expect(1, 1);
        return run_function(host, call.text(0));
      },
      true);
  const auto fail = [&](const Call& call) {
    host.test.failed_expectations.push_back({call.text(0), display(call.args.at(1)), false});
    return ready(nullptr);
  };
  commands.add("test.fail", {.start = fail, .hidden = true});
}

}  // namespace modproof::host
