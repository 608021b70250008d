#include "host/mods.hpp"

#include <algorithm>

#include "host/host.hpp"
#include "os/system.hpp"
#include "protocol/addon_copy.hpp"

namespace modproof::host {

using Role = Plugin::Role;
using State = Plugin::State;

namespace {

std::string describe_fault(const std::string& mod, const std::string& problem) {
  return mod.empty() ? "the game's own script failed: " + problem
                     : fmt::format("the mod {} faulted: {}", mod, problem);
}

Json without_origin(Json mod) {
  mod.erase("version");
  mod.erase("file");
  return mod;
}

}  // namespace

void Mods::add(Role role, const fs::path& file, const internal::AddonConfig& addon) {
  plugins_.push_back(std::make_shared<Plugin>(host_, role, file, addon));
  plugins_.back()->load();
}

void Mods::load_all() {
  packs_own_.id = host_.pack.id;
  if (!host_.pack.adapter.empty()) {
    add(Role::adapter, adapter_file(host_.pack, os::module_path().parent_path()), packs_own_);
  }
  for (const internal::AddonConfig& addon : host_.config.addons) {
    for (const std::string& file : addon.mods) add(Role::mod, file, addon);
    for (const std::string& file : addon.test_libraries) add(Role::tests, file, addon);
  }
  const auto running =
      std::ranges::count_if(
          plugins_,
          [](const auto& plugin) { return plugin->role() == Role::mod && plugin->state() == State::running; }) +
      std::ranges::count_if(host_.config.addons, [&](const auto& addon) { return has_scripts(addon); });
  host_.timeline.write("modproof", fmt::format("{} {}", running, internal::mods_loaded_line));
}

void Mods::run_frame() {
  for (const auto& plugin : plugins_) plugin->run_frame();
  if (scripts_want_frames && host_.lua->is_attached()) host_.lua->ask("frame");
}

bool Mods::has_scripts(const internal::AddonConfig& addon) const {
  return host_.lua != nullptr && std::ranges::find(plugins_, addon.id, &Plugin::name) == plugins_.end();
}

Json Mods::describe_scripts(const internal::AddonConfig& addon) const {
  const auto fault = script_faults_.find(addon.id);
  const bool has_fault = fault != script_faults_.end();
  return {{"name", addon.id},
          {"version", addon.version},
          {"file", addon.folder},
          {"state", has_fault ? "faulted" : "running"},
          {"fault", has_fault ? Json(fault->second) : Json()}};
}

Json Mods::reload_scripts(const internal::AddonConfig& addon) {
  // The game goes on after a reload, so its own fault is over too.
  auto earlier = script_faults_.extract(addon.id);
  auto games_own = script_faults_.extract("");
  try {
    host_.lua->ask("reload", {addon.id});
  } catch (const Error&) {
    script_faults_.insert(std::move(earlier));
    script_faults_.insert(std::move(games_own));
    throw;
  }
  host_.timeline.write("modproof", "reloaded " + addon.id);
  return without_origin(describe_scripts(addon));
}

void Mods::note_script_fault(const std::string& addon, const std::string& problem, const Names& stack) {
  if (!script_faults_.emplace(addon, problem).second) return;
  const std::string message = describe_fault(addon, problem);
  if (!host_.test.fault) host_.test.fault = {message, stack};
  host_.timeline.write("modproof", message);
  for (const std::string& frame : stack) host_.timeline.write("modproof", "  at " + frame);
}

Json Mods::reload(const std::string& name) {
  Json results = Json::array();
  Names known{"all"};
  for (const internal::AddonConfig& addon : host_.config.addons) {
    const bool is_meant =
        name == "all" || name == addon.id || std::ranges::any_of(plugins_, [&](const auto& plugin) {
          return plugin->name() == name && plugin->addon().id == addon.id;
        });
    if (is_meant && !addon.copy.empty())
      AddonCopy(addon.copy, fs::path(addon.root).filename()).take_edits(addon.source);
  }
  // An addon's id stands for all its libraries, unless a mod has that very name.
  const bool names_a_mod = std::ranges::find(plugins_, name, &Plugin::name) != plugins_.end();
  for (std::shared_ptr<Plugin>& plugin : plugins_) {
    if (plugin->role() == Role::adapter) continue;
    known.push_back(plugin->name());
    if (name != plugin->name() && (names_a_mod || name != plugin->addon().id) && name != "all") continue;
    if (plugin->is_on_stack()) {
      if (name == plugin->name()) throw invalid_request("reload: {} cannot reload itself", name);
      continue;
    }
    plugin->unload();
    plugin = std::make_shared<Plugin>(host_, plugin->role(), plugin->file(), plugin->addon());
    plugin->load();
    host_.timeline.write("modproof", "reloaded " + plugin->name());
    results.push_back(without_origin(plugin->describe()));
  }
  for (const internal::AddonConfig& addon : host_.config.addons) {
    if (!has_scripts(addon)) continue;
    known.push_back(addon.id);
    if (name == addon.id || name == "all") results.push_back(reload_scripts(addon));
  }
  if (name == "all") return results;
  if (results.empty()) throw CommandError(Cause::invalid, unknown_name("mod", name, known));
  return results.front();
}

Names Mods::faults() const {
  Names all;
  for (const auto& plugin : plugins_) {
    if (plugin->state() == State::faulted) all.push_back(describe_fault(plugin->name(), plugin->problem()));
  }
  for (const auto& [addon, problem] : script_faults_) all.push_back(describe_fault(addon, problem));
  return all;
}

Names Mods::all_faults() const {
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

std::optional<std::string> Mods::script_fault() const {
  if (script_faults_.empty()) return std::nullopt;
  return describe_fault(script_faults_.begin()->first, script_faults_.begin()->second);
}

void Mods::require_all_running() const {
  for (const auto& [addon, problem] : script_faults_) {
    if (addon.empty()) throw CommandError(Cause::invalid, describe_fault(addon, problem));
    throw invalid_request("the addon {} did not load: {}", addon, problem);
  }
  for (const auto& plugin : plugins_) {
    if (plugin->state() == State::running) continue;
    throw invalid_request("the {} {} did not load: {}: {}", plugin->role() == Role::adapter ? "pack" : "addon",
                          plugin->addon().id, plugin->file().filename().string(), plugin->problem());
  }
}

Task<Json> Mods::run_test(const std::string& name) {
  for (const auto& plugin : plugins_) {
    if (const auto handler = plugin->find_test(name)) return plugin->run_command(*handler, {});
  }
  if (host_.lua != nullptr) return host_.lua->run("test", {name});
  throw invalid_request("no loaded test library has a MODPROOF_TEST({})", name);
}

Json Mods::describe(bool loaded) const {
  Json list = Json::array();
  for (const auto& plugin : plugins_) {
    const bool is_quiet_adapter = plugin->role() == Role::adapter && plugin->state() == State::running;
    if (!is_quiet_adapter && (plugin->state() != State::not_loaded) == loaded) list.push_back(plugin->describe());
  }
  for (const internal::AddonConfig& addon : host_.config.addons) {
    if (loaded && has_scripts(addon)) list.push_back(describe_scripts(addon));
  }
  if (loaded && script_faults_.contains("")) {
    list.push_back(describe_scripts({}));
    list.back()["name"] = host_.pack.id;
  }
  return list;
}

bool Mods::has_another_named(const Plugin& plugin) const {
  return std::ranges::any_of(plugins_, [&](const auto& other) {
    return other.get() != &plugin && other->state() != State::not_loaded && other->name() == plugin.name();
  });
}

}  // namespace modproof::host
