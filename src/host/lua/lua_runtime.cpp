#include "host/lua/lua_runtime.hpp"

#include <algorithm>

#include "host/hooks/libraries.hpp"
#include "host/hooks/lua/lua.hpp"
#include "host/host.hpp"
#include "os/files/files.hpp"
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

}  // namespace

LuaRuntime::LuaRuntime(Host& host) : ScriptRuntime(host, host.pack.language.value()), line_counts_(host.config) {
  only_runtime = this;
  hooks::watch_lua({[](void* state) { only_runtime->consider(LuaStack(state)); },
                    [](void* state) {
                      if (LuaStack(state).identity() == only_runtime->identity_) only_runtime->detach();
                    }});
  offer_own_services();
}

void LuaRuntime::consider(const LuaStack& stack) {
  if (thread_ || has_given_up_) return;
  if (!std::ranges::all_of(host().pack.lua->has, [&](const std::string& name) { return stack.has_global(name); }))
    return;
  try {
    attach(stack);
  } catch (const std::exception& error) {
    has_given_up_ = true;
    give_up(error.what());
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

  Json config = configuration();
  config["engine"] = text_or_null(host().pack.lua.value().engine);
  ask("configure", {config});
  if (const Names& files = host().config.covered_files; !files.empty()) {
    const Json lines = ask("prepare_coverage", std::vector<Json>(1, with_steady_names(files)));
    line_counts_.begin(stack, lines.get<Names>());
  }
}

void LuaRuntime::write_coverage() {
  if (!thread_) return;
  line_counts_.write_down(*thread_,
                          [this](const std::string& chunk) { return display(ask("path_of_chunk", {chunk})); });
}

void LuaRuntime::detach() {
  try {
    write_coverage();
  } catch (const std::exception& error) {
    host().timeline.write("modproof", fmt::format("the last lines that ran are not counted: {}", error.what()));
  }
  forget_scripts();
  thread_ = games_own_ = task_thread_ = std::nullopt;
  identity_ = nullptr;
}

int LuaRuntime::serve_lua(void* state) {
  const LuaStack stack(state);
  const std::optional<LuaStack> outer = std::exchange(only_runtime->caller_, stack);
  Answer answer;
  try {
    std::vector<Json> message;
    for (int index = 1; index <= stack.size(); ++index) message.push_back(stack.read(index));
    answer = only_runtime->serve(std::move(message));
  } catch (const std::exception& error) {
    answer = {MODPROOF_FAILED, error.what()};
  }
  only_runtime->caller_ = outer;
  stack.push(answer.status);
  stack.push(answer.result);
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
  return Answer{status.get<modproof_status>(), std::move(result)}.take();
}

void LuaRuntime::settle() {
  ScriptRuntime::settle();
  if (thread_) thread_->fill_holes_of_heap();
}

Names LuaRuntime::stack_of_hang(const std::function<Names()>& below) {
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
  await_interrupt(has_stack_of_hang_);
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

}  // namespace modproof::host
