// What the runner, the keeper and the host share about Linux processes.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "os/process/process.hpp"

namespace modproof::os {

// The keeper's socket to the runner. It sends lines: "started <pid>", "fence <level>", "network <level>",
// "error <message>", "running", "exit <wait status>" and "ended". It reads KeeperOrders.
constexpr int keeper_channel = 3;
constexpr int first_keeper_lock = 4;  // the others follow without a gap

// In the scratch folder: what a second keeper, which a launcher starts through the decoy, needs of the first.
constexpr const char* follower_socket = "follow";
constexpr const char* follower_words = "follow.words";  // its log, then the words of start_fenced

// Likewise, those words for the first keeper. Anybody could read the variables on a command line.
constexpr const char* keeper_words = "keep.words";

// Writes those files.
void leave_words(const Launch& launch);

int descriptor_of(const FolderLock& lock);

Exit decode_wait_status(int status);

// The fields of /proc/<pid>/stat that follow the name, starting with the state; none if it is gone.
std::vector<std::string> process_status(pid_t process);

std::vector<pid_t> all_processes();
ProcessId identify(pid_t process);

// Starts a child inside the fence. `words` is FOLDER [ORDER OPERAND]... run PROGRAM [ARGUMENT...], with the orders
// write PATH, hold FOLDER, set NAME=VALUE, keep NAME, display XVFB, record "PORT FILE", and for a Cover: source,
// target and kept. The child has no variables but those. What goes wrong is told to the runner.
pid_t start_fenced(const std::vector<std::string>& words);
void tell_runner(const std::string& line);

enum class Namespace { entered, refused, unusable };

// Moves this process to a network that has only loopback. After `unusable`, it must exit.
Namespace enter_private_network();

// Gives this process a view of the files of its own, unless it has those covers already. Throws if it cannot.
void lay_covers(const std::vector<Cover>& covers);

// Starts an X server as a child, and returns what DISPLAY must be. It leaves no file behind, however it ends.
std::string start_x_server(const char* program);

// Forbids this process and its children to write anywhere but below `writable`.
Confinement raise_fence(const std::vector<fs::path>& writable, bool has_private_network);

}  // namespace modproof::os
