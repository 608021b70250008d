#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/native/plugin.hpp"
#include "pack/log_rules.hpp"

namespace modproof::host {

// The pack's adapter, then the addons' mods and test libraries, in the order in which they run.
class Mods {
 public:
  explicit Mods(Host& host) : host_(host) {}

  void load_all();
  void run_frame();

  // Answers {name, state, fault}, or a list of those for "all".
  Json reload(const std::string& name);

  // "the mod a faulted: ..." for each that has, and has not been reloaded since.
  Names faults() const;
  // Those, and the lines of the log that the pack calls faults.
  Names all_faults() const;

  // The first of a script's, which may have stopped the game.
  std::optional<std::string> script_fault() const;

  // An error in a script. Without an addon's id, it is the game's own.
  void note_script_fault(const std::string& addon, const std::string& problem, const Names& stack);

  // Throws if a library of an addon did not load, or faulted.
  void require_all_running() const;

  Task<Json> run_test(const std::string& name);

  // The mods that are loaded, or else those that are not.
  Json describe(bool loaded) const;

  bool has_another_named(const Plugin& plugin) const;
  void keep_forever(std::shared_ptr<Plugin> plugin) { retired_.push_back(std::move(plugin)); }

  bool scripts_want_frames = false;

 private:
  // An addon's scripts count as one mod, unless a library of its has taken the name.
  bool has_scripts(const internal::AddonConfig& addon) const;
  Json describe_scripts(const internal::AddonConfig& addon) const;
  Json reload_scripts(const internal::AddonConfig& addon);
  void add(Plugin::Role role, const fs::path& file, const internal::AddonConfig& addon);

  Host& host_;
  internal::AddonConfig packs_own_;
  std::vector<std::shared_ptr<Plugin>> plugins_;
  std::vector<std::shared_ptr<Plugin>> retired_;
  std::map<std::string, std::string> script_faults_;
  mutable LogRules::Sorted logged_;
};

}  // namespace modproof::host
