// The requests of protocol/internal.hpp, but for those that the pump and the inbox answer themselves.
#include <ranges>

#include "host/commands/built_in.hpp"
#include "host/handover.hpp"
#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/graphics.hpp"
#include "host/hooks/input.hpp"
#include "host/hooks/threads.hpp"
#include "host/live_scene.hpp"
#include "protocol/wire.hpp"

namespace modproof::host {
namespace {

Task<Json> report_outcome(Host& host, Task<Json> task) {
  while (!task.poll()) co_await next_frame;
  host.own_logs.look_in(host.config.folder_of_logs, false);
  host.own_logs.follow(host.timeline.log());
  host.runtimes.write_coverage();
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
  if (const TestRecord::Fault& fault = host.test.fault; !fault.message.empty()) {
    outcome.faulted = true;
    outcome.fault_stack = fault.stack;
    outcome.result = fault.message;
  }
  outcome.lacked = host.test.lacked |= {.graphics = hooks::has_missed_drawing()};
  outcome.game_ms = LiveScene(host).rounded_ms();
  outcome.gathered = std::exchange(host.test.unreported, {});
  co_return outcome;
}

Limit limit_in(const Call& call) {
  return {call.args.at(call.args.size() - 2).get<double>(), call.text(call.args.size() - 1)};
}

Task<Json> run_runners_step(Host& host, Json step, Limit limit) {
  host.tracer.mark_step();
  Task<Json> task = run_step(host, Step::of(step, host.pack), std::move(limit), false);
  Json answer = co_await std::move(task);
  if (!host.config.is_recorded) answer = nullptr;
  cut_to_limits(answer);
  co_return answer;
}

Task<Json> run_runners_function(Host& host, internal::FunctionCall call, Limit limit) {
  const Progress progress{"fn " + call.name, "it to finish", nullptr};
  host.tracer.mark_step(true);
  host.test.begin_step(host.timeline.log().size());
  Task<Json> task = run_limited(host, host.runtimes.run_test(call), std::move(limit), progress);
  co_return co_await std::move(task);
}

Task<Json> list_tests(Host& host, std::string addon, std::string file) {
  const Progress progress{"the file", "it to run to its end", nullptr};
  Task<Json> task = run_limited(host, host.runtimes.list_tests(addon, file),
                                Limit::of_step(default_step_timeout_s * 1000), progress);
  co_return co_await std::move(task);
}

Task<Json> begin_test(Host& host, internal::Watching watching) {
  hooks::skip_all_drawing(!watching.looks && !watching.measures_frames);
  host.test.begin(host.timeline.log().size());
  host.test.measures_frames = watching.measures_frames;
  host.test.trace = std::move(watching.trace);
  host.clock = {host.timeline.frame(), hooks::virtual_clock_ns()};
  return ready(nullptr);
}

// It ends only with the game.
Task<Json> quit_game(Host& host) {
  host.tracer.mark_shutdown();
  host.actions.cancel_all();
  host.controls.release_all();
  host.test.measures_frames = false;
  if (host.foreign) {
    Task<> ending = host.foreign->end_test();
    co_await std::move(ending);
  }
  if (const std::string own = std::string(adapter_prefix) + "quit"; host.commands.find(own) != nullptr) {
    Task<Json> asking = host.commands.run(own, {});
    co_await std::move(asking);
  } else {
    hooks::ask_to_quit();
  }
  while (true) co_await next_frame;
}

Task<Json> end_test(Host& host, bool lets_work_finish) {
  if (!lets_work_finish || host.test.trace.is_kept) host.tracer.mark_end();
  host.actions.cancel_all();
  host.controls.release_all();
  host.test.measures_frames = false;
  if (host.foreign) {
    Task<> ending = host.foreign->end_test();
    co_await std::move(ending);
  } else {
    host.commands.run_now("spy", {{"off"}, nullptr});
  }
  const std::string finish = std::string(adapter_prefix) + "finish";
  if (lets_work_finish && host.commands.find(finish) != nullptr) {
    Task<Json> work = host.commands.run(finish, {});
    co_await std::move(work);
  }
  // An error in the test's last frame is still the test's. The threads that take turns get none meanwhile, or
  // they could make a new one that nobody sees.
  const std::int64_t frames =
      host.timeline.frame() > host.clock.first_frame ? host.pack.timing.frames_to_give_up : 0;
  for (std::int64_t left = frames; left > 0; --left) {
    if (left == 1) hooks::withhold_turns();
    co_await next_frame;
  }
  if (const std::string name =
          lets_work_finish && host.timeline.frame() > host.clock.first_frame ? hooks::thread_on_real_time() : "";
      !name.empty()) {
    throw invalid_request(
        "the game's thread {0} keeps its own time, on the real clock, so its work was not done for the {1:.0f} ms "
        "of this "
        "test: the pack lacks \"turns\": {{\"threads\": [\"{0}\"], \"on_time\": [\"{0}\"]}}, or {{\"free\": "
        "[\"{0}\"]}} if it has no "
        "part in the game's logic",
        name, host.test_ms());
  }
  host.test.trace = {};
  co_return host.test.lines.used().met;
}

Task<Json> await_still_picture(Host& host, double for_ms) {
  constexpr std::int64_t frames_between_looks = 10;
  LiveScene scene(host);
  Picture last;
  for (double since_ms = host.test_ms(); host.test_ms() - since_ms < for_ms;) {
    Task<Picture> looking = scene.look();
    Picture picture = co_await std::move(looking);
    // A screen of one colour is what most games show while they load.
    const bool is_blank =
        std::ranges::equal(picture.rgb | std::views::drop(Picture::channels),
                           picture.rgb | std::views::take(picture.rgb.size() - Picture::channels));
    if (picture.rgb != last.rgb || is_blank) since_ms = host.test_ms();
    last = std::move(picture);
    co_await wait_frames(frames_between_looks);
  }
  co_return nullptr;
}

Task<Json> await_ready_point(Host& host) {
  const Json& point = host.pack.timing.ready;
  const double limit_s = host.pack.timing.ready_timeout_s;
  Limit limit{limit_s * 1000, fmt::format("the pack's ready point may take {:g} s of game time", limit_s)};
  if (point.value("still", Json()) != "picture")
    return run_step(host, Step::of({{"wait", point}}, host.pack), std::move(limit), false);
  return run_limited(host, await_still_picture(host, point.value("for_ms", 1000.0)), std::move(limit),
                     {"ready", "a still picture", nullptr});
}

Task<Json> prepare_copies(Host& host) {
  if (hooks::has_thread_of_mod()) return ready("a mod has a thread of its own, which a copy would lack");
  if (!host.why_no_copies.is_null()) return ready(host.why_no_copies);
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
  if (is_for_tests) host.runtimes.require_all_running();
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
  if (!host.pack.timing.ready.is_null() && settings["kind"] != "none") {
    Task<Json> waiting = await_ready_point(host);
    co_await std::move(waiting);
  }
  if (is_for_tests) host.runtimes.require_all_running();
  if (const Names& script = host.config.preloaded; !script.empty()) {
    Task<Json> running = host.runtimes.preload(script.at(0), script.at(1));
    co_await std::move(running);
  }
  // Whatever the isolation, so that the game has been through the same.
  if (const std::string own = std::string(adapter_prefix) + "why_no_copies"; host.commands.find(own) != nullptr)
    host.why_no_copies = host.commands.run_now(own, {});
  host.runtimes.settle();
  host.test.ready = {host.test.events.size(), host.timeline.log().size()};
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
  add_reported(internal::function, [&](const Call& call) {
    return run_runners_function(host, call.args.at(0).get<internal::FunctionCall>(), limit_in(call));
  });
  add_reported(internal::list, [&](const Call& call) { return list_tests(host, call.text(0), call.text(1)); });
  add_reported(internal::quit, [&](const Call& call) {
    return run_limited(host, quit_game(host), limit_in(call), {"restart", "the game to quit", "it still running"});
  });
  add(internal::resume, [&](const Call&) {
    take_over(host);
    return ready(nullptr);
  });
  add_reported(internal::ask, [&](const Call& call) {
    const std::string command = call.text(0);
    return host.commands.run(command, {{call.args.begin() + 1, call.args.end()}, nullptr});
  });
  add_reported(internal::end, [&](const Call& call) { return end_test(host, call.args.at(0) == true); });
  add(internal::begin,
      [&](const Call& call) { return begin_test(host, call.args.at(0).get<internal::Watching>()); });
  add(internal::stray, [](const Call&) { return ready(hooks::thread_on_real_time()); });
  add(internal::costs, [&](const Call&) { return ready(host.test.frame_costs_ms); });
  add(internal::prepare_copies, [&](const Call&) { return prepare_copies(host); });
  add(internal::wake, [&](const Call&) { return ready(host.snapshot.take_over_files()); });
  add(internal::reap, [&](const Call& call) { return reap(host, call); });
}

}  // namespace modproof::host
