// Facts about this process and this machine.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

int process_id();
fs::path program_path();

// The file, program or library, that this code was linked into.
fs::path module_path();

// An empty variable counts as unset.
std::optional<std::string> variable(const char* name);
void set_variable(const char* name, const char* value);

// The folders of PATH.
std::vector<fs::path> program_folders();
bool is_program(const fs::path& file);

fs::path user_home_folder();

// The platform's place for the data of this user's programs.
fs::path user_data_folder();

// modproof's own: MODPROOF_DATA_DIR, else a folder in the above.
fs::path data_folder();

// A new folder that only this user can enter.
fs::path make_private_folder();

unsigned usable_cores();
std::uint64_t available_memory_mb();

bool has_display();
bool is_terminal(std::FILE* stream);
std::size_t terminal_columns();

// After this, a request to end (Ctrl-C, SIGTERM, a closed terminal) only sets `interrupted`.
void catch_interrupts();
bool interrupted();

// Wall time from an arbitrary start. Inside the game, it is not the virtual clock.
std::int64_t real_nanoseconds();
inline double real_ms() { return static_cast<double>(real_nanoseconds()) / 1e6; }

}  // namespace modproof::os
