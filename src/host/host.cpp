#include "host/host.hpp"

#include "host/commands/built_in.hpp"
#include "host/native/native_runtime.hpp"
#include "os/system.hpp"

namespace modproof::host {

void require_free_name(const std::string& command, bool is_adapter) {
  if (command.empty() || command.starts_with(internal::prefix) ||
      (command.starts_with(adapter_prefix) && !is_adapter)) {
    throw invalid_request("the command name \"{}\" is reserved", command);
  }
}

void Host::forget(const std::string& owner) {
  actions.remove_owned_by(owner);
  commands.remove_owned_by(owner);
  values.remove_owned_by(owner);
  timeline.remove_owned_by(owner);
}

Host::Host(internal::HostConfig settings, bool switched_on)
    : config(std::move(settings)),
      is_on(switched_on),
      pack(Pack::load(config.pack)),
      bindings(pack.rows, os::program_path(), pack.program.version_row),
      timeline(fs::path(config.output) / internal::log_name) {
  for (const EventKind& event : pack.vocabulary.events) {
    timeline.declare_event(event.name,
                           {event.help, pack.id, bindings.unavailable(event.name, event.needs).value_or("")});
  }
  if (pack.lua) {
    auto scripts = std::make_unique<LuaBridge>(*this);
    lua = scripts.get();
    bridge = std::move(scripts);
  } else {
    bridge = make_native_bridge(*this);
  }
  memory.add_values(values);
  values.add(
      "ui.screen", "the name of the screen that the game shows", "modproof",
      [this](const std::vector<Json>&) {
        if (const auto lost = bindings.unavailable("read", pack.vocabulary.screen_needs)) {
          throw CommandError(Cause::invalid, *lost);
        }
        return timeline.screen();
      },
      nullptr);
  add_host_commands(*this);
  add_step_commands(*this);
  add_input_commands(*this);
  add_object_commands(*this);
  add_discovery_commands(*this);
  add_runner_commands(*this);
}

}  // namespace modproof::host
