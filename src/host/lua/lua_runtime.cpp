#include "host/lua/lua_runtime.hpp"

#include <algorithm>
#include <thread>

#include "host/hooks/clock.hpp"
#include "host/hooks/libraries.hpp"
#include "host/hooks/lua/lua.hpp"
#include "host/host.hpp"
#include "host/native/abi_json.hpp"
#include "os/files/files.hpp"
#include "os/files/path_aliases.hpp"
#include "os/system.hpp"

namespace modproof::host {
namespace {

LuaRuntime* only_runtime = nullptr;
constexpr const char* dispatcher = "modproof.dispatcher";

fs::path own_scripts() { return os::module_path().parent_path() / "lua"; }

// Lua's own `load` may be gone, or fenced in by the game. This one takes the source and a name.
int compile(void* state) {
  const LuaStack stack(state);
  if (stack.push_chunk(stack.read(1).get<std::string>(), display(stack.read(2)))) return 1;
  stack.push(nullptr);
  stack.push_copy(-2);
  return 2;
}

Json steps_of(const ValuePath& path) {
  return {{"text", path.text}, {"shape", path.shape}, {"indices", path.indices}};
}

}  // namespace

LuaRuntime::LuaRuntime(Host& host) : host_(host), line_counts_(host.config) {
  only_runtime = this;
  hooks::watch_lua({[](void* state) { only_runtime->consider(LuaStack(state)); },
                    [](void* state) {
                      if (LuaStack(state).identity() == only_runtime->identity_) only_runtime->detach();
                    }});
  offer_services();
  host.commands.add_task(
      "console <line>: runs a line of Lua, and answers what it returns",
      [this](const Call& call) {
        call.expect(1, SIZE_MAX);
        Names words;
        for (const Json& word : call.args) words.push_back(display(word));
        return run("console", {join(words, " ")});
      },
      true);
}

void LuaRuntime::consider(const LuaStack& stack) {
  if (thread_ || has_given_up_) return;
  if (!std::ranges::all_of(host_.pack.lua->has, [&](const std::string& name) { return stack.has_global(name); }))
    return;
  try {
    attach(stack);
  } catch (const std::exception& error) {
    has_given_up_ = true;
    host_.timeline.write("modproof",
                         fmt::format("{}the Lua runtime failed: {}", internal::not_ready_line, error.what()));
    note_fault("", error.what(), {});
  }
}

void LuaRuntime::attach(const LuaStack& stack) {
  const LuaStack thread = stack.make_thread();
  if (!thread.push_chunk(os::read_file(own_scripts() / "start.lua"), "=modproof:start"))
    throw Error(display(thread.read(-1)));
  thread.push(with_steady_names(own_scripts().string()));
  thread.push_function(serve_lua);
  thread.push_function(compile);
  thread.push_registry();
  thread.push_function(reinterpret_cast<LuaStack::Function>(hooks::library_function("luaopen_debug")));
  if (!thread.call(5, 1)) throw Error(display(thread.read(-1)));
  thread.keep(dispatcher);
  identity_ = stack.identity();
  thread_ = thread;
  games_own_ = stack.main_thread();

  const Pack& pack = host_.pack;
  const Json config{{"game", pack.id},
                    {"folder", pack.folder.string()},
                    {"adapter", text_or_null(pack.lua->adapter)},
                    {"engine", text_or_null(pack.lua->engine)},
                    {"test_host_on", host_.is_on},
                    {"graphics", host_.config.graphics},
                    {"seed", host_.config.seed},
                    {"env", host_.config.env},
                    {"is_restart", host_.config.is_restart},
                    {"virtual_clock", host_.config.virtual_clock},
                    {"addons", host_.config.addons},
                    {"tests", host_.config.tests}};
  ask("configure", {with_steady_names(config)});
  if (const Names& files = host_.config.covered_files; !files.empty()) {
    const Json lines = ask("prepare_coverage", std::vector<Json>(1, with_steady_names(files)));
    line_counts_.begin(stack, lines.get<Names>());
  }
}

void LuaRuntime::write_coverage() {
  if (!thread_) return;
  line_counts_.write_down(*thread_,
                          [this](const std::string& chunk) { return display(ask("path_of_chunk", {chunk})); });
}

Json LuaRuntime::with_steady_names(Json value) const {
  if (value.is_string()) return os::PathAliases{host_.config.steady_names}.in(value.get<std::string>());
  for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
    if (!value.is_object() || item.key() != "settings") *item = with_steady_names(std::move(*item));
  }
  return value;
}

void LuaRuntime::detach() {
  try {
    write_coverage();
  } catch (const std::exception& error) {
    host_.timeline.write("modproof", fmt::format("the last lines that ran are not counted: {}", error.what()));
  }
  host_.services.cancel_all_of(this);
  for (const std::string& owner : std::exchange(owners_, {})) host_.services.forget(owner);
  thread_ = games_own_ = task_thread_ = std::nullopt;
  identity_ = nullptr;
}

int LuaRuntime::serve_lua(void* state) {
  const LuaStack stack(state);
  const std::optional<LuaStack> outer = std::exchange(only_runtime->caller_, stack);
  modproof_status status = MODPROOF_FAILED;
  Json result;
  try {
    Call call;
    for (int index = 2; index <= stack.size(); ++index) call.args.push_back(stack.read(index));
    std::optional<Json> answer = only_runtime->services_.at(display(stack.read(1)))(call);
    status = answer ? MODPROOF_OK : MODPROOF_PENDING;
    if (answer) result = std::move(*answer);
  } catch (const CommandError& error) {
    status = status_of(error.cause);
    result = error.what();
  } catch (const std::exception& error) {
    result = error.what();
  }
  only_runtime->caller_ = outer;
  stack.push(status);
  stack.push(result);
  return 2;
}

std::optional<Json> LuaRuntime::exchange(const std::string& request, const std::vector<Json>& args) {
  if (!thread_) throw CommandError(Cause::absent, "the game has no Lua state now");
  const LuaStack stack = caller_.value_or(*thread_);
  const int before = stack.size();
  stack.push_kept(dispatcher);
  stack.push(request);
  for (const Json& argument : args) stack.push(argument);
  const bool returned = stack.call(static_cast<int>(args.size()) + 1, 2);
  const Json status = returned ? stack.read(-2) : Json(MODPROOF_FAILED);
  Json result = stack.read(-1);
  stack.resize(before);
  if (status == MODPROOF_PENDING) return std::nullopt;
  if (status != MODPROOF_OK) throw CommandError(cause_of(status.get<modproof_status>()), display(result));
  return result;
}

Json LuaRuntime::ask(const std::string& request, const std::vector<Json>& args) {
  return exchange(request, args).value_or(Json());
}

Task<Json> LuaRuntime::run(std::string request, std::vector<Json> args) {
  struct Running {
    LuaRuntime& runtime;
    std::vector<Json> number;
    ~Running() {
      runtime.task_thread_.reset();
      try {
        runtime.ask("end_task", number);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it went with its state
      }
    }
  } const task{*this, std::vector<Json>(1, ++last_task_)};
  args.insert(args.begin(), request);
  args.insert(args.begin(), task.number.front());
  std::optional<Json> result = exchange("start_task", args);
  while (!result) {
    co_await next_frame;
    result = exchange("resume_task", task.number);
  }
  co_return std::move(*result);
}

void LuaRuntime::ask_if_attached(const std::string& request) {
  if (is_attached()) ask(request);
}

void LuaRuntime::run_frame() {
  if (wants_frames_) ask_if_attached("frame");
}

std::optional<Json> LuaRuntime::read(const ValuePath& path) { return ask("read", {steps_of(path)}); }

bool LuaRuntime::write(const ValuePath& path, const Json& value) {
  ask("write", {steps_of(path), value});
  return true;
}

void LuaRuntime::settle() {
  ask_if_attached("settle");
  if (thread_) thread_->fill_holes_of_heap();
}

void LuaRuntime::glance(const Names& paths, internal::TraceMark& mark) {
  if (!thread_ || (paths.empty() && mark.number == 0 && !mark.is_last)) return;
  std::vector<Json> args{!mark.text.empty() && caller_, mark.is_last};
  for (const std::string& text : paths) {
    if (const auto path = ValuePath::parse(text)) args.push_back(steps_of(*path));
  }
  try {
    Json seen = ask("glance", args);
    if (!seen.is_object()) return;
    if (seen["values"].is_object()) mark.values.update(seen["values"]);
    mark.place = seen.value("place", "");
    mark.things = std::move(seen["things"]);
  } catch (const CommandError&) {  // NOLINT(bugprone-empty-catch): a trace changes no verdict
  }
}

std::optional<Task<Json>> LuaRuntime::list_tests(const std::string& addon, const std::string& file) {
  return file.ends_with(".lua") ? std::optional(run("list_tests", {addon, with_steady_names(file)})) : std::nullopt;
}

std::optional<Task<Json>> LuaRuntime::preload(const std::string& addon, const std::string& file) {
  return file.ends_with(".lua") ? std::optional(run("preload", {addon, with_steady_names(file)})) : std::nullopt;
}

Names LuaRuntime::stack_of_hang(const std::function<Names()>& below) {
  constexpr double patience_ms = 300;
  const LuaStack::Hook hook = [](void* state, void* /*details*/) {
    if (only_runtime->has_stack_of_hang_) return;
    const std::optional<LuaStack> outer = std::exchange(only_runtime->caller_, LuaStack(state));
    try {
      only_runtime->hung_at_ = only_runtime->ask("stack").get<Names>();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the native stack is left
    }
    only_runtime->caller_ = outer;
    only_runtime->has_stack_of_hang_ = true;
  };
  for (const std::optional<LuaStack>& thread : {thread_, games_own_, task_thread_}) {
    if (thread) thread->interrupt(hook);
  }
  const hooks::RealTime real_time;
  for (const double end_ms = os::real_ms() + patience_ms; !has_stack_of_hang_ && os::real_ms() < end_ms;)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  Names stack = has_stack_of_hang_ ? hung_at_ : Names();
  const Names places = below();
  for (const std::string& place : stack.empty() ? places : Names()) {
    if (!place.starts_with("generated code+")) continue;
    const std::uint64_t address = std::strtoull(place.c_str() + (place.rfind('+') + 1), nullptr, 16);
    const auto code = machine_code_.upper_bound(address);
    if (code != machine_code_.end() && code->second.first <= address)
      stack.push_back(code->second.second + ": in a loop");
  }
  stack.insert(stack.end(), places.begin(), places.end());
  return stack;
}

Json LuaRuntime::call(const Call& call, bool builtin) {
  std::vector<Json> args{builtin, call.as, call.text(0)};
  args.insert(args.end(), call.args.begin() + 1, call.args.end());
  return ask("call", args);
}

Runtime::Watch LuaRuntime::watch(const std::string& function) {
  if (ask("watch", {function}) != true) return nullptr;
  return {this, [function](LuaRuntime* runtime) {
            if (runtime->is_attached()) runtime->ask("unwatch", {function});
          }};
}

}  // namespace modproof::host
