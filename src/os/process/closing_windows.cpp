#include "os/process/process_windows.hpp"

namespace modproof::os {
namespace {

BOOL CALLBACK close_if_its_own(HWND window, LPARAM process) {
  DWORD owner = 0;
  GetWindowThreadProcessId(window, &owner);
  if (static_cast<LPARAM>(owner) == process && IsWindowVisible(window) != 0 &&
      GetWindow(window, GW_OWNER) == nullptr)
    PostMessageW(window, WM_SYSCOMMAND, SC_CLOSE, 0);
  return TRUE;
}

}  // namespace

void close_windows_of(DWORD process) { EnumWindows(close_if_its_own, static_cast<LPARAM>(process)); }

}  // namespace modproof::os
