// Facts about this process and this machine.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof {

// The user asked us to stop.
class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

}  // namespace modproof

namespace modproof::os {

#ifdef _WIN32
constexpr bool is_windows = true;
#else
constexpr bool is_windows = false;
#endif

// What follows the program's name, in UTF-8.
std::vector<std::string> arguments(int count, char** words);

int process_id();
fs::path program_path();

// The file, program or library, that this code was linked into.
fs::path module_path();

// An empty variable counts as unset.
std::optional<std::string> variable(const char* name);
void set_variable(const char* name, const char* value);

std::vector<std::string> variable_names();

// The folders of PATH.
std::vector<fs::path> program_folders();
bool is_program(const fs::path& file);

fs::path user_home_folder();

// The platform's place for the data of this user's programs.
fs::path user_data_folder();
fs::path user_config_folder();
fs::path user_documents_folder();
// Where the Steam client may be installed.
std::vector<fs::path> steam_folders();
// The number of the account that it is signed in with, if that is known.
std::optional<std::string> steam_account();

// Returns once all that was written to the file system of `path` would outlast a power cut.
void flush_to_disk(const fs::path& path);

// Gives `to` the date and the permissions of `from`, as far as its file system keeps them.
void copy_attributes(const fs::path& from, const fs::path& to);
// A symbolic link, or on Windows any folder or file that stands for another.
bool is_link(const fs::path& path);
// What an administrator makes in a user's folder is to be that user's.
void give_to_owner_of_folder(const fs::path& path);

unsigned usable_cores();
std::uint64_t available_memory_mb();

// Has the C library of this process write each line of standard output when it is printed.
void unbuffer_output();

bool has_display();
bool is_terminal(std::FILE* stream);
std::size_t terminal_columns();

// Whether what is printed on that stream goes to this file.
bool prints_to(std::FILE* stream, const fs::path& file);

// After this, a request to end (Ctrl-C, SIGTERM, a closed terminal unless under nohup) is only noted.
void catch_interrupts();
bool was_asked_to_end();

// While it lives, this thread's work is over once the token is stopped.
class StoppedBy {
 public:
  explicit StoppedBy(std::stop_token token);
  StoppedBy(const StoppedBy&) = delete;
  StoppedBy& operator=(const StoppedBy&) = delete;
  ~StoppedBy();

 private:
  std::stop_token token_;
  const std::stop_token* outer_;
};

// By that token, or by a request to end the whole program.
bool interrupted();
// Throws Interrupted if so, unless this thread has an Uninterrupted. Long loops call it.
void heed_interrupt();

// For work that must be finished also after Ctrl-C: the report, and the player's files.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

// Wall time from an arbitrary start. Inside the game, it is not the virtual clock.
std::int64_t real_nanoseconds();
inline double real_ms() { return static_cast<double>(real_nanoseconds()) / 1e6; }

// For deadlines: wall time without the stretches in which this process stood still, as after Ctrl-Z. It moves on by
// half a second at most between two readings, so whoever waits must read it more often.
double waking_ms();

}  // namespace modproof::os
