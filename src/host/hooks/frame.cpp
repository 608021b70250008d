#include "host/hooks/frame.hpp"

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include "host/hooks/clock.hpp"
#include "host/hooks/per_thread.hpp"
#include "host/hooks/threads.hpp"

namespace modproof::host::hooks {
namespace {

// A frame's first sleeps pace it. More of them may be a wait for a free thread, which needs real time, and whose
// length differs from run to run: those do not move the clock, unless they go on for very long.
constexpr int pacing_sleeps = 2;
constexpr std::int64_t longest_sleep_on_a_still_clock = 10'000'000'000;
// A game may read its events several times for one picture. After this many frames in which it has not let time
// pass, it never will.
constexpr int frames_on_a_still_clock = 600;
constexpr int locks_of_a_poller = 20'000;

constinit FrameHook hook;
std::uintptr_t call_site = 0;
MODPROOF_PER_THREAD bool on_game_thread = false;
bool is_between_frames = false;
constinit InputWait current_wait;

// Of the frame in hand.
std::int64_t begun_ns = 0;
int sleeps = 0;
int locks = 0;
const void* last_lock = nullptr;
std::int64_t really_slept_ns = 0;
bool has_kept_time = false;
bool are_turns_withheld = false;

// Frames in a row that have waited for a thread in vain. It stays at its limit.
constexpr int most_in_a_row = 60;
int in_vain = 0;

int frames_without_time = frames_on_a_still_clock - 8;  // as it has not shown yet that it can
int frames_without_picture = 0;
std::int64_t last_round_ns = 0;
// Steps are counted from the last one that was late, so that their fractions add up.
std::int64_t first_step_ns = 0;
std::int64_t steps = 0;

std::int64_t steps_to_ns(double count) { return std::llround(count * hook.step_ns); }
bool has_lasted(std::int64_t since_ns, double count) { return virtual_clock_ns() - since_ns >= steps_to_ns(count); }

bool let_run(Workers which) {
  if (are_turns_withheld) return false;
  if (which == Workers::all) last_round_ns = virtual_clock_ns();
  return give_turns(which);
}

void let_those_run_that_are_due() {
  const auto round = static_cast<double>(hook.steps_per_round);
  let_run(round == 1 || has_lasted(last_round_ns, round - 0.5) ? Workers::all : Workers::on_time);
}

// Stops wherever a worker that is on time wants to go on, and early if `is_over` holds then.
void pass_time_until(std::int64_t end_ns, const std::function<bool()>& is_over = nullptr) {
  while (!are_turns_withheld) {
    let_run(Workers::on_time);
    if (is_over && is_over()) return;
    const std::int64_t next_ns = next_deadline(Workers::on_time);
    if (next_ns >= end_ns) break;
    move_clock_to(next_ns);
  }
  move_clock_to(end_ns);
}

void finish_step() {
  const std::int64_t due_ns = first_step_ns + steps_to_ns(static_cast<double>(++steps));
  if (due_ns >= virtual_clock_ns()) return pass_time_until(due_ns);
  first_step_ns = virtual_clock_ns();
  steps = 0;
}

// What the host itself makes the game do between two frames is no frame.
bool can_end_frame() { return on_game_thread && !is_between_frames; }

void wait_a_moment() { std::this_thread::sleep_for(std::chrono::microseconds(50)); }

// A game that loads on a thread shows frames meanwhile, whose number would tell only how fast the machine is. That
// thread may need a frame to go on, or never rest at all.
void let_loaders_finish() {
  constexpr std::int64_t longest_wait_ns = 500'000'000;
  if (!hook.waits_for_loaders || in_vain == most_in_a_row || !has_virtual_time()) return;
  const RealTime real_time;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::nanoseconds(longest_wait_ns);
  while (are_free_threads_at_work() && std::chrono::steady_clock::now() < deadline) wait_a_moment();
  in_vain = std::chrono::steady_clock::now() < deadline ? 0 : in_vain + 1;
}

void end_frame(bool takes_a_step) {
  is_between_frames = true;
  let_loaders_finish();
  if (takes_a_step) finish_step();
  let_those_run_that_are_due();
  are_turns_withheld = false;
  hook.on_frame();
  is_between_frames = false;
  begun_ns = virtual_clock_ns();
  sleeps = locks = 0;
  really_slept_ns = 0;
  has_kept_time = false;
  forget_clock_reads();
}

// A game that shows pictures may go a long time without one.
void end_frame_if_overdue() {
  if (!hook.on.picture || !can_end_frame() || !has_lasted(begun_ns, frames_without_picture > 0 ? 1 : 4)) return;
  ++frames_without_picture;
  end_frame(false);
}

// A step at a time, so that the host and the workers have their share of a long one.
void sleep_until(std::int64_t end_ns, const std::function<bool()>& is_over = nullptr) {
  has_kept_time = true;
  forget_clock_reads();
  do {
    const bool is_long = end_ns - virtual_clock_ns() >= steps_to_ns(2);
    pass_time_until(is_long ? virtual_clock_ns() + steps_to_ns(1) : end_ns, is_over);
    // Some games sleep for a little less than a step, and watch the clock for the rest.
    if (hook.on.sleep && can_end_frame() && has_lasted(begun_ns, 0.9)) {
      end_frame(false);
    } else {
      let_those_run_that_are_due();
      end_frame_if_overdue();
    }
  } while (virtual_clock_ns() < end_ns && !(is_over && is_over()));
}

// Where a row or a wait for input ends the frames, each has a fixed price, and no sleep adds to it.
bool do_sleeps_take_time() { return hook.on.picture || hook.on.sleep || hook.on.adapter; }

}  // namespace

void hook_frames(const FrameHook& chosen) {
  hook = chosen;
  on_game_thread = true;
  begun_ns = last_round_ns = first_step_ns = virtual_clock_ns();
}

bool is_game_thread() { return on_game_thread; }

bool has_restless_thread() { return in_vain == most_in_a_row; }

void withhold_turns() { are_turns_withheld = true; }

void notice_clock_reader(const void* return_address) {
  const auto caller = reinterpret_cast<std::uintptr_t>(return_address);
  if (caller - hook.function >= hook.size) return;
  if (call_site == 0) call_site = caller;
  if (caller == call_site && can_end_frame()) end_frame(true);
}

bool notice_watched_clock() {
  if (hook.function != 0) return false;
  if (!on_game_thread) return true;
  has_kept_time = true;
  end_frame_if_overdue();
  return true;
}

// Between frames, a command is at work, which no worker should disturb without need. Where the adapter makes the
// frames, the game's logic is on this thread, and they cannot.
void notice_lock(const void* mutex) {
  const bool is_delicate = is_between_frames && !hook.on.adapter;
  if (std::exchange(last_lock, mutex) != mutex && is_delicate) locks = 0;
  if (++locks < locks_of_a_poller || !has_virtual_time()) return;
  locks = 0;
  if (!let_run(Workers::all) && !is_delicate && do_sleeps_take_time())
    pass_time_until(virtual_clock_ns() + 1'000'000);
}

bool must_really_sleep(std::int64_t nanoseconds) {
  if (!on_game_thread || (is_between_frames && !has_virtual_time())) return true;
  const bool may_be_a_wait = ++sleeps > pacing_sleeps && has_virtual_time();
  // A loop of sleeps of no length ends only because a real one takes this long at least.
  constexpr std::int64_t timer_slack_ns = 50'000;
  if (may_be_a_wait) nanoseconds = std::max(nanoseconds, timer_slack_ns);
  if (!do_sleeps_take_time()) {
    if (has_virtual_time() && (let_run(Workers::all) || !may_be_a_wait)) return false;
    if ((really_slept_ns += nanoseconds) > longest_sleep_on_a_still_clock)
      move_clock_to(virtual_clock_ns() + nanoseconds);
    return true;
  }
  if (may_be_a_wait && nanoseconds < steps_to_ns(0.9) && really_slept_ns < longest_sleep_on_a_still_clock &&
      are_free_threads_at_work()) {
    really_slept_ns += nanoseconds;
    return true;
  }
  sleep_until(virtual_clock_ns() + nanoseconds);
  constexpr int patience_frames = 30;
  return !has_virtual_time() || frames_without_picture >= patience_frames;
}

bool wait_on_game_thread(const std::function<bool()>& is_over, std::int64_t deadline_ns) {
  const auto real_end =
      std::chrono::nanoseconds(std::min(deadline_ns - virtual_clock_ns(), longest_sleep_on_a_still_clock));
  for (std::chrono::nanoseconds waited{}; !is_over();) {
    if (virtual_clock_ns() >= deadline_ns) return false;
    if (waited < real_end && are_free_threads_at_work()) {
      wait_a_moment();
      waited += std::chrono::microseconds(100);
    } else if (is_over() || give_turns(Workers::all)) {
      continue;
    } else if (deadline_ns != never) {
      sleep_until(deadline_ns, is_over);
    } else if (const std::int64_t next_ns = next_deadline(Workers::all); next_ns != never) {
      // With no frame, as the game may hold a lock, or be taking itself apart.
      move_clock_to(next_ns);
    } else {
      wait_a_moment();
    }
  }
  return true;
}

void notice_picture() {
  if (!can_end_frame()) return;
  frames_without_picture = 0;
  has_kept_time = true;
  if (hook.on.picture) return end_frame(true);
  if (hook.on.adapter) finish_step();
}

bool notice_input_wait(InputWait wait) {
  if (!hook.on.input || !can_end_frame()) return false;
  current_wait = wait;
  end_frame(true);
  current_wait = {};
  return true;
}

InputWait input_wait() { return current_wait; }

void notice_tick() {
  if (hook.on.tick && can_end_frame()) end_frame(true);
}

void notice_adapters_frame() {
  if (!hook.on.adapter || !can_end_frame()) return;
  frames_without_time = has_kept_time ? 0 : std::min(frames_without_time + 1, frames_on_a_still_clock);
  // A game may divide by a frame's length.
  if (virtual_clock_ns() == begun_ns) move_clock_to(begun_ns + 1000);
  end_frame(frames_without_time == frames_on_a_still_clock);
}

}  // namespace modproof::host::hooks
