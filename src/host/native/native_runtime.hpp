#pragma once

#include "host/native/plugin.hpp"
#include "host/runtime.hpp"
#include "pack/pack.hpp"

namespace modproof::host {

// The game's machine code, as the pack's rows and adapter describe it, and the libraries that are built on the SDK.
class NativeRuntime : public Runtime {
 public:
  explicit NativeRuntime(Host& host) : host_(host) {}

  void load_mods() override;
  void run_frame() override;
  std::vector<ModState> mods() const override;
  Names faults() const override;
  void reload(const std::string& name, Names& done) override;
  std::optional<Task<Json>> run_test(const internal::FunctionCall& call) override;

  bool has_object(const std::string& name) override;
  bool has_instance(const Json& id) override;
  bool has_function(const std::string& name, bool builtin) override;
  void glance(const Names& paths, internal::TraceMark& mark) override;
  Json objects() override;
  Json instance_ids(const std::string& object) override;
  std::string path_of_instance(const Json& id) override;
  Json variables(const std::string& object) override;
  Json functions() override;
  Json call(const Call& call, bool builtin) override;
  Watch watch(const std::string& name) override;

  bool has_another_named(const Plugin& plugin) const;
  void keep_forever(std::shared_ptr<Plugin> plugin) { retired_.push_back(std::move(plugin)); }

 private:
  void add(Plugin::Role role, const fs::path& file, const internal::AddonConfig& addon);
  Json ask_adapter() const;
  Json find_object(const std::string& name) const;
  Json all_instances() const;
  const FunctionKind& find_function(const std::string& name, bool builtin) const;

  Host& host_;
  internal::AddonConfig packs_own_;
  std::vector<std::shared_ptr<Plugin>>
      plugins_;  // the adapter, the mods and the tests, in the order in which they run
  std::vector<std::shared_ptr<Plugin>> retired_;
};

}  // namespace modproof::host
