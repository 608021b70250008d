#include "os/windows_games/windows_start.hpp"

#include <algorithm>

#include "os/files/fields.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

// Fields, in pairs of a key and a value.
constexpr const char* start_file = "windows.start";
constexpr const char* follower_name = "modproof-follower.dll";

using Text = std::string WindowsStart::*;
using List = std::vector<std::string> WindowsStart::*;
constexpr std::pair<std::string_view, Text> texts[]{{"job", &WindowsStart::job},
                                                    {"log", &WindowsStart::log},
                                                    {"folder", &WindowsStart::folder},
                                                    {"host", &WindowsStart::host},
                                                    {"program", &WindowsStart::program},
                                                    {"announcement", &WindowsStart::announcement},
                                                    {"arrival", &WindowsStart::arrival},
                                                    {"follower", &WindowsStart::follower},
                                                    {"alone", &WindowsStart::ends_other_copies}};
constexpr std::pair<std::string_view, List> lists[]{{"command", &WindowsStart::command},
                                                    {"set", &WindowsStart::variables},
                                                    {"ask", &WindowsStart::launcher_variables}};

std::vector<std::string> as_assignments(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : variables) assignments.push_back(fmt::format("{}={}", name, value));
  return assignments;
}

WindowsStart describe(const Launch& launch, const std::map<std::string, std::string>& variables) {
  WindowsStart start{.job = launch.scratch.filename().string(),
                     .log = windows_path(launch.output),
                     .folder = windows_path(launch.working_folder),
                     .host = windows_path(launch.inject),
                     .follower = launch.inject.empty() ? "" : windows_path(launch.scratch / follower_name),
                     .program = windows_path(launch.program),
                     .ends_other_copies = launch.ends_other_copies ? "yes" : "",
                     .announcement = windows_path(launch.announcement),
                     .command = launch.arguments,
                     .variables = as_assignments(variables)};
  start.command.insert(start.command.begin(), start.program);
  if (!launch.launcher) return start;
  start.arrival = windows_path(launch.scratch / notes_folder / "arrival");
  start.command = launch.launcher->command;
  start.launcher_variables = as_assignments(launch.launcher->variables);
  return start;
}

}  // namespace

void WindowsStart::write(const Launch& launch, const std::map<std::string, std::string>& variables,
                         const fs::path& tools) {
  const WindowsStart start = describe(launch, variables);
  std::vector<std::string> pairs;
  const auto add = [&](std::string_view key, const std::string& value) {
    pairs.insert(pairs.end(), {std::string(key), value});
  };
  for (const auto& [key, text] : texts) add(key, start.*text);
  for (const auto& [key, list] : lists) {
    for (const std::string& item : start.*list) add(key, item);
  }
  write_fields(launch.scratch / start_file, pairs);
  fs::create_directory(launch.scratch / notes_folder);
  for (const fs::path& earlier : list_folder(launch.scratch / notes_folder)) Territory(earlier).remove();
  if (launch.inject.empty() || fs::exists(launch.scratch / follower_name)) return;
  for (const auto& [name, content] : proxy_files(follower_name, launch.scratch, tools))
    write_file(launch.scratch / name, content);
}

WindowsStart WindowsStart::read(const fs::path& scratch) {
  WindowsStart start;
  const std::vector<std::string> pairs = read_fields(scratch / start_file);
  if (pairs.empty()) throw Error("{} holds no start", scratch.string());
  for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) {
    const std::string& key = pairs[at];
    const std::string& value = pairs[at + 1];
    for (const auto& [name, text] : texts) {
      if (name == key) start.*text = value;
    }
    for (const auto& [name, list] : lists) {
      if (name == key) (start.*list).push_back(value);
    }
  }
  return start;
}

Exit decode_exit_code(std::uint32_t code) {
  const auto as = [&](const char* signal) { return Exit{static_cast<int>(code), signal}; };
  constexpr std::uint32_t failed_fast = 0xc0000409;
  constexpr std::uint32_t uncaught_exception = 0xe06d7363;
  constexpr std::uint32_t uncaught_in_dotnet = 0xe0434352;
  constexpr std::uint32_t breakpoint = 0x80000003;
  if (code == killed_code) return as("SIGKILL");
  if (code == aborted_code || code == failed_fast || code == uncaught_exception || code == uncaught_in_dotnet ||
      code == breakpoint)
    return as("SIGABRT");
  if (code == 0xc0000005 || code == 0xc0000006 || code == 0xc00000fd) return as("SIGSEGV");
  if (code == 0xc000001d || code == 0xc0000096) return as("SIGILL");
  if (code >= 0xc000008d && code <= 0xc0000095) return as("SIGFPE");
  return as("");
}

void furnish_windows_home(const fs::path& home) {
  for (const char* folder : {"AppData/Local", "AppData/LocalLow", "AppData/Roaming", "Desktop", "Documents",
                             "Downloads", "Music", "Pictures", "Saved Games", "Temp", "Videos"}) {
    fs::create_directories(home / folder);
  }
}

std::map<std::string, std::string> proxy_files(const char* library, const fs::path& scratch,
                                               const fs::path& tools) {
  return {{library, read_file(tools / "libmodproof-proxy.dll")}, {proxy_note, windows_path(scratch)}};
}

std::string windows_path(const fs::path& path) {
  std::string text = path.string();
  std::ranges::replace(text, '/', '\\');
  return !is_windows && path.is_absolute() ? "Z:" + text : text;
}

}  // namespace modproof::os
