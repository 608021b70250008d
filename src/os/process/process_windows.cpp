#include "os/process/process_windows.hpp"

#include <algorithm>
#include <array>

#include "os/network/datagrams.hpp"
#include "os/network/line_splitter.hpp"
#include "os/process/leftovers.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

// What Windows itself sets, and what Wine needs of its host.
bool is_needed_to_start(std::string name) {
  CharUpperA(name.data());
  constexpr std::array names{
      "ALLUSERSPROFILE",      "APPDATA", "COMSPEC", "HOMEDRIVE",   "HOMEPATH", "LOCALAPPDATA",
      "NUMBER_OF_PROCESSORS", "OS",      "PATH",    "PATHEXT",     "PUBLIC",   "SYSTEMDRIVE",
      "SYSTEMROOT",           "TEMP",    "TMP",     "USERPROFILE", "WINDIR"};
  constexpr std::array families{"COMMONPROGRAM", "PROCESSOR_",   "PROGRAMDATA",
                                "PROGRAMFILES",  "PROGRAMW6432", "WINE"};
  return std::ranges::count(names, name) > 0 ||
         std::ranges::any_of(families, [&](const char* start) { return name.starts_with(start); });
}

std::map<std::string, std::string> game_variables(const Launch& launch) {
  std::map<std::string, std::string> variables = launch.variables;
  variables.insert({{"TZ", "UTC0"}, {"USERNAME", "player"}});
  for (const std::string& name : variable_names()) {
    const auto is_same = [&](const auto& given) { return _stricmp(given.first.c_str(), name.c_str()) == 0; };
    if (!is_needed_to_start(name) && std::ranges::none_of(variables, is_same)) variables[name] = "";
  }
  // Without our host, only some of the game's ways to find its home would lead there.
  if (launch.inject.empty()) return variables;
  const std::string home = launch.user_folders.at("");
  const std::string drive = fs::path(home).root_name().string();
  variables.insert({{"USERPROFILE", home},
                    {registry_variable, registry_key_of(launch.scratch)},
                    {"HOMEDRIVE", drive},
                    {"HOMEPATH", home.substr(drive.size())},
                    {"APPDATA", launch.user_folders.at(R"(\AppData\Roaming)")},
                    {"LOCALAPPDATA", launch.user_folders.at(R"(\AppData\Local)")},
                    {"TEMP", windows_path(launch.temporary)},
                    {"TMP", windows_path(launch.temporary)}});
  return variables;
}

// The end to read from, and the end to write to.
std::pair<Handle, Handle> new_pipe() {
  std::array<HANDLE, 2> ends{};
  if (CreatePipe(&ends[0], &ends[1], nullptr, 0) == 0) throw system_error("cannot make a pipe");
  return {Handle(ends[0]), Handle(ends[1])};
}

}  // namespace

// keeper_main_windows.cpp has what passes through the pipes.
struct ProcessTree::State {
  fs::path scratch;
  std::optional<PacketRecorder> recorder;
  Handle to_keeper;
  Handle from_keeper;
  Child keeper;
  LineSplitter splitter;
  int game = 0;
  bool running = false;
  Confinement confinement;
  std::optional<Exit> exit;

  void order(KeeperOrder word) const { write_to(to_keeper.get(), std::string(1, static_cast<char>(word))); }

  ~State() {
    to_keeper = Handle();
    if (keeper.process && keeper.process.is_signalled(INFINITE)) clear_leftovers_of(scratch);
  }

  // Such a pipe cannot be waited for.
  void listen(int timeout_ms) {
    const double deadline_ms = real_ms() + timeout_ms;
    DWORD waiting = 0;
    while (PeekNamedPipe(from_keeper.get(), nullptr, 0, nullptr, &waiting, nullptr) != 0) {
      if (waiting == 0 && real_ms() >= deadline_ms) return;
      if (waiting > 0) return read(waiting);
      Sleep(1);
    }
    exit = decode_exit_code(killed_code);  // the game does not outlive its keeper
    running = false;
  }

  void read(DWORD count) {
    std::string bytes(count, '\0');
    ReadFile(from_keeper.get(), bytes.data(), count, &count, nullptr);
    splitter.feed(bytes, SIZE_MAX, [&](const std::string& line) {
      const std::string detail = line.substr(line.find(' ') + 1);
      running = !line.starts_with("ended");
      if (line.starts_with("started")) game = std::stoi(detail);
      if (line.starts_with("exit")) exit = decode_exit_code(std::stoul(detail));
      if (line.starts_with("error")) throw Error(detail);
    });
  }
};

ProcessTree::ProcessTree(const Launch& launch, const fs::path& tools) : state_(std::make_unique<State>()) {
  state_->scratch = launch.scratch;
  furnish_windows_home(launch.home);
  if (launch.packet_port != 0) state_->recorder.emplace(launch.packet_port, launch.packet_file);
  WindowsStart::write(launch, game_variables(launch), tools);
  auto [keepers_input, to_keeper] = new_pipe();
  auto [from_keeper, keepers_output] = new_pipe();
  state_->to_keeper = std::move(to_keeper);
  state_->from_keeper = std::move(from_keeper);

  const Handle log = open_for_appending(launch.output);
  Inheritance handles{keepers_input.get(), keepers_output.get(), log.get()};
  for (const FolderLock& lock : launch.locks) handles.others.push_back(handle_of(lock));
  std::vector<std::string> command{windows_path(tools / "modproof-keeper.exe"), launch.scratch.string()};
  command.insert(command.end(), launch.afterwards.begin(), launch.afterwards.end());
  state_->keeper = spawn(command, fs::current_path(), handles);
  keepers_input = Handle();
  keepers_output = Handle();
  while (!state_->running && !state_->exit) state_->listen(100);
}

ProcessTree::~ProcessTree() = default;

ProcessId ProcessTree::keeper() const { return identify(static_cast<int>(state_->keeper.id)); }

int ProcessTree::process_id() const {
  // The keeper sees the game of a launcher a moment after its host has attached.
  constexpr int patience_ms = 1000;
  if (state_->game == 0 && !state_->exit) state_->listen(patience_ms);
  return state_->game;
}

const Confinement& ProcessTree::confinement() const { return state_->confinement; }

std::optional<Exit> ProcessTree::wait_for_exit(int timeout_ms) {
  if (!state_->exit) state_->listen(timeout_ms);
  return state_->exit;
}

void ProcessTree::ask_to_quit() { state_->order(KeeperOrder::ask_to_quit); }

void ProcessTree::end_game() {
  state_->order(KeeperOrder::end);
  while (state_->running) state_->listen(100);
}

void ProcessTree::start_again(const Launch& launch, const fs::path& tools) {
  WindowsStart::write(launch, game_variables(launch), tools);
  state_->exit.reset();
  state_->game = 0;
  state_->order(KeeperOrder::start_again);
  while (!state_->running && !state_->exit) state_->listen(100);
}

void ProcessTree::detach() {
  state_->order(KeeperOrder::detach);
  state_->keeper.process = Handle();
}

Confinement probe_confinement() { return {}; }

bool can_cover() { return false; }

}  // namespace modproof::os
