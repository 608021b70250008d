#pragma once

#include <functional>
#include <vector>

#include "host/actions.hpp"
#include "host/commands.hpp"
#include "host/controls.hpp"
#include "host/foreign/foreign_host.hpp"
#include "host/native/memory.hpp"
#include "host/runtimes.hpp"
#include "host/services.hpp"
#include "host/timeline.hpp"
#include "host/tracer.hpp"
#include "host/values.hpp"
#include "os/process/snapshot.hpp"
#include "steps/internal.hpp"

namespace modproof::host {

// What the parts of the host share. It lives as long as the game, and only the game's thread changes it.
struct Host {
  Host(internal::HostConfig settings, bool switched_on);

  // Game time since the test began.
  double test_ms() const;

  internal::HostConfig config;
  bool is_on;  // whether it serves commands
  Pack pack;
  Bindings bindings;
  std::string build = bindings.version().empty() ? config.build : bindings.version();
  GameMemory memory{pack, bindings};
  TestRecord test;
  Timeline timeline;
  LogFollower own_logs{{config.log_files.begin(), config.log_files.end()}};
  Commands commands;
  Actions actions{commands};
  Values values;
  Controls controls{pack, commands};
  Services services{*this};
  Runtimes runtimes{*this};
  Tracer tracer{*this};
  std::optional<ForeignHost> foreign;  // which then has the game's values, objects and mods
  struct {
    std::int64_t first_frame = 0;
    std::int64_t first_ns = 0;  // on the virtual clock, and later by the time that does not count
    double carried_ms = 0;      // from before a restart
  } clock;
  os::Snapshot snapshot;
  Json why_no_copies;  // as the adapter says

  bool mods_started = false;
  bool is_paused = config.is_paused;
  bool is_quitting = false;
  bool asks_for_restart = false;
  bool is_running_test = false;
  bool is_changing_environment = false;
  std::vector<std::function<void()>> after_each_frame;

  // Steps renew these before each frame.
  bool draw_next_frame = false;
  bool keep_next_frame = false;
  bool draws_this_frame = false;

  // Real time spent in the game's frames, and in the host between them, waiting aside.
  std::int64_t game_ns = 0;
  std::int64_t host_ns = 0;
};

}  // namespace modproof::host
