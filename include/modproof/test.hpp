// Tests written as coroutines that run inside the game. A suite names them with `fn`.
#pragma once

#include <modproof/mod.hpp>
#include <source_location>
#include <string>

extern "C" {
// A library exports this only if it uses input or captures. The runner then starts its tests with graphics.
MODPROOF_EXPORT inline void modproof_uses_graphics() {}
}

namespace modproof::test {

using Task = modproof::Task<void>;
using Step = modproof::Task<Value>;

// What returns a Step must be awaited. A step that fails throws, which ends the test with its reason.
// A `timeout_s` is game time; without one, the default of a step in a test file holds.
class Context {
 public:
  explicit Context(Mod& mod) : mod_(mod) {}

  // Any step, as a test file has it: `t.step(Value::object("tile", "options"))`.
  Step step(Value step, const Value& timeout_s = {}) {
    if (!timeout_s.is_null()) step.set("timeout_s", timeout_s);
    ++unstarted_steps_;
    return run(std::move(step));
  }

  Step at(const std::string& screen, const Value& timeout_s = {}) {
    return wait(Value::object("screen", screen), timeout_s);
  }
  Step route(const std::string& name) { return step(Value::object("route", name)); }

  // Takes an event's name, or the operand of a `wait` step.
  Step wait(const Value& what, const Value& timeout_s = {}) {
    return step(Value::object("wait", operand("event", what)), timeout_s);
  }
  Step log(const std::string& regex, const Value& timeout_s = {}) {
    return wait(Value::object("log", regex), timeout_s);
  }
  Step frames(int count = 1) { return wait(Value::object("frames", count)); }
  Step ms(double duration) { return wait(Value::object("ms", duration)); }

  // Take a button's or key's name, or the operand of the step.
  Step pad(const Value& what) { return with_graphics("pad", operand("press", what)); }
  Step key(const Value& what) { return with_graphics("key", operand("press", what)); }
  Step mouse(const Value& what) { return with_graphics("mouse", operand("press", what)); }
  Step capture(const std::string& name) { return with_graphics("capture", name); }

  template <class... Args>
  Step command(const std::string& name, const Args&... args) {
    return step(Value::object("command", name, "args", Value::list(args...)));
  }

  // Unless it holds, the test goes on but fails, with this file and line.
  bool expect(bool holds, const std::string& message = "the condition holds",
              std::source_location where = std::source_location::current()) {
    if (!holds) {
      const std::string file = std::filesystem::path(where.file_name()).filename().string();
      mod_.command("test.fail", file + ":" + std::to_string(where.line()), message);
    }
    return holds;
  }

  template <class T = Value>
  T read(const std::string& path) const {
    return mod_.read<T>(path);
  }
  void set(const std::string& path, const Value& value) const { mod_.set(path, value); }

  Mod& mod() { return mod_; }

  // Runs a test's body. MODPROOF_TEST calls it.
  static Step run_test(Task (*body)(Context&), Mod& mod) {
    Context context(mod);
    co_await body(context);
    if (context.unstarted_steps_ > 0) throw invalid("a step of this test never ran: put co_await before it");
    co_return Value();
  }

 private:
  Step run(Value step) {
    --unstarted_steps_;
    co_return co_await mod_.run("step", Value::list(step));
  }
  static Value operand(const char* key, const Value& what) {
    return what.is_text() ? Value::object(key, what) : what;
  }
  Step with_graphics(const char* verb, const Value& what) {
    void (*volatile marker)() = modproof_uses_graphics;  // volatile, so that the optimiser keeps the symbol
    marker();
    return step(Value::object(verb, what));
  }

  Mod& mod_;
  int unstarted_steps_ = 0;
};

namespace detail {

inline modproof_status serve(Task (*body)(Context&), void* state, modproof_call* call) {
  Mod& mod = static_cast<modproof::detail::Loaded<Context>*>(state)->mod;
  return modproof::detail::serve_task(call, [&](const Value&) { return Context::run_test(body, mod); });
}

}  // namespace detail
}  // namespace modproof::test

// MODPROOF_TEST(name)(modproof::test::Context& t) -> modproof::test::Task { ... }
#define MODPROOF_TEST(name)                                                                           \
  static auto modproof_body_##name(modproof::test::Context&)->modproof::test::Task;                   \
  extern "C" MODPROOF_EXPORT modproof_status modproof_test_##name(void* state, modproof_call* call) { \
    return modproof::test::detail::serve(modproof_body_##name, state, call);                          \
  }                                                                                                   \
  static auto modproof_body_##name

// Once in each test library.
#define MODPROOF_TESTS() MODPROOF_MOD(modproof::test::Context, "tests", "", "*")
