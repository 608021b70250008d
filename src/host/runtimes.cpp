#include "host/runtimes.hpp"

#include <algorithm>

#include "host/gdscript/gdscript_runtime.hpp"
#include "host/heap_holes.hpp"
#include "host/host.hpp"
#include "host/lua/lua_runtime.hpp"
#include "host/native/native_runtime.hpp"
#include "host/python/python_runtime.hpp"
#include "protocol/addon_copy.hpp"

namespace modproof::host {
namespace {

Json to_json(const ModState& mod) {
  constexpr std::array states{"running", "faulted", "not loaded"};
  return {{"name", mod.name},
          {"version", mod.version},
          {"file", mod.file},
          {"state", states.at(static_cast<std::size_t>(mod.state))},
          {"fault", text_or_null(mod.problem)}};
}

}  // namespace

void Runtimes::attach() {
  all_.push_back(std::make_unique<NativeRuntime>(host_));
  if (const Pack& pack = host_.pack; pack.language) {
    if (pack.lua) all_.push_back(std::make_unique<LuaRuntime>(host_));
    if (pack.is_in("Python")) all_.push_back(std::make_unique<PythonRuntime>(host_, *pack.language));
    if (pack.is_in("GDScript")) all_.push_back(std::make_unique<GdScriptRuntime>(host_, *pack.language));
  }
  const auto read = [this](const ValuePath& path) {
    std::optional<Json> value;
    for (std::size_t i = 0; i < all_.size() && !value; ++i) value = all_[i]->read(path);
    return value;
  };
  const auto write = [this](const ValuePath& path, const Json& value) {
    return std::ranges::any_of(all_, [&](const auto& runtime) { return runtime->write(path, value); });
  };
  host_.values.fall_back_on({read, write});
}

void Runtimes::look_for_game() {
  for (const auto& runtime : all_) runtime->look_for_game();
}

bool Runtimes::are_attached() const {
  return std::ranges::all_of(all_, &Runtime::is_attached) && (!host_.foreign || host_.foreign->have_mods_started());
}

void Runtimes::load_mods() {
  for (const auto& runtime : all_) runtime->load_mods();
  if (host_.foreign) host_.foreign->add_commands();
  const auto running = std::ranges::count_if(
      mods(), [](const ModState& mod) { return mod.is_mod && mod.state == ModState::State::running; });
  host_.timeline.write("modproof", fmt::format("{} {}", running, internal::mods_loaded_line));
}

void Runtimes::settle() {
  for (const auto& runtime : all_) runtime->settle();
  fill_holes([](std::size_t size) { return std::malloc(size); });
}

void Runtimes::write_coverage() {
  for (const auto& runtime : all_) runtime->write_coverage();
}

void Runtimes::run_frame() {
  for (const auto& runtime : all_) runtime->run_frame();
  if (host_.foreign) host_.foreign->run_frame();
}

std::vector<ModState> Runtimes::mods() const {
  std::vector<ModState> mods = host_.foreign ? host_.foreign->mods() : std::vector<ModState>();
  for (const auto& runtime : all_) {
    const Names taken = names_of(mods);
    std::ranges::copy_if(runtime->mods(), std::back_inserter(mods), [&](const ModState& mod) {
      return mod.state != ModState::State::running || std::ranges::count(taken, mod.name) == 0;
    });
  }
  return mods;
}

Json Runtimes::describe(bool loaded) const {
  Json list = Json::array();
  for (const ModState& mod : mods()) {
    if ((mod.state != ModState::State::not_loaded) == loaded) list.push_back(to_json(mod));
  }
  return list;
}

Json Runtimes::reload(const std::string& name) {
  const std::vector<ModState> before = mods();
  for (const internal::AddonConfig& addon : host_.config.addons) {
    const bool is_meant =
        name == "all" || name == addon.id ||
        std::ranges::any_of(before, [&](const ModState& mod) { return mod.name == name && mod.addon == addon.id; });
    if (is_meant && !addon.copy.empty())
      AddonCopy(addon.copy, fs::path(addon.root).filename()).take_edits(addon.source);
  }
  Names done;
  for (const auto& runtime : all_) runtime->reload(name, done);
  Json results = Json::array();
  for (const ModState& mod : mods()) {
    if (std::ranges::count(done, mod.name) == 0) continue;
    host_.timeline.write("modproof", "reloaded " + mod.name);
    results.push_back(to_json(mod));
    for (const char* origin : {"version", "file"}) results.back().erase(origin);
  }
  if (name == "all") return results;
  if (!results.empty()) return results.front();
  Names known = names_of(before);
  known.insert(known.begin(), "all");
  throw CommandError(Cause::invalid, unknown_name("mod", name, known));
}

Names Runtimes::faults() const {
  Names all = host_.foreign ? host_.foreign->faults() : Names();
  for (const auto& runtime : all_) std::ranges::move(runtime->faults(), std::back_inserter(all));
  return all;
}

Names Runtimes::all_faults() const {
  constexpr std::size_t most_logged = 100;
  const LogFile& log = host_.timeline.log();
  // The runner sorts the log of a test.
  LogRules::Sorted news = host_.config.lockstep ? logged_ : host_.pack.log.sort(log, {logged_.next, log.size()});
  logged_.next = news.next;
  for (Complaint& complaint : news.complaints) {
    if (complaint.is_fault && logged_.complaints.size() < most_logged)
      logged_.complaints.push_back(std::move(complaint));
  }
  Names all = faults();
  for (const Complaint& complaint : logged_.complaints) all.push_back(complaint.line);
  return all;
}

std::optional<std::string> Runtimes::halting_fault() const {
  for (const auto& runtime : all_) {
    if (const Names own = runtime->halts_on_fault() ? runtime->faults() : Names(); !own.empty()) return own.front();
  }
  return std::nullopt;
}

void Runtimes::require_all_running() const {
  for (const ModState& mod : mods()) {
    if (mod.state != ModState::State::running) throw CommandError(Cause::invalid, mod.refusal);
  }
}

Task<Json> Runtimes::list_tests(const std::string& addon, const std::string& file) {
  for (const auto& runtime : all_) {
    if (auto task = runtime->list_tests(addon, file)) return std::move(*task);
  }
  throw invalid_request("the game has no runtime for such a file");
}

Task<Json> Runtimes::preload(const std::string& addon, const std::string& file) {
  for (const auto& runtime : all_) {
    if (auto task = runtime->preload(addon, file)) return std::move(*task);
  }
  return ready(nullptr);
}

Task<Json> Runtimes::run_test(const internal::FunctionCall& call) {
  for (const auto& runtime : all_) {
    if (auto task = runtime->run_test(call)) return std::move(*task);
  }
  throw invalid_request("no loaded test library has a MODPROOF_TEST({})", call.name);
}

void Runtimes::glance(const Names& paths, internal::TraceMark& mark) {
  for (const auto& runtime : all_) runtime->glance(paths, mark);
}

Names Runtimes::stack_of_hang(const std::function<Names()>& native_stack) {
  std::function<Names()> stack = native_stack;
  for (const auto& runtime : all_) stack = [below = stack, &runtime] { return runtime->stack_of_hang(below); };
  return stack();
}

Runtime& Runtimes::first(const std::function<bool(Runtime&)>& has_it) {
  return **std::find_if(all_.begin(), all_.end() - 1, [&](const auto& runtime) { return has_it(*runtime); });
}

Runtime& Runtimes::with_object(const std::string& name) {
  return first([&](Runtime& runtime) { return runtime.has_object(name); });
}

Runtime& Runtimes::with_instance(const Json& id) {
  return first([&](Runtime& runtime) { return runtime.has_instance(id); });
}

Runtime& Runtimes::with_function(const std::string& name, bool builtin) {
  return first([&](Runtime& runtime) { return runtime.has_function(name, builtin); });
}

Runtime::Watch Runtimes::watch(const std::string& function) {
  Runtime::Watch watch;
  for (std::size_t i = 0; i < all_.size() && !watch; ++i) watch = all_[i]->watch(function);
  return watch;
}

Json Runtimes::gather(const std::function<Json(Runtime&)>& list) const {
  Json all = Json::array();
  for (const auto& runtime : all_) {
    for (Json& entry : list(*runtime)) all.push_back(std::move(entry));
  }
  return all;
}

}  // namespace modproof::host
