// Stands in for a Windows game, as no packaged one is to be had. The pad's A turns its picture from blue to red,
// the space bar scores and saves, and it misbehaves on demand.
//
//   stand-in [opengl|direct3d|factory] [relaunch] [portable] [by-steam]
//
// Beside a data.win it draws with Direct3D, as a game of GameMaker's does.

#include <chrono>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <thread>

#include "screens_windows.hpp"
// After windows.h.
#include <shlobj.h>
#include <xinput.h>

extern "C" {

__declspec(dllexport) int score = 0;
__declspec(dllexport) int trouble = 0;
__declspec(dllexport) int stick = 0;
__declspec(dllexport) double seconds = 0;
__declspec(dllexport) int date = 0;

__declspec(dllexport) __declspec(noinline) double mix(int a, float b, double c, bool negated, int d, float e) {
  return (static_cast<double>(a) + b * 10 + c * 100 + d * 1000 + e * 10'000) * (negated ? -1 : 1);
}

// For a row by bytes: the instruction that leads to `secret` is in no other function.
[[gnu::used]] int secret = 42;
asm(".text\n.byte 0x48, 0xb9, 0x6d, 0x6f, 0x64, 0x70, 0x72, 0x6f, 0x6f, 0x66\nmovl secret(%rip), %eax\nret");

__declspec(dllexport) __declspec(noinline) void write_through_null() {
  volatile int* volatile nowhere = nullptr;
  *nowhere = 1;
}
}

namespace {

namespace fs = std::filesystem;

bool has_word(std::wstring_view word) {
  return std::wstring_view(GetCommandLineW()).find(L" " + std::wstring(word)) != std::wstring::npos;
}

fs::path own_program() {
  wchar_t path[MAX_PATH]{};
  GetModuleFileNameW(nullptr, path, MAX_PATH);
  return path;
}

fs::path save_file() {
  wchar_t* folder = nullptr;
  SHGetKnownFolderPath(FOLDERID_RoamingAppData, 0, nullptr, &folder);
  return (has_word(L"portable") ? own_program().parent_path() / "saves" : fs::path(folder) / "Stand-in") /
         "score.txt";
}

// As a launcher does: with nothing of this process's environment, output or job.
bool start(const fs::path& program, const std::wstring& words) {
  std::wstring line = L"\"" + program.native() + L"\" " + words;
  wchar_t variables[] = L"LAUNCHED=1\0";
  STARTUPINFOW startup{sizeof startup};
  PROCESS_INFORMATION child{};
  return CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE,
                        DETACHED_PROCESS | CREATE_UNICODE_ENVIRONMENT | CREATE_BREAKAWAY_FROM_JOB, variables,
                        nullptr, &startup, &child) != 0;
}

// As SteamAPI_RestartAppIfNecessary. Its "library" is text: the code to quit with, and how the request travels.
void restart_if_necessary() {
  const fs::path steam = own_program().parent_path().parent_path() / "steam";
  int code = 0;
  std::string way;
  if (!(std::ifstream(own_program().parent_path() / "steam_api64.dll") >> code >> way)) return;
  if (has_word(L"by-steam")) {
    Sleep(500);
    std::ofstream(save_file()) << "overwritten";
    return;
  }
  if (GetEnvironmentVariableW(L"SteamAppId", nullptr, 0) > 0) return;
  if (way == "file") std::ofstream(steam / "request") << "480";
  if (way == "program") start(steam / "steam.exe", L"steam://run/480");
  ExitProcess(static_cast<UINT>(code));
}

LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM word, LPARAM detail) {
  if (message == WM_CHAR) std::printf("typed %c\n", static_cast<char>(word));
  if (message == WM_KEYDOWN && word == VK_SPACE) {
    fs::create_directories(save_file().parent_path());
    std::ofstream(save_file()) << ++score;
    std::printf("saved %d%s\n", score, GetAsyncKeyState(VK_SPACE) < 0 ? " while it is held" : "");
  }
  if (message == WM_DESTROY) PostQuitMessage(0);
  return DefWindowProcW(window, message, word, detail);
}

int descend(int depth) {
  volatile char room[4096]{};
  return trouble == 0 ? 0 : descend(depth + 1) + room[depth % 2];
}

void misbehave() {
  if (trouble == 1) write_through_null();
  if (trouble == 2) std::abort();
  if (trouble == 3) ExitProcess(7);
  if (trouble == 4 && start(own_program(), L"idle")) std::puts("hanging");
  while (trouble == 4) WaitForSingleObject(GetCurrentProcess(), INFINITE);
  if (trouble == 5) descend(0);
  if (trouble == 6) std::thread(write_through_null).join();
  if (trouble == 7) ExitProcess(0);
}

}  // namespace

int main() {
  if (has_word(L"idle")) Sleep(INFINITE);
  if (has_word(L"relaunch")) return start(own_program(), has_word(L"portable") ? L"portable" : L"") ? 0 : 1;
  restart_if_necessary();
  std::printf("has a version: %d\n", GetFileVersionInfoSizeW(L"kernel32.dll", nullptr) > 0 ? 1 : 0);
  std::ifstream(save_file()) >> score;

  const WNDCLASSW kind{.style = CS_OWNDC, .lpfnWndProc = on_message, .lpszClassName = L"stand-in"};
  RegisterClassW(&kind);
  HWND window = CreateWindowW(kind.lpszClassName, L"", WS_POPUP | WS_VISIBLE, 0, 0, 160, 120, nullptr, nullptr,
                              nullptr, nullptr);
  const bool by_factory = has_word(L"factory");
  const Screen show = by_factory || has_word(L"direct3d") || fs::exists(own_program().parent_path() / "data.win")
                          ? direct3d_screen(window, by_factory)
                          : opengl_screen(window);

  const auto begun = std::chrono::steady_clock::now();
  for (bool is_red = false;; Sleep(10)) {
    for (MSG message{}; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) != 0; DispatchMessageW(&message)) {
      if (message.message == WM_QUIT) return std::puts("goodbye"), 0;
      TranslateMessage(&message);
    }
    XINPUT_STATE pad{};
    XInputGetState(0, &pad);
    is_red = is_red || (pad.Gamepad.wButtons & XINPUT_GAMEPAD_A) != 0;
    stick = pad.Gamepad.sThumbLY;
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begun).count();
    date = static_cast<int>(std::time(nullptr));
    misbehave();
    show(is_red ? 1 : 0, 0, is_red ? 0 : 1);
  }
}
