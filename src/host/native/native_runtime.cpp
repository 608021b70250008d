#include "host/native/native_runtime.hpp"

#include <algorithm>

#include "host/host.hpp"
#include "os/system.hpp"

namespace modproof::host {

using Role = Plugin::Role;

void NativeRuntime::add(Role role, const fs::path& file, const internal::AddonConfig& addon) {
  plugins_.push_back(std::make_shared<Plugin>(host_, *this, role, file, addon));
  plugins_.back()->load();
}

void NativeRuntime::load_mods() {
  packs_own_.id = host_.pack.id;
  if (!host_.pack.adapter.empty())
    add(Role::adapter, adapter_file(host_.pack, os::module_path().parent_path()), packs_own_);
  for (const internal::AddonConfig& addon : host_.config.addons) {
    for (const std::string& file : addon.mods) add(Role::mod, file, addon);
  }
  for (const internal::AddonConfig& addon : host_.config.tests) {
    for (const std::string& file : addon.test_libraries) add(Role::tests, file, addon);
  }
}

void NativeRuntime::run_frame() {
  for (const auto& plugin : plugins_) plugin->run_frame();
}

std::vector<ModState> NativeRuntime::mods() const {
  std::vector<ModState> all;
  for (const auto& plugin : plugins_) {
    if (plugin->role() != Role::adapter || plugin->state() != Plugin::State::running)
      all.push_back(plugin->describe());
  }
  return all;
}

Names NativeRuntime::faults() const {
  Names all;
  for (const auto& plugin : plugins_) {
    if (plugin->state() == Plugin::State::faulted) all.push_back(describe_fault(plugin->name(), plugin->problem()));
  }
  return all;
}

void NativeRuntime::reload(const std::string& name, Names& done) {
  // An addon's id stands for all its libraries, unless a mod has that very name.
  const bool names_a_mod = std::ranges::find(plugins_, name, &Plugin::name) != plugins_.end();
  for (std::shared_ptr<Plugin>& plugin : plugins_) {
    const bool is_meant = name == "all" || name == (names_a_mod ? plugin->name() : plugin->addon().id);
    if (plugin->role() == Role::adapter || !is_meant) continue;
    if (plugin->is_on_stack()) {
      if (name == plugin->name()) throw invalid_request("reload: {} cannot reload itself", name);
      continue;
    }
    plugin->unload();
    plugin = std::make_shared<Plugin>(host_, *this, plugin->role(), plugin->file(), plugin->addon());
    plugin->load();
    done.push_back(plugin->name());
  }
}

std::optional<Task<Json>> NativeRuntime::run_test(const internal::FunctionCall& call) {
  for (const auto& plugin : plugins_) {
    if (const auto handler = call.file.empty() ? plugin->find_test(call.name) : std::nullopt)
      return plugin->run_command(*handler, {});
  }
  return std::nullopt;
}

bool NativeRuntime::has_another_named(const Plugin& plugin) const {
  return std::ranges::any_of(plugins_, [&](const auto& other) {
    return other.get() != &plugin && other->state() != Plugin::State::not_loaded && other->name() == plugin.name();
  });
}

// Only what the pack declares: a mod's own values may do anything.
void NativeRuntime::glance(const Names& paths, internal::TraceMark& mark) {
  for (const std::string& text : paths) {
    const std::optional<ValuePath> path = ValuePath::parse(text);
    if (!path || host_.pack.lua || find_named(host_.pack.vocabulary.values, path->shape) == nullptr) continue;
    try {
      Json value = host_.values.read(*path);
      mark.values[text] = std::move(value);
    } catch (const CommandError&) {  // NOLINT(bugprone-empty-catch): it is not there just now
    }
  }
}

}  // namespace modproof::host
