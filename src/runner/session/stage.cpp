#include "runner/session/stage.hpp"

#include <fstream>

#include "os/code/fault.hpp"
#include "os/code/symbols.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "os/windows_games/windows_start.hpp"
#include "runner/session/client.hpp"

namespace modproof {
namespace {

const std::string host_prefix = "[modproof] ";

// So that no log or endpoint of an earlier start counts as this one's.
fs::path emptied(const fs::path& output) {
  fs::create_directories(output);
  os::require_room(output);
  for (const char* name : {internal::log_name, internal::endpoint_file, packets_name, "frames"})
    os::Territory(output / name).remove();
  return os::normal_path(output);
}

std::string describe(const std::optional<os::Exit>& exit) {
  if (!exit) return "closed its connection";
  if (exit->signal.empty()) return fmt::format("quit with code {}", exit->code);
  return fmt::format("{} ({})", exit->signal == "SIGKILL" || exit->signal == "SIGTERM" ? "was killed" : "crashed",
                     exit->signal);
}

}  // namespace

Stage::Stage(const GameSetup& setup, const StartSpec& spec, const fs::path& output, Purpose purpose)
    : setup_(setup),
      spec_(spec),
      purpose_(purpose),
      output_(emptied(output)),
      log_(output_ / internal::log_name),
      sandbox_(setup, spec, output_, purpose == Purpose::tests),
      tree_(describe_launch({setup, spec, sandbox_, output_, purpose}), tools_folder()) {}

void Stage::start_again(const StartSpec* change, std::int64_t clock_ns) {
  tree_.end_game();
  // What the last process has left would pass for the next one's.
  Names stale = pack_.log.files;
  if (pack_.foreign_host) stale.push_back(pack_.foreign_host->announcement);
  for (const std::string& file : stale) {
    const fs::path place = place_of(file);
    if (os::is_within(place, sandbox_.root()) || sandbox_.in_place().is_guarded(place))
      os::Territory(place).remove();
  }
  os::Territory(output_ / internal::endpoint_file).remove();
  for (const fs::path& entry : os::list_folder(sandbox_.runtime())) {
    if (entry.filename() != internal::trace_file) os::Territory(entry).remove();
  }
  if (change != nullptr) {
    StartSpec next = *change;
    // A test that is run again has more of these than was planned.
    next.graphics = spec_.graphics;
    next.pad = spec_.pad;
    sandbox_.change_addons(setup_, spec_, next, output_);
    spec_ = std::move(next);
  }
  log_.write_line(host_prefix + "starting the game again");
  started_at_ = watched_up_to_ = log_.size();
  tree_.start_again(describe_launch({setup_, spec_, sandbox_, output_, purpose_, true, clock_ns}), tools_folder());
}

Stage::~Stage() {
  if (!is_detached_) sandbox_.rescue_copies();
}

void Stage::pause(double deadline_ms, const std::string& awaited) {
  const std::optional<os::Exit> exit = tree_.wait_for_exit(2);
  const std::string complaint = host_prefix + internal::not_ready_line;
  watched_up_to_ = log_.scan({watched_up_to_, log_.size()}, [&](std::uint64_t, std::string_view line) {
    if (line.starts_with(complaint)) throw NotReady(std::string(line.substr(complaint.size())));
    return true;
  });
  if (exit) throw NotReady(describe_end(exit, " before " + awaited, own_lines()));
  os::heed_interrupt();
  if (os::waking_ms() > deadline_ms) throw NotReady("the time ran out before {}", awaited);
}

std::string Stage::await_endpoint(double deadline_ms) {
  const fs::path file = output_ / internal::endpoint_file;
  // On Windows it is there, but cannot be opened, for as long as it is being renamed.
  while (!std::ifstream(file))
    pause(deadline_ms,
          pack_.launch.launcher.program.empty() ? "the host attached" : "the launcher started the game");
  tree_.wait_for_exit(0);  // hears which process the game is
  return os::read_file(file);
}

void Stage::await_line(const Pattern& pattern, double deadline_ms) {
  await_line(pattern, deadline_ms, fmt::format("the log had a line like /{}/", pattern.source()));
}

void Stage::await_line(const Pattern& pattern, double deadline_ms, const std::string& awaited) {
  bool found = false;
  for (std::uint64_t read = started_at_;; pause(deadline_ms, awaited)) {
    read = log_.scan({read, log_.size()}, [&](std::uint64_t, std::string_view line) {
      found = pattern.found_in(line);
      return !found;
    });
    if (found) return;
  }
}

void Stage::await_ready(double deadline_ms) {
  if (pack_.telemetry) return pause(deadline_ms, "it had started");
  await_line(Pattern("^" + Pattern::quote(host_prefix + internal::ready_line) + "$"), deadline_ms, "it was ready");
  sandbox_.cache().keep();
}

Names Stage::troubles() const {
  const Pattern trouble(R"(^\[modproof\] (.* is not loaded|the mod .* faulted|the game's own script failed): )");
  Names lines;
  log_.scan({0, log_.size()}, [&](std::uint64_t, std::string_view line) {
    if (trouble.found_in(line)) lines.emplace_back(line.substr(host_prefix.size()));
    return true;
  });
  for (const Complaint& complaint : pack_.log.sort(log_, {0, log_.size()}).complaints) {
    if (complaint.is_fault) lines.push_back(sandbox_.aliases().in(complaint.line));
  }
  return lines;
}

LogRules::LastWords Stage::last_words(LogSpan lines) const {
  LogRules::LastWords words = pack_.log.last_words(log_, lines);
  words.message = sandbox_.aliases().in(words.message);
  return words;
}

void Stage::copy_own_logs() const {
  std::vector<fs::path> files;
  for (const std::string& file : pack_.log.files) files.push_back(place_of(file));
  LogFollower(files).follow(log_);
}

std::string Stage::describe_end(const std::optional<os::Exit>& exit, const std::string& when, LogSpan lines) const {
  std::string words = last_words(lines).message;
  log_.scan(pack_.program.is_for_windows ? lines : LogSpan(), [&](std::uint64_t, std::string_view line) {
    if (line.starts_with(os::escape_line)) words = line.substr(os::escape_line.size());
    return true;
  });
  return fmt::format("the game {}{}{}{}", describe(exit), when, words.empty() ? "" : ": ", words);
}

Crash Stage::crash_details(const std::optional<os::Exit>& exit, LogSpan lines) const {
  const Names stack = os::symbolise(os::take_crash_stack(sandbox_.runtime() / internal::crash_file));
  return {exit ? exit->signal : "", stack.empty() ? last_words(lines).stack : stack, log_.tail(lines, tail_lines)};
}

Names Stage::missing_guards() const {
  const os::Confinement& held = tree_.confinement();
  Names notes;
  if (os::is_windows)
    return {
        "Windows has no write fence and no network guard: a mod can write to any file of yours, and reach other "
        "machines"};
  if (held.fence == "none") {
    notes.emplace_back(
        "the write fence is off, as this system has no Landlock, or only that of Linux 5.13 to 5.18: a mod can "
        "write to any file of yours that it "
        "names in full");
  } else if (held.fence != "landlock") {
    notes.emplace_back(
        "the write fence is partly off, as Linux is older than 6.2: a mod can empty a file of yours that it names "
        "in full");
  }
  if (held.network != "loopback only") {
    notes.push_back(fmt::format(
        "the network guard is {}, as this system gives no private network: the game can reach other machines{}",
        held.network == "open" ? "off" : "partly off", held.network == "open" ? "" : " by UDP"));
  }
  return notes;
}

void Stage::detach() {
  is_detached_ = true;
  sandbox_.keep();
  tree_.detach();
}

}  // namespace modproof
