#include "host/commands/built_in.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/graphics.hpp"
#include "host/hooks/randomness.hpp"
#include "host/live_scene.hpp"
#include "os/system.hpp"

namespace modproof::host {
namespace {

Json status(const Host& host) {
  return {{"loader", "modproof " MODPROOF_VERSION},
          {"game", host.pack.id},
          {"frame", host.timeline.frame()},
          {"modsStarted", host.mods_started},
          {"paused", host.is_paused || host.config.lockstep},
          {"mods", host.runtimes.describe(true)},
          {"notLoaded", host.runtimes.describe(false)},
          {"faults", host.runtimes.all_faults()},
          {"pid", os::process_id()},
          {"build", host.build},
          {"screen", host.timeline.screen()},
          {"renderer", hooks::renderer()},
          {"shows", hooks::way_of_showing()},
          {"pad", hooks::reads_pads()},
          {"steadyAddresses", hooks::are_addresses_steady()},
          {"restlessThread", hooks::has_restless_thread()},
          {"gameMs", static_cast<double>(host.game_ns) / 1e6},
          {"hostMs", static_cast<double>(host.host_ns) / 1e6}};
}

Json set_paused(Host& host, const Call& call, bool is_paused) {
  call.expect(0, 0);
  if (host.config.lockstep && !is_paused)
    throw invalid_request("resume: in a test or a recording, time passes only in a step, such as `wait ms 500`");
  if (is_paused && !host.config.virtual_clock)
    throw invalid_request("pause: this game is on the real clock, which would run on");
  host.is_paused = is_paused;
  return host.timeline.frame();
}

Task<Json> count_frames(const Host& host, std::int64_t frames) {
  co_await wait_frames(frames);
  co_return host.timeline.frame();
}

void add_services_for_adapter(Host& host) {
  const auto add = [&](const char* name, auto answer) {
    host.commands.add(std::string(adapter_prefix) + name,
                      {.start = [answer](const Call& call) { return ready(answer(call)); }, .hidden = true});
  };
  add("screen", [&](const Call& call) {
    host.timeline.show_screen(call.text(0), call.args.at(1).get<Names>());
    return nullptr;
  });
  add("unknown",
      [](const Call& call) { return unknown_name(call.text(0), call.text(1), call.args.at(2).get<Names>()); });
  add("rows", [&](const Call& call) {
    const std::string prefix = call.text(0);
    Names rest;
    for (const Row& row : host.pack.rows) {
      if (row.name.starts_with(prefix)) rest.push_back(row.name.substr(prefix.size()));
    }
    return rest;
  });
}

}  // namespace

Json tail_of_log(const Host& host, const Call& call) {
  call.expect(0, 1);
  const auto lines = static_cast<std::size_t>(call.args.empty() ? 50 : call.integer(0, {.min = 0}));
  return host.timeline.log().tail({0, host.timeline.log().size()}, lines, 64 << 10);
}

void add_host_commands(Host& host) {
  Commands& commands = host.commands;
  commands.add_instant("ping: answers \"pong\"", [](const Call&) { return "pong"; });
  commands.add_instant("status: the game, the frame count and the mods", [&](const Call&) { return status(host); });
  commands.add_instant("mods: each mod with its state and fault",
                       [&](const Call&) { return host.runtimes.describe(true); });
  commands.add_instant("list-commands: every command with its help and owner",
                       [&](const Call&) { return commands.list(); });
  commands.add_instant("log [n]: the last n (50) lines of the log",
                       [&](const Call& call) { return tail_of_log(host, call); });
  commands.add_instant("reload <mod|all>: loads a mod again from its file", [&](const Call& call) {
    call.expect(1, 1);
    return host.runtimes.reload(call.text(0));
  });
  commands.add_task(
      "wait-frames [n]: answers the frame count, n (1) frames later",
      [&](const Call& call) {
        call.expect(0, 1);
        return count_frames(host, call.args.empty() ? 1 : call.integer(0, {0, 1e10}));
      },
      false);

  commands.add_instant("pause: from now on, time passes only in a step; answers the frame count",
                       [&](const Call& call) { return set_paused(host, call, true); });
  commands.add_instant("resume: lets the game run freely again; answers the frame count",
                       [&](const Call& call) { return set_paused(host, call, false); });
  add_services_for_adapter(host);
}

}  // namespace modproof::host
