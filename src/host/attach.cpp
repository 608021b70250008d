#include "host/attach.hpp"

#include <cmath>
#include <cstdio>

#include "host/handover.hpp"
#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/graphics.hpp"
#include "host/hooks/home.hpp"
#include "host/hooks/input.hpp"
#include "host/hooks/libraries.hpp"
#include "host/hooks/randomness.hpp"
#include "host/hooks/threads.hpp"
#include "host/pump.hpp"
#include "host/python/python_runtime.hpp"
#include "os/code/fault.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"

namespace modproof::host {
namespace {

// A day with no holiday that a game dresses up for. Games seed from the date, so the seed moves it a little.
constexpr std::int64_t first_date_s = 1'717'416'000;  // 2024-06-03 12:00 UTC
constexpr std::int64_t dates = 1'000'003;

Pump* pump = nullptr;

// For a game that modproof did not start: its mods are in its own folder, and it keeps the real clock.
std::optional<internal::HostConfig> config_for_normal_play() {
  const fs::path program = os::program_path();
  for (const auto& [id, folder] : shipped_packs(os::module_path().parent_path())) {
    // Without a row, its frames depend on the virtual clock.
    if (const Pack pack = Pack::load(folder);
        std::ranges::count(pack.program.names, program.filename().string()) == 0 ||
        (pack.timing.frame_row.empty() && !pack.timing.turns.threads.empty()))
      continue;
    const fs::path own = os::data_folder() / "play" / id;
    internal::HostConfig config{
        .pack = folder.string(), .output = own.string(), .is_sandboxed = false, .virtual_clock = false};
    config.runtime = (own / "runtime").string();
    config.announcement = (own / internal::endpoint_file).string();
    for (const std::string& earlier : {config.runtime, config.announcement}) os::Territory(earlier).discard();
    os::write_file(own / internal::log_name, "");
    fs::create_directory(config.runtime);
    for (const fs::path& file : os::list_folder(program.parent_path() / "modproof" / "mods")) {
      if (file.extension() != (os::is_windows ? ".dll" : ".so")) continue;
      const fs::path storage = own / "storage" / file.stem();
      fs::create_directories(storage);
      config.addons.push_back({.id = file.stem().string(), .storage = storage.string(), .mods = {file.string()}});
    }
    return config;
  }
  return std::nullopt;
}

std::optional<internal::HostConfig> find_config() {
  const auto file = os::variable(internal::config_variable);
  if (!file) return config_for_normal_play();
  if (*file == internal::taken_config) return std::nullopt;
  const Json json = Json::parse(os::read_file(*file));
  if (json.at("schema") != internal::version) throw Error("the host and the runner are of different releases");
  auto config = json.get<internal::HostConfig>();
  // A wrapper script, or a helper of the game's.
  if (os::program_path().filename() == config.program) return config;
  // Python has many names, and one in each game that brings it.
  const bool is_its_python = PythonRuntime::is_in_process() && Pack::load(config.pack).is_in("Python");
  return is_its_python ? std::optional(std::move(config)) : std::nullopt;
}

void attach_with(internal::HostConfig config) {
  os::set_variable(internal::config_variable, internal::taken_config);
  // Output that sits in a buffer is late for a log wait, lost in a crash, and doubled by a fork.
  os::unbuffer_output();

  const bool is_on = os::variable(internal::switch_variable) == "1" ||
                     fs::exists(os::program_path().parent_path() / internal::marker_file);
  auto* host = new Host(std::move(config), is_on);
  const Pack& pack = host->pack;
  hooks::FrameHook frames{.on_frame = [] { pump->on_frame(); },
                          .on = pack.timing.frame_on,
                          .step_ns = pack.timing.to_ms(1) * 1e6,
                          .waits_for_loaders = pack.timing.frame_on.picture && pack.adapter.empty(),
                          .steps_per_round = pack.timing.turns.every};
  if (!pack.timing.frame_row.empty()) {
    frames.function = host->memory.row_value("the host", pack.timing.frame_row);
    frames.size = host->bindings.find(pack.timing.frame_row)->size;
  }
  host->timeline.write("modproof", fmt::format("attached to {}{}{} (pid {})", pack.id,
                                               host->build.empty() ? "" : " ", host->build, os::process_id()));
  host->timeline.write("modproof", is_on ? "test host ON" : "test host off");

  os::watch_for_faults(fs::path(host->config.runtime) / internal::crash_file);
  if (host->config.lockstep) hand_over_at_exit(*host);
  hooks::track_threads();
  if (host->config.is_sandboxed) hooks::redirect_home(host->config.user_folders);
  hooks::hook_new_libraries();
  const auto [width, height] = host->config.window;
  if (host->config.graphics)
    hooks::hook_graphics(host->config.headed, width > 0 ? std::optional(Point{width, height}) : std::nullopt);
  if (host->config.pad) hooks::want_pad();
  pump = new Pump(*host);
  if (!host->config.virtual_clock) return hooks::hook_frames(frames);
  hooks::start_virtual_clock(first_date_s + host->config.seed % dates, host->config.clock_ns);
  hooks::hook_frames(frames);
  hooks::seed_randomness(host->config.seed, pack.timing.has_chance_by_caller);
  hooks::steady_addresses_and_paths({host->config.steady_names});
  hooks::make_threads_take_turns(pack.timing.turns);
}

}  // namespace

void attach() noexcept {
  try {
    if (auto config = find_config()) attach_with(std::move(*config));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "[modproof] %s%s\n", internal::not_ready_line, error.what());
    std::fflush(stderr);
  }
}

}  // namespace modproof::host
