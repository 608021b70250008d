#include "host/mods.hpp"

#include <algorithm>

#include "host/host.hpp"
#include "os/system.hpp"

namespace modproof::host {

using Role = Plugin::Role;
using State = Plugin::State;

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
  const auto running = std::ranges::count_if(plugins_, [](const auto& plugin) {
    return plugin->role() == Role::mod && plugin->state() == State::running;
  });
  host_.timeline.write("modproof", fmt::format("{} {}", running, internal::mods_loaded_line));
}

void Mods::run_frame() {
  for (const auto& plugin : plugins_) plugin->run_frame();
}

Json Mods::reload(const std::string& name) {
  Json results = Json::array();
  Names known{"all"};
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
    Json result = plugin->describe();
    result.erase("version");
    result.erase("file");
    results.push_back(std::move(result));
  }
  if (name == "all") return results;
  if (results.empty()) throw CommandError(Cause::invalid, unknown_name("mod", name, known));
  return results.front();
}

const Plugin* Mods::first_faulted() const {
  const auto found = std::ranges::find(plugins_, State::faulted, &Plugin::state);
  return found == plugins_.end() ? nullptr : found->get();
}

void Mods::require_all_running() const {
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
  throw invalid_request("no loaded test library has a MODPROOF_TEST({})", name);
}

Json Mods::describe(bool loaded) const {
  Json list = Json::array();
  for (const auto& plugin : plugins_) {
    const bool is_quiet_adapter = plugin->role() == Role::adapter && plugin->state() == State::running;
    if (!is_quiet_adapter && (plugin->state() != State::not_loaded) == loaded) list.push_back(plugin->describe());
  }
  return list;
}

bool Mods::has_another_named(const Plugin& plugin) const {
  return std::ranges::any_of(plugins_, [&](const auto& other) {
    return other.get() != &plugin && other->state() != State::not_loaded && other->name() == plugin.name();
  });
}

}  // namespace modproof::host
