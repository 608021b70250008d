// The requests of protocol/internal.hpp, but for those that the pump and the inbox answer themselves.
#include "host/commands/built_in.hpp"
#include "host/hooks/threads.hpp"
#include "host/steps.hpp"

namespace modproof::host {
namespace {

Task<Json> report_outcome(Host& host, Task<Json> task) {
  while (!task.poll()) co_await next_frame;
  host.own_logs.follow(host.timeline.log());
  internal::Outcome outcome;
  outcome.mismatches = std::exchange(host.test.failed_expectations, {});
  try {
    outcome.result = task.take();
  } catch (const CommandError& error) {
    outcome.error = error.what();
    outcome.cause = error.cause;
    if (error.mismatch) outcome.mismatches.push_back(*error.mismatch);
  } catch (const std::exception& error) {
    outcome.error = error.what();
    outcome.cause = Cause::invalid;
  }
  if (const auto& fault = host.test.fault) {
    outcome.faulted = true;
    outcome.fault_stack = fault->stack;
    outcome.result = fault->message;
  }
  outcome.game_ms = test_time_ms(host);
  outcome.gathered = std::exchange(host.test.unreported, {});
  co_return outcome;
}

Limit limit_in(const Call& call) { return {call.args.at(1).get<double>(), call.text(2)}; }

// The runner has no use for a step's result, and a series would cross twice.
Task<Json> run_runners_step(Host& host, Json step, Limit limit) {
  const auto reader = [&](const Node& node) { return read_step(node, host.pack); };
  Step parsed = *read_strictly(step, reader);
  if (auto* sample = std::get_if<SampleStep>(&parsed.action)) sample->answers = false;
  Task<Json> task = run_step(host, parsed, std::move(limit));
  const Json result = co_await std::move(task);
  const auto* command = std::get_if<CommandStep>(&parsed.action);
  const Json& first =
      result.is_array() && result.size() == 2 && result[1].is_string() ? result[0] : result;  // false, "why"
  if (command != nullptr && command->command == "console" && command->as.empty() && first == false) {
    throw CommandError(Mismatch{"console", "no answer of false; to look at one, store it `as` a name", result});
  }
  co_return nullptr;
}

Task<Json> run_runners_function(Host& host, std::string name, Limit limit) {
  const Progress progress{"fn " + name, "it to finish", nullptr};
  Task<Json> task = within(host, host.mods.run_test(name), std::move(limit), progress);
  co_return co_await std::move(task);
}

Task<Json> begin_test(Host& host, bool measures_frames) {
  const Timeline::Moment ready = host.test.ready;
  const Timeline::Moment now = host.timeline.now();
  host.test = {.ready = ready, .begun = now, .previous_step = now, .this_step = now};
  host.test.lines = {ready.log, now.log};
  host.test.first_frame = host.timeline.frame();
  host.test.measures_frames = measures_frames;
  return host::ready(nullptr);
}

Task<Json> end_test(Host& host, bool lets_work_finish) {
  host.actions.cancel_all();
  host.controls.release_all();
  host.commands.run_now("spy", {{"off"}, nullptr});
  host.test.measures_frames = false;
  const std::string finish = std::string(adapter_prefix) + "finish";
  if (lets_work_finish && host.commands.find(finish) != nullptr) {
    Task<Json> work = host.commands.run(finish, {});
    co_await std::move(work);
  }
  // An error in the test's last frame is still the test's. The threads that take turns get none meanwhile, or
  // they could make a new one that nobody sees.
  const std::int64_t frames =
      host.timeline.frame() > host.test.first_frame ? host.pack.timing.frames_to_give_up : 0;
  for (std::int64_t left = frames; left > 0; --left) {
    host.skips_next_turn = left == 1;
    co_await next_frame;
  }
  co_return host.test.lines.met();
}

Task<Json> prepare_copies(Host& host) {
  if (hooks::has_thread_of_mod()) return ready("a mod has a thread of its own, which a copy would lack");
  if (const std::string own = std::string(adapter_prefix) + "why_no_copies"; host.commands.find(own) != nullptr) {
    if (Json obstacle = host.commands.run_now(own, {}); !obstacle.is_null()) return ready(std::move(obstacle));
  }
  // A file that a worker is still reading is none of the ready game's.
  const hooks::ParkedWorkers workers(host.pack.timing.snapshot_threads);
  if (!host.snapshot.note_open_files())
    return ready("the game writes to a file without a name, which copies would share");
  return ready(nullptr);
}

Task<Json> reap(Host& host, const Call& call) {
  const auto exit = host.snapshot.end_copy(call.args.at(0).get<int>(), call.args.at(1).get<int>());
  return ready(exit ? Json{{"code", exit->code}, {"signal", exit->signal}} : Json());
}

}  // namespace

Task<Json> enter_environment(Host& host, Json env) {
  // No test may run without its mod. A person or a script can look at what went wrong, and reload.
  const bool is_for_tests = host.config.lockstep;
  if (is_for_tests) host.mods.require_all_running();
  const std::string confirm = std::string(adapter_prefix) + "confirm";
  for (const internal::AddonConfig& addon : host.config.addons) {
    if (host.commands.find(confirm) == nullptr) break;
    try {
      Call call;
      call.args.push_back(addon.content);
      call.args.emplace_back(addon.id);
      host.commands.run_now(confirm, std::move(call));
    } catch (const CommandError& error) {
      throw invalid_request("the addon {} did not load: {}", addon.id, error.what());
    }
  }
  Task<Json> task = go_to_environment(host, std::move(env));
  Json settings = co_await std::move(task);
  if (is_for_tests) host.mods.require_all_running();
  host.test.ready = host.test.begun = host.timeline.now();
  co_return settings;
}

void add_runner_commands(Host& host) {
  const auto add = [&](const char* name, auto start) {
    host.commands.add(name, {.start = start, .hurries = true, .hidden = true});
  };
  const auto add_reported = [&](const char* name, auto start) {
    add(name, [&host, start](const Call& call) { return report_outcome(host, start(call)); });
  };
  add_reported(internal::enter, [&](const Call& call) { return enter_environment(host, call.args.at(0)); });
  add_reported(internal::step,
               [&](const Call& call) { return run_runners_step(host, call.args.at(0), limit_in(call)); });
  add_reported(internal::function,
               [&](const Call& call) { return run_runners_function(host, call.text(0), limit_in(call)); });
  add_reported(internal::ask, [&](const Call& call) {
    const std::string command = call.text(0);
    return host.commands.run(command, {{call.args.begin() + 1, call.args.end()}, nullptr});
  });
  add_reported(internal::end, [&](const Call& call) { return end_test(host, call.args.at(0) == true); });
  add(internal::begin, [&](const Call& call) { return begin_test(host, call.args.at(0).get<bool>()); });
  add(internal::costs, [&](const Call&) { return ready(host.test.frame_costs_ms); });
  add(internal::prepare_copies, [&](const Call&) { return prepare_copies(host); });
  add(internal::wake, [&](const Call&) { return ready(host.snapshot.take_over_files()); });
  add(internal::reap, [&](const Call& call) { return reap(host, call); });
}

}  // namespace modproof::host
