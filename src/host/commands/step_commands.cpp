// Steps as commands. A verb takes the operand as a test file has it, or words: `wait event start timeout_s=5`.
#include "host/commands/built_in.hpp"
#include "host/live_scene.hpp"
#include "pack/environment.hpp"
#include "steps/words.hpp"

namespace modproof::host {
namespace {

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
  Limit limit{default_test_timeout_s * 1000, fmt::format("the default limit of {} s", default_test_timeout_s)};
  const Progress progress{name, "it to finish", nullptr};
  const internal::FunctionCall call{name};
  Task<Json> task = run_limited(host, host.runtimes.run_test(call), std::move(limit), progress);
  host.test.failed_expectations.clear();
  const Json result = co_await std::move(task);
  const Judgement judgement{std::exchange(host.test.failed_expectations, {}), {}};
  if (!judgement.holds()) throw CommandError(Cause::failed, judgement.describe());
  if (result.contains("data"))
    throw invalid_request("{} goes on after a restart, which only `modproof run` carries out", name);
  co_return "pass";
}

Task<Json> read_value(Host& host, std::string path, std::string name) {
  LiveScene scene(host);
  Task<Json> reading = scene.read_anew(std::move(path));
  Json value = co_await std::move(reading);
  if (!name.empty()) host.test.store(&Gathered::values, name, value);
  co_return value;
}

// A command that is there already answers in a way of its own.
void add_verbs(Host& host) {
  for (const StepType& type : step_types(host.pack)) {
    const bool is_packs = find_named(host.pack.vocabulary.steps, type.verb) != nullptr;
    if (type.help.empty() || host.commands.find(type.verb) != nullptr) continue;
    const auto start = [&host, from_words = type.from_words](const Call& call) {
      return run_step(host, from_words(call.args));
    };
    host.commands.add(type.verb, {type.help, start, is_packs ? host.pack.id : "modproof", true});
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
    Task<Json> task = run_limited(host, host.commands.run(command, std::move(call)), std::move(limit), progress);
    co_await std::move(task);
  }
  co_return environment.settings;
}

void add_step_commands(Host& host) {
  Commands& commands = host.commands;
  commands.add_task(
      "step <object>: any step, as a test file has it",
      [&](const Call& call) {
        call.expect(1, 1);
        return run_step(host, call.args[0]);
      },
      true);
  commands.add_task(
      "read <path> [as=name]: a live value",
      [&](const Call& call) {
        call.expect(1, 2);
        if (call.args.size() == 1) return read_value(host, call.text(0), "");
        return read_value(host, call.text(0),
                          read_strictly(with_assignments(Json::object(), call.args, 1),
                                        [](const Node& node) { return Fields(node).required_text("as"); }));
      },
      false);
  commands.add_task(
      "set <path> <value>: sets a live value, and answers it read back",
      [&](const Call& call) {
        if (call.args.size() == 1 && call.args[0].is_object()) return run_step(host, step_of("set", call.args[0]));
        call.expect(2, 2);
        host.tracer.mark_within_function(fmt::format("Set {} to {}", call.text(0), to_text(call.args[1])));
        return LiveScene(host).write(Values::parse(call.text(0)), call.args[1]);
      },
      false);
  commands.add_task(
      "env <kind> [key=value...]: takes the game to an environment",
      [&](const Call& call) { return go_to_environment(host, object_of_words(call.args, "kind")); }, true);
  commands.add_task(
      "run-test <name>: runs a test function of an addon",
      [&](const Call& call) {
        call.expect(1, 1);
        return run_function(host, call.text(0));
      },
      true);
  const auto fail = [&](const Call& call) {
    const bool has_actual = call.args.size() > 2;
    host.tracer.mark_within_function("Fail a check that expects " + display(call.args.at(1)));
    host.test.failed_expectations.push_back({call.text(0), display(call.args.at(1)),
                                             has_actual ? call.args[2] : Json(false),
                                             has_actual ? call.args.at(3).get<Names>() : Names()});
    return ready(nullptr);
  };
  commands.add("test.fail", {.start = fail, .hidden = true});
  add_verbs(host);
}

}  // namespace modproof::host
