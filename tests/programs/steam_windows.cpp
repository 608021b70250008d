// Stands in for Steam's client. A second one hands its request to the one that is running, through a file beside
// it, and that one starts the game as the player would: in none of modproof's jobs, and with none of its variables.
//
//   steam GAME           runs until it is ended
//   steam steam://run/N  asks for the game

#include <windows.h>
// After windows.h.
#include <shellapi.h>

#include <filesystem>
#include <fstream>

int main() {  // NOLINT(bugprone-exception-escape)
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  const std::filesystem::path folder = std::filesystem::path(words[0]).parent_path();
  if (std::wstring_view(words[1]).starts_with(L"steam://")) return std::ofstream(folder / "request") ? 0 : 1;
  std::ofstream(folder / "running") << "yes";
  for (;; Sleep(10)) {
    if (DeleteFileW((folder / "request").c_str()) == 0) continue;
    Sleep(300);
    std::wstring line = L"\"" + std::wstring(words[1]) + L"\" by-steam";
    STARTUPINFOW startup{sizeof startup};
    PROCESS_INFORMATION game{};
    if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr, nullptr, &startup,
                       &game) != 0)
      std::ofstream(folder / "started") << game.dwProcessId;
  }
}
