#include "host/host.hpp"

#include "host/commands/built_in.hpp"
#include "host/hooks/clock.hpp"
#include "os/system.hpp"

namespace modproof::host {

double Host::test_ms() const {
  return clock.carried_ms + static_cast<double>(hooks::virtual_clock_ns() - clock.first_ns) / 1e6;
}

Host::Host(internal::HostConfig settings, bool switched_on)
    : config(std::move(settings)),
      is_on(switched_on),
      pack(Pack::load(config.pack, config.overlays)),
      bindings(config.bindings.is_null() ? Bindings(pack.rows, os::program_path(), pack.program.version_row)
                                         : Bindings(config.bindings)),
      timeline(fs::path(config.output) / internal::log_name, test, [this] { return test_ms(); }) {
  for (const EventKind& event : pack.vocabulary.events) {
    timeline.declare_event(event.name,
                           {event.help, pack.id, bindings.unavailable(event.name, event.needs).value_or("")});
  }
  own_logs.look_in(config.folder_of_logs, true);
  timeline.declare_event(quit_event, {"the game has quit by itself", "modproof"});
  timeline.declare_event(restart_event, {"the game has been started again, as it asked", "modproof"});
  if (pack.foreign_host) foreign.emplace(*this);
  runtimes.attach();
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
  if (!foreign) {
    add_object_commands(*this);
    add_discovery_commands(*this);
  }
  add_runner_commands(*this);
}

}  // namespace modproof::host
