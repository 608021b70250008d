#include "host/pump.hpp"

#include <algorithm>
#include <thread>

#include "host/commands/built_in.hpp"
#include "host/handover.hpp"
#include "host/hooks/clock.hpp"
#include "host/hooks/graphics.hpp"
#include "host/hooks/input.hpp"
#include "host/hooks/threads.hpp"
#include "os/code/fault.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof::host {
namespace {

// For a launch, which may have no endpoint to hear of it by.
Task<Json> enter_and_log(Host& host) {
  Task<Json> task = enter_environment(host, host.config.env);
  while (!task.poll()) co_await next_frame;
  try {
    task.take();
    host.timeline.write("modproof", internal::ready_line);
  } catch (const std::exception& error) {
    host.timeline.write("modproof", fmt::format("{}{}", internal::not_ready_line, error.what()));
  }
  co_return nullptr;
}

template <class Body>
std::string reply_line(const Request& request, const Body& body) {
  try {
    Json result = body();
    if (is_internal(request)) return internal_success_line(request.id, result);
    cut_to_limits(result);
    return success_line(request.id, result);
  } catch (const std::exception& error) {
    return failure_line(request.id, error.what());
  } catch (...) {
    return failure_line(request.id, request.command + ": the game threw an exception");
  }
}

}  // namespace

Pump::Pump(Host& host) : host_(host) {
  if (!host_.is_on) return;
  for (const char* command : {"ping", "status", "mods", "list-commands"}) {
    answers_while_loading_[command] = host_.commands.run_now(command, {});
  }
  open_endpoint();
  os::replace_file(host_.config.announcement, os::endpoint_name(host_.config.runtime, os::process_id()));
}

void Pump::open_endpoint() {
  inbox_ = std::make_unique<Inbox>(os::endpoint_name(host_.config.runtime, os::process_id()),
                                   [this](const Request& request) { return answer_off_thread(request); });
}

std::optional<std::string> Pump::answer_off_thread(const Request& request) const {
  if (request.command == internal::pulse) return success_line(request.id, host_.timeline.frame());
  if (request.command == internal::where) {
    return success_line(request.id, host_.runtimes.stack_of_hang(os::places_of_game_thread));
  }
  if (!loading_ || is_internal(request) || request.command == "wait-frames") return std::nullopt;
  return reply_line(request, [&]() -> Json {
    if (const auto found = answers_while_loading_.find(request.command); found != answers_while_loading_.end()) {
      return found->second;
    }
    if (request.command == "log") return tail_of_log(host_, {request.args, nullptr});
    throw Error("{}: the game is still loading its assets", request.command);
  });
}

void Pump::start_mods() {
  // Requests queue from here on: whoever reads that the mods are loaded may send at once.
  loading_ = false;
  host_.runtimes.load_mods();
  host_.mods_started = true;
  if (!host_.config.lockstep && !host_.config.env.is_null())
    jobs_.push_back({std::nullopt, enter_and_log(host_), true});
}

void Pump::on_frame() {
  // What it waits for on its way out is no time in which a step could be done.
  if (host_.is_quitting) return;
  frame_ns_ = hooks::virtual_clock_ns() - std::exchange(clock_ns_, hooks::virtual_clock_ns());
  constexpr std::int64_t frames_between_looks = 60;
  if (host_.timeline.frame() % frames_between_looks == 0)
    host_.own_logs.look_in(host_.config.folder_of_logs, false);
  host_.own_logs.follow(host_.timeline.log());
  // A loading screen may come before the game has any script.
  const bool is_first = !host_.mods_started;
  if (is_first) host_.runtimes.look_for_game();
  if (is_first && host_.foreign) host_.foreign->await_mods();
  if (is_first && !host_.runtimes.are_attached() && host_.runtimes.faults().empty()) return hooks::deliver_input();
  const std::int64_t entered_ns = os::real_nanoseconds();
  waited_ns_ = 0;
  if (is_first) {
    host_.timeline.begin_at(clock_ns_);
    start_mods();
  } else {
    host_.timeline.move_to(clock_ns_);
    host_.timeline.count_frame();
    host_.tracer.end_frame();
    host_.game_ns += entered_ns - frame_began_ns_;
    host_.runtimes.run_frame();
    host_.actions.run_frame();
    if (host_.test.measures_frames) {
      host_.test.frame_costs_ms.push_back(static_cast<double>(os::real_nanoseconds() - frame_began_ns_) / 1e6);
    }
    for (const auto& callback : host_.after_each_frame) callback();
  }
  jobs_.remove_if([&](Job& job) { return advance(job); });
  serve_requests();

  host_.tracer.prepare_frame();
  // A game that draws only what has changed needs a reason.
  if (host_.draw_next_frame && host_.pack.timing.frame_on.input) hooks::expose_window();
  host_.draws_this_frame = std::exchange(host_.draw_next_frame, false) || host_.test.measures_frames;
  hooks::prepare_frame(host_.draws_this_frame, std::exchange(host_.keep_next_frame, false));
  hooks::deliver_input();
  frame_began_ns_ = os::real_nanoseconds();
  if (!is_first) host_.host_ns += frame_began_ns_ - entered_ns - waited_ns_;
}

std::optional<Inbox::Entry> Pump::wait_for_request(std::optional<std::int64_t> until_ns) {
  const std::int64_t before = os::real_nanoseconds();
  std::optional<Inbox::Entry> entry;
  if (inbox_) {
    entry = inbox_->take(until_ns);
  } else {
    const hooks::RealTime real_time;
    std::this_thread::sleep_for(std::chrono::nanoseconds(until_ns.value_or(0) - before));
  }
  waited_ns_ += os::real_nanoseconds() - before;
  return entry;
}

void Pump::serve_requests() {
  const internal::HostConfig& config = host_.config;
  // Only those that are here already, so that a flood of requests cannot stop the game.
  for (std::size_t left = inbox_ ? inbox_->waiting() : 0; left > 0 && !config.lockstep; --left) {
    if (auto entry = wait_for_request(0)) accept(std::move(*entry));
  }
  const auto holds_time = [&] { return config.lockstep || host_.is_paused; };
  const auto serve_until_frame_is_needed = [&] {
    while (holds_time() && (jobs_.empty() || (config.lockstep && inbox_->waiting() > 0))) {
      if (auto entry = wait_for_request(jobs_.empty() ? std::nullopt : std::optional(0))) accept(std::move(*entry));
    }
  };
  serve_until_frame_is_needed();

  const auto keeps_pace = [&] {
    return config.realtime || (config.virtual_clock && !holds_time() && !host_.actions.is_busy() &&
                               std::ranges::none_of(jobs_, &Job::hurries));
  };
  while (keeps_pace() && os::real_nanoseconds() < next_frame_due_ns_) {
    if (auto entry = wait_for_request(next_frame_due_ns_)) accept(std::move(*entry));
    serve_until_frame_is_needed();
  }
  if (keeps_pace()) {
    next_frame_due_ns_ = std::max(next_frame_due_ns_, os::real_nanoseconds() - frame_ns_) + frame_ns_;
  }
}

void Pump::accept(Inbox::Entry entry) {
  Request& request = entry.request;
  if (!request.error.empty()) {
    inbox_->reply(entry, failure_line(request.id, request.error));
  } else if (request.command == internal::fork && host_.config.lockstep) {
    fork_copy(entry);
  } else {
    const Command* command = host_.commands.find(request.command);
    Task<Json> task = host_.commands.run(request.command, {std::move(request.args), std::move(request.as)});
    Job job{std::move(entry), std::move(task), command != nullptr && command->hurries};
    if (!advance(job)) jobs_.push_back(std::move(job));
  }
}

// True once the job is over: answered, or given up because its client is gone.
bool Pump::advance(Job& job) {
  const bool is_done = job.task.poll();
  if (!job.asked_by) return is_done;
  const Request& request = job.asked_by->request;
  if (is_done) {
    inbox_->reply(*job.asked_by, reply_line(request, [&] { return job.task.take(); }));
    return true;
  }
  if (is_internal(request)) return false;
  if (!inbox_->server().is_connected(job.asked_by->client)) return true;
  if (static_cast<double>(os::real_nanoseconds() - job.asked_by->received_ns) < request.timeout_s * 1e9) {
    return false;
  }
  const std::string reason =
      fmt::format("timed out: {} was not done in {} s, and is given up", request.command, request.timeout_s);
  inbox_->reply(*job.asked_by, failure_line(request.id, reason));
  return true;
}

void Pump::fork_copy(const Inbox::Entry& entry) {
  int copy = -1;
  const std::string line = reply_line(entry.request, [&] {
    std::unique_lock frozen = inbox_->server().freeze();
    return copy = host_.snapshot.fork_copy([&] {
      hooks::note_fork();
      frozen.unlock();
      inbox_.release()->server().close_inherited();
      open_endpoint();
      hand_over_at_exit(host_);
    });
  });
  if (copy != 0) inbox_->reply(entry, line);
}

}  // namespace modproof::host
