// A native mod in C++: a class built from a `Mod&`, and one MODPROOF_MOD line.
#pragma once

#include <modproof/abi.h>

#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <modproof/task.hpp>
#include <modproof/value.hpp>
#include <optional>
#include <string>
#include <type_traits>

namespace modproof {
namespace detail {

// Serves one call of a handler whose work is a coroutine, which `start` makes from the arguments.
template <class Start>
modproof_status serve_task(modproof_call* call, const Start& start) noexcept {
  struct Running {
    Value args;  // a coroutine may hold a reference to them
    std::optional<Task<Value>> task;
  };
  std::unique_ptr<Running> running(static_cast<Running*>(std::exchange(call->state, nullptr)));
  if (call->cancelled != 0) return MODPROOF_OK;
  return answer(call->reply, [&] {
    if (!running) {
      running = std::make_unique<Running>();
      running->args = Value(*call->args);
      running->task = start(running->args);
    }
    if (!running->task->poll()) {
      call->state = running.release();
      return MODPROOF_PENDING;
    }
    put(call->reply, running->task->take());
    return MODPROOF_OK;
  });
}

}  // namespace detail

// What the host offers a mod. Use it on the game's thread only.
class Mod {
 public:
  using Getter = std::function<Value(const Value& indices)>;
  using Setter = std::function<void(const Value& indices, const Value& value)>;

  explicit Mod(const modproof_host* host) : host_(host) {}
  Mod(const Mod&) = delete;
  Mod& operator=(const Mod&) = delete;

  bool test_host_on() const { return host_->test_host_on != 0; }
  void log(const std::string& text) const { host_->log(host_, text.c_str()); }

  // The addon's options, with the test's settings over their defaults.
  Value settings() const {
    Receiver result;
    host_->settings(host_, result.sink());
    return result.take(MODPROOF_OK);
  }

  // A folder for the addon's own files. It is part of a fixture.
  std::filesystem::path storage() const { return reinterpret_cast<const char8_t*>(host_->storage); }

  // Called after every frame. An exception from it faults the mod.
  void on_frame(std::function<void()> callback) {
    host_->on_frame(host_, dispatch, keep([callback = std::move(callback)](modproof_call* call) {
                      return answer(call->reply, [&] {
                        callback();
                        return MODPROOF_OK;
                      });
                    }));
  }

  // `handler` takes the list of arguments. It returns a Value, or a Task<Value> if it needs frames.
  template <class Function>
  void add_command(const std::string& name, const std::string& help, Function handler) {
    Receiver error;
    error.take(
        host_->add_command(host_, name.c_str(), help.c_str(), dispatch, wrap(std::move(handler)), error.sink()));
  }

  // As a command, but it answers {seq} at once, and `<prefix>.result` tells the outcome that `handler` returns.
  // The prefix is the name up to its last dot, and only one action with it runs at a time.
  template <class Function>
  void add_action(const std::string& name, const std::string& help, Function handler) {
    Receiver error;
    error.take(
        host_->add_action(host_, name.c_str(), help.c_str(), dispatch, wrap(std::move(handler)), error.sink()));
  }

  // In `pattern`, `[]` takes any index and `[a|b]` one of those named: `car[].tyres[fl|fr].temperature`.
  void add_value(const std::string& pattern, const std::string& help, Getter get, Setter set = nullptr) {
    const modproof_handler set_handler = set ? dispatch : nullptr;
    void* set_context = wrap([set = std::move(set)](const Value& args) {
      set(std::vector(args.items().begin(), args.items().end() - 1), args.items().back());
      return Value();
    });
    Receiver error;
    error.take(host_->add_value(host_, pattern.c_str(), help.c_str(), dispatch, wrap(std::move(get)), set_handler,
                                set_context, error.sink()));
  }

  void add_event(const std::string& name, const std::string& help) {
    Receiver error;
    error.take(host_->add_event(host_, name.c_str(), help.c_str(), error.sink()));
  }

  void emit(const std::string& event, const std::string& detail = {}) const {
    Receiver error;
    error.take(host_->emit(host_, event.c_str(), detail.c_str(), error.sink()));
  }

  template <class T = Value>
  T read(const std::string& path) const {
    return command("read", path).as<T>();
  }
  void set(const std::string& path, const Value& value) const { command("set", path, value); }

  // A host command that answers at once.
  template <class... Args>
  Value command(const std::string& name, const Args&... args) const {
    return at_once(name, Value::list(args...), Value());
  }

  // A function that the pack declares, called as the instance with this id.
  template <class... Args>
  Value call_as(const Value& instance, const std::string& script, const Args&... args) const {
    return at_once("call", Value::list(script, args...), instance);
  }

  // Any host command, however many frames it takes.
  Task<Value> run(std::string name, Value args, Value as = {}) const {
    Ticket ticket(host_);
    Receiver result;
    modproof_status status =
        host_->invoke(host_, name.c_str(), View(args).get(), View(as).get(), result.sink(), &ticket.number);
    while (status == MODPROOF_PENDING) {
      co_await next_frame;
      status = host_->poll(host_, ticket.number, result.sink());
    }
    co_return result.take(status);
  }

  // A row of the pack: an address or an offset. Throws if the installed build lacks it.
  std::uintptr_t row(const std::string& name) const {
    std::uintptr_t value = 0;
    Receiver error;
    error.take(host_->row(host_, name.c_str(), &value, error.sink()));
    return value;
  }
  bool has_row(const std::string& name) const {
    std::uintptr_t value = 0;
    Receiver error;
    return host_->row(host_, name.c_str(), &value, error.sink()) == MODPROOF_OK;
  }

 private:
  using Handler = std::function<modproof_status(modproof_call*)>;

  struct Ticket {
    explicit Ticket(const modproof_host* issuer) : host(issuer) {}
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() { host->cancel(host, number); }
    const modproof_host* host;
    std::uint64_t number = 0;
  };

  static modproof_status dispatch(void* handler, modproof_call* call) {
    return (*static_cast<Handler*>(handler))(call);
  }
  void* keep(Handler handler) { return &handlers_.emplace_back(std::move(handler)); }

  template <class Function>
  void* wrap(Function function) {
    return keep([function = std::move(function)](modproof_call* call) mutable {
      if constexpr (std::is_same_v<std::invoke_result_t<Function&, const Value&>, Task<Value>>) {
        return detail::serve_task(call, std::ref(function));
      } else {
        return answer(call->reply, [&] {
          put(call->reply, function(Value(*call->args)));
          return MODPROOF_OK;
        });
      }
    });
  }

  Value at_once(const std::string& name, Value args, Value as) const {
    Task<Value> task = run(name, std::move(args), std::move(as));
    if (!task.poll()) throw invalid(name + " takes frames: co_await Mod::run for it");
    return task.take();
  }

  const modproof_host* host_;
  std::list<Handler> handlers_;
};

namespace detail {

template <class Type>
struct Loaded {
  explicit Loaded(const modproof_host* host) : mod(host), instance(mod) {}
  Mod mod;
  Type instance;
};

template <class Type>
constexpr modproof_mod describe_mod(const char* name, const char* version, const char* game) {
  return {MODPROOF_ABI,
          name,
          version,
          game,
          [](const modproof_host* host, void** state, modproof_sink error) {
            return answer(error, [&] {
              *state = new Loaded<Type>(host);
              return MODPROOF_OK;
            });
          },
          [](void* state) { delete static_cast<Loaded<Type>*>(state); }};
}

}  // namespace detail
}  // namespace modproof

// Makes `Type` the mod of this library. `game` is the id of a pack, or "*".
#define MODPROOF_MOD(Type, name, version, game)                                                        \
  extern "C" MODPROOF_EXPORT const modproof_mod* modproof_mod_entry() {                                \
    static const modproof_mod description = modproof::detail::describe_mod<Type>(name, version, game); \
    return &description;                                                                               \
  }
