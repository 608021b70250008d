#pragma once

#include <cmath>
#include <modproof/task.hpp>

#include "pack/pack.hpp"
#include "protocol/point.hpp"
#include "protocol/value_path.hpp"
#include "steps/evidence.hpp"

namespace modproof {

// A button, an axis or a key, by the name that a test has for it.
struct Input {
  enum class Device : std::uint8_t { button, axis, key };
  Device device;
  std::string name;
  double value = 1;
};

// The game as a step acts on it: from within, in our host; from outside, where the runner asks it again and again;
// or once it has quit. `co_await next_frame` lets it go on for a moment. What it cannot do throws CommandError.
class Scene : public Evidence {
 public:
  virtual const Pack& pack() const = 0;
  virtual TestRecord& record() = 0;
  virtual const LogFile& log() const = 0;
  // Game time since the test began.
  virtual double now_ms() = 0;
  virtual std::int64_t frame() { throw refusal("counting frames"); }

  // Those of the record, brought up to date. Throws unless `wanted` can come.
  virtual const std::vector<TestRecord::Event>& events(const std::string& wanted) = 0;
  // Await it before a `read` or a `lookup` of these. Answers whether that has taken frames, as another's host does.
  virtual Task<bool> fetch(const Names& /*paths*/) { co_return false; }
  // Answers the value read back.
  virtual Task<Json> write(const ValuePath& /*path*/, const Json& /*value*/) { throw refusal("set"); }
  // For an action, the answer is its outcome.
  virtual Task<Json> command(const std::string& name, const std::vector<Json>& /*args*/) { throw refusal(name); }
  virtual Task<Json> pack_step(const StepKind& kind, const Json& /*operand*/, const Json& /*keys*/) {
    throw refusal(kind.name);
  }

  // Throws if the game's build lacks one of the pack's rows.
  virtual void require_rows(const std::string& user, const Names& /*rows*/) { throw refusal(user); }
  virtual void require_graphics(const std::string& verb) { throw refusal(verb); }
  virtual std::string screen() { throw refusal("a screen"); }
  virtual double ms_on_screen() { throw refusal("a screen"); }
  // Answers the picture's file.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine outlives what its caller passed
  virtual Task<std::string> capture(std::string /*name*/) { throw refusal("capture"); }

  // Throws for a name that the device does not have.
  virtual void require_input(const Input& /*input*/) { throw refusal("input"); }
  virtual void hold(const Input& /*input*/) { throw refusal("input"); }
  virtual void release(const Input& /*input*/) {}
  virtual void release_all() {}
  virtual Task<> plug_in_pad() { throw refusal("input"); }
  virtual Point window_size() { throw refusal("input"); }
  virtual Point pointer() { throw refusal("input"); }
  virtual void move_mouse(Point /*by*/) { throw refusal("input"); }
  // One notch, along one of its two ways.
  virtual void turn_wheel(Point /*notches*/) { throw refusal("input"); }

  // Whether anybody looks at what a step answers. The runner has no use for a series twice.
  virtual bool wants_answers() const { return false; }

  // To the microsecond, as a report has it.
  double rounded_ms() { return std::round(now_ms() * 1000) / 1000; }
  // The sum of some frames' lengths is seldom exact.
  bool has_reached(double ms) { return now_ms() >= ms - 1e-5; }

  bool has_screen_lasted(double ms) { return ms_on_screen() >= ms - 1e-5; }

  Task<Json> read_anew(std::string path) {
    const Names paths{path};
    Task<bool> fetching = fetch(paths);
    co_await std::move(fetching);
    co_return read(path);
  }

  Task<> pass(double ms) {
    for (const double end_ms = now_ms() + ms; !has_reached(end_ms);) co_await next_frame;
  }

 protected:
  virtual CommandError refusal(const std::string& what) const {
    return invalid_request("unavailable: {}: needs modproof's own host", what);
  }
};

}  // namespace modproof
