// The part of ScriptRuntime that is for mods. All the scripts of an addon count as one.
#include <algorithm>

#include "host/host.hpp"
#include "host/script/script_runtime.hpp"

namespace modproof::host {

std::vector<ModState> ScriptRuntime::mods() const {
  std::vector<ModState> all;
  for (const internal::AddonConfig& addon : host_.config.addons)
    all.push_back({addon.id, addon.id, addon.version, addon.folder});
  for (const auto& [addon, problem] : faults_) {
    auto mod = std::ranges::find(all, addon, &ModState::addon);
    if (mod == all.end()) mod = all.insert(mod, {addon.empty() ? host_.pack.id : addon, addon});
    mod->state = ModState::State::faulted;
    mod->problem = problem;
    mod->refusal = addon.empty() ? describe_fault(addon, problem)
                                 : fmt::format("the addon {} did not load: {}", addon, problem);
  }
  return all;
}

Names ScriptRuntime::faults() const {
  Names all;
  for (const auto& [addon, problem] : faults_) all.push_back(describe_fault(addon, problem));
  return all;
}

void ScriptRuntime::note_fault(const std::string& addon, const std::string& problem, const Names& stack) {
  if (faults_.emplace(addon, problem).second)
    host_.services.note_fault(describe_fault(addon, problem), stack, stack);
}

void ScriptRuntime::reload(const std::string& name, Names& done) {
  for (const internal::AddonConfig& addon : host_.config.addons) {
    if ((name != addon.id && name != "all") || std::ranges::count(done, addon.id) > 0) continue;
    // The game goes on after a reload, so its own fault is over too.
    auto earlier = faults_.extract(addon.id);
    auto games_own = faults_.extract("");
    try {
      ask("reload", {addon.id});
    } catch (const Error&) {
      faults_.insert(std::move(earlier));
      faults_.insert(std::move(games_own));
      throw;
    }
    done.push_back(addon.id);
  }
}

}  // namespace modproof::host
