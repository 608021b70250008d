// A game and everything that it starts, fenced in, and ended for certain.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/files/folder_lock.hpp"
#include "os/windows_games/user_folders.hpp"

namespace modproof::os {

struct Exit {
  int code = 0;
  std::string signal;  // such as "SIGSEGV"; empty after an ordinary exit

  bool is_success() const { return code == 0 && signal.empty(); }
};

// Which guards the kernel gave.
struct Confinement {
  std::string fence = "none";    // "landlock", "landlock without truncation" or "none"
  std::string network = "open";  // "loopback only", "no tcp" or "open"
};

Confinement probe_confinement();

// A file or folder that the game, and only the game, finds in the place of another.
struct Cover {
  fs::path source;
  fs::path target;
  std::vector<std::string> kept;  // entries of the covered folder that show through; `source` has a stub for each
};

// Whether the system allows that.
bool can_cover();

// How to ask a launcher for the game. It then starts the program anew, perhaps far from our processes.
struct Launcher {
  std::vector<std::string> command;
  std::map<std::string, std::string> variables;
  std::vector<fs::path> writable;
};

// What runs a Windows game on Linux.
struct Wine {
  fs::path loader;
  fs::path prefix;
  std::map<std::string, std::string> variables;  // that this Wine needs
};

constexpr int first_steady_folder = 600;
inline std::string steady_name(std::size_t place) {
  return fmt::format("/proc/self/fd/{}", first_steady_folder + place);
}
// Of each folder, the real name and that one. A folder comes before any that it lies in.
std::vector<std::pair<std::string, std::string>> steady_names(const std::vector<fs::path>& folders);

struct Launch {
  fs::path program;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> variables;  // besides the few that any game needs; an empty value unsets
  std::map<std::string, std::string> passed;     // those of them that are the user's, and that Wine gets too
  fs::path inject;                               // a library to load into the program, if any
  fs::path output;                               // takes standard output and errors
  fs::path scratch;                              // removed once all processes are gone
  fs::path home;                                 // stands in for the user's home
  UserFolders user_folders;
  fs::path working_folder;
  fs::path temporary;
  std::vector<fs::path> writable;
  std::vector<fs::path> libraries;  // folders with more of those that it needs
  std::vector<fs::path> preloads;   // libraries that come into it after `inject`
  fs::path preload_before_ours;
  // It has these open, and knows each by `steady_name` of its place here, also in its arguments and variables.
  std::vector<fs::path> steady_folders;
  std::vector<Cover> covers;  // laid in this order
  bool on_display = false;    // may show a window and use the GPU
  bool own_x_server = false;  // gets an X11 display that nobody sees

  // With one and a library to inject, a Linux game needs a decoy, which must stand where the launcher looks for the
  // program.
  std::optional<Launcher> launcher;
  // For a Windows game: one that is started outside its job meanwhile is ended, and the test's game with it.
  bool ends_other_copies = false;
  // With it, the game gets a prefix of its own in `scratch`, which has the programs and the settings of that one.
  std::optional<Wine> wine;
  // For a Windows game: the file in which its host writes the name of its pipe, which ends with its process id.
  // Under Wine, a socket in `runtime` then leads there, and `relay_announcement` gets the name of that.
  fs::path announcement;
  fs::path runtime;
  fs::path relay_announcement;

  // What the game sends to this UDP port is recorded in that file. 0 for none.
  int packet_port = 0;
  fs::path packet_file;
  std::vector<FolderLock> locks;        // the keeper has them too, until it is done
  std::vector<std::string> afterwards;  // a command for when all processes are gone, also if we are
};

// What the runner may tell a keeper, as one byte. After `end`, the keeper answers with the line "ended", and waits.
enum class KeeperOrder : char { detach = 'd', ask_to_quit = 'q', end = 'e', start_again = 'a' };

constexpr const char* keeper_name = "modproof-keeper";
// The program that `own_x_server` takes.
constexpr const char* x_server = "Xvfb";

// A program that brings `real` under the keeper of `scratch`. With no such keeper, it just runs it.
std::string decoy(const fs::path& real, const fs::path& scratch, const fs::path& tools);
bool is_decoy(const fs::path& file);

// For a Windows game, the decoy is a library that the game loads from its folder in the place of the system's.
// These are the files to put there, by name, if it is to be called `library`.
constexpr const char* proxy_name = "version.dll";
std::map<std::string, std::string> proxy_files(const char* library, const fs::path& scratch, const fs::path& tools);
// A path as a Windows program takes it: under Wine, on drive Z.
std::string windows_path(const fs::path& path);

// As one word of a command line.
std::string quoted_for_shell(const fs::path& path);

// Identifies a process, also after its number has been given to another.
struct ProcessId {
  int process = 0;
  std::string started;
};

// A keeper process watches over the tree. It ends the tree when this object goes, or when we are killed.
class ProcessTree {
 public:
  // `tools` is the folder of modproof's helper programs.
  ProcessTree(const Launch& launch, const fs::path& tools);
  ~ProcessTree();

  ProcessId keeper() const;

  // Of a game that comes through a launcher, these are known once its host has attached.
  int process_id() const;
  const Confinement& confinement() const;

  // How the program ended, if it has by then.
  std::optional<Exit> wait_for_exit(int timeout_ms);

  // As a player does, for a game without our host: closes its windows, or on Linux sends SIGTERM.
  void ask_to_quit();
  // Ends all processes but the keeper, and keeps the scratch folder.
  void end_game();
  // Call after that. The keeper's own part of the launch stays as it was.
  void start_again(const Launch& launch, const fs::path& tools);

  // From now on the tree outlives us, until the program ends or `end_detached` is called.
  void detach();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

ProcessId this_process();
bool is_running(const ProcessId& id);

// As Ctrl-C does.
void ask_to_end(const ProcessId& id);

// Returns once the keeper has cleaned up.
void end_detached(const ProcessId& keeper);

// The number of a process that runs this program, if we can see one.
std::optional<int> find_process_of(const fs::path& program);

}  // namespace modproof::os
