#include "host/script/script_runtime.hpp"

#include <thread>

#include "host/hooks/clock.hpp"
#include "host/host.hpp"
#include "host/native/abi_json.hpp"
#include "os/files/path_aliases.hpp"
#include "os/system.hpp"
#include "protocol/addon_copy.hpp"

namespace modproof::host {
namespace {

Json steps_of(const ValuePath& path) {
  return {{"text", path.text}, {"shape", path.shape}, {"indices", path.indices}};
}

}  // namespace

ScriptRuntime::ScriptRuntime(Host& host, const ScriptLanguage& language) : host_(host), language_(language) {
  offer_services();
  host.commands.add_task(
      fmt::format("console <line>: runs a line of {}, and answers what it returns", language.name),
      [this](const Call& call) {
        call.expect(1, SIZE_MAX);
        Names words;
        for (const Json& word : call.args) words.push_back(display(word));
        return run("console", {join(words, " ")});
      },
      true);
}

std::optional<Json> ScriptRuntime::Answer::take() && {
  if (status == MODPROOF_PENDING) return std::nullopt;
  if (status != MODPROOF_OK) throw CommandError(cause_of(status), display(result));
  return std::move(result);
}

Json ScriptRuntime::configuration() const {
  const internal::HostConfig& config = host_.config;
  Json addons = config.addons;
  for (Json& addon : addons) {
    const std::string slot = display(addon["copy"]);
    if (!slot.empty())
      addon["files"] = AddonCopy::folder_in(slot, fs::path(display(addon["root"])).filename()).string();
  }
  return with_steady_names({{"game", host_.pack.id},
                            {"folder", host_.pack.folder.string()},
                            {"adapter", text_or_null(language_.adapter)},
                            {"test_host_on", host_.is_on},
                            {"graphics", config.graphics},
                            {"headed", config.headed},
                            {"seed", config.seed},
                            {"env", config.env},
                            {"is_restart", config.is_restart},
                            {"virtual_clock", config.virtual_clock},
                            {"content", config.content},
                            {"addons", std::move(addons)},
                            {"tests", config.tests}});
}

Json ScriptRuntime::with_steady_names(Json value) const {
  if (value.is_string()) return os::PathAliases{host_.config.steady_names}.in(value.get<std::string>());
  for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
    if (!value.is_object() || item.key() != "settings") *item = with_steady_names(std::move(*item));
  }
  return value;
}

void ScriptRuntime::give_up(const std::string& problem) {
  host_.timeline.write(
      "modproof", fmt::format("{}the {} runtime failed: {}", internal::not_ready_line, language_.name, problem));
  note_fault("", problem, {});
}

void ScriptRuntime::forget_scripts() {
  host_.services.cancel_all_of(this);
  for (const std::string& owner : std::exchange(owners_, {})) host_.services.forget(owner);
}

ScriptRuntime::Answer ScriptRuntime::serve(std::vector<Json> message) {
  Answer answer;
  ++serving_;
  try {
    const Service& service = services_.at(display(message.at(0)));
    message.erase(message.begin());
    std::optional<Json> result = service({std::move(message), nullptr});
    answer = result ? Answer{MODPROOF_OK, std::move(*result)} : Answer{MODPROOF_PENDING, nullptr};
  } catch (const CommandError& error) {
    answer = {status_of(error.cause), error.what()};
  } catch (const std::exception& error) {
    answer = {MODPROOF_FAILED, error.what()};
  }
  --serving_;
  return answer;
}

ScriptRuntime::Answer ScriptRuntime::serve_parsed(Json message) {
  if (!message.is_array()) return {MODPROOF_INVALID, "that cannot be written as JSON"};
  return serve(std::move(message.get_ref<Json::array_t&>()));
}

void ScriptRuntime::await_interrupt(const std::atomic<bool>& has_answered) {
  constexpr double patience_ms = 300;
  const hooks::RealTime real_time;
  for (const double end_ms = os::real_ms() + patience_ms; !has_answered && os::real_ms() < end_ms;)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

Json ScriptRuntime::ask(const std::string& request, const std::vector<Json>& args) {
  return exchange(request, args).value_or(Json());
}

Task<Json> ScriptRuntime::run(std::string request, std::vector<Json> args) {
  struct Running {
    ScriptRuntime& runtime;
    std::vector<Json> number;
    ~Running() {
      runtime.note_end_of_task();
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

void ScriptRuntime::ask_if_attached(const std::string& request) {
  if (is_attached()) ask(request);
}

void ScriptRuntime::run_frame() {
  if (wants_frames_) ask_if_attached("frame");
}

std::optional<Json> ScriptRuntime::read(const ValuePath& path) { return ask("read", {steps_of(path)}); }

bool ScriptRuntime::write(const ValuePath& path, const Json& value) {
  ask("write", {steps_of(path), value});
  return true;
}

void ScriptRuntime::glance(const Names& paths, internal::TraceMark& mark) {
  if (!is_attached() || (paths.empty() && mark.number == 0 && !mark.is_last)) return;
  std::vector<Json> args{!mark.text.empty() && serving_ > 0, mark.is_last};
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

std::optional<Task<Json>> ScriptRuntime::run_on_own_file(const char* request, const std::string& addon,
                                                         const std::string& file) {
  if (fs::path(file).extension() != fs::path(language_.ending).extension()) return std::nullopt;
  return run(request, {addon, with_steady_names(file)});
}

Json ScriptRuntime::call(const Call& call, bool builtin) {
  std::vector<Json> args{builtin, call.as, call.text(0)};
  args.insert(args.end(), call.args.begin() + 1, call.args.end());
  return ask("call", args);
}

Runtime::Watch ScriptRuntime::watch(const std::string& function) {
  if (ask("watch", {function}) != true) return nullptr;
  return {this, [function](ScriptRuntime* runtime) {
            if (runtime->is_attached()) runtime->ask("unwatch", {function});
          }};
}

}  // namespace modproof::host
