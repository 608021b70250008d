#pragma once

#include <modproof/abi.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/commands.hpp"
#include "host/runtime.hpp"
#include "os/code/fault.hpp"
#include "os/code/library.hpp"
#include "steps/internal.hpp"

namespace modproof::host {

struct Host;
class NativeRuntime;

// One loaded copy of a library that is built on the SDK. A fault in it stops it, and not the game.
class Plugin : public std::enable_shared_from_this<Plugin> {
 public:
  enum class Role : std::uint8_t { adapter, mod, tests };
  using State = ModState::State;

  struct Handler {
    modproof_handler function;
    void* context;
  };

  Plugin(Host& host, NativeRuntime& runtime, Role role, fs::path file, const internal::AddonConfig& addon);
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  // Never throws: what went wrong is in `state` and `problem`.
  void load();
  void unload();

  void run_frame();
  Task<Json> run_command(Handler handler, std::vector<Json> args);
  Json access_value(Handler handler, const std::vector<Json>& args);
  std::optional<Handler> find_test(const std::string& test) const;

  Role role() const { return role_; }
  State state() const { return state_; }
  const std::string& name() const { return name_; }
  const std::string& problem() const { return problem_; }

  const fs::path& file() const { return file_; }
  const internal::AddonConfig& addon() const { return addon_; }
  bool is_on_stack() const { return depth_ > 0; }

  ModState describe() const;

 private:
  friend struct PluginApi;

  // A fault in the game's own code, reached through the adapter, leaves nothing that can be trusted.
  enum class OnFault : std::uint8_t { stop_plugin, answer_error, crash };

  struct Table : modproof_host {
    Plugin* plugin;
  };

  // One call of a handler, over all the frames that it takes.
  class Exchange;

  template <class Body>
  void enter(OnFault on_fault, const Body& body);
  void open();
  void stop(const os::Fault& fault);
  void throw_if_stopped() const;

  Host& host_;
  NativeRuntime& runtime_;
  Role role_;
  fs::path file_;
  const internal::AddonConfig& addon_;
  std::string name_;
  std::string version_;
  State state_ = State::running;
  std::string problem_;

  Table table_;
  fs::path loaded_copy_;
  std::optional<os::Library> library_;
  const modproof_mod* description_ = nullptr;
  void* instance_ = nullptr;
  bool has_name_ = false;
  int depth_ = 0;

  std::vector<Handler> frame_handlers_;
  std::set<Exchange*> unfinished_;
};

// The functions that a plugin is given.
modproof_host make_host_table();

}  // namespace modproof::host
