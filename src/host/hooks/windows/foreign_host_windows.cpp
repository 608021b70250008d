#include "host/hooks/foreign_host.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/windows/imports_windows.hpp"

namespace modproof::host::hooks {
namespace {

HANDLE request_is_queued = nullptr;

// Once Lodestone's pipe thread has queued a request, it waits ten minutes for the answer. No other thread of .NET
// waits for so long, unless for ever.
DWORD WINAPI wait_for_objects(DWORD count, const HANDLE* objects, BOOL for_all, DWORD milliseconds,
                              BOOL alertably) {
  constexpr DWORD five_minutes = 300'000;
  if (request_is_queued != nullptr && milliseconds > five_minutes && milliseconds != INFINITE && !is_game_thread())
    SetEvent(request_is_queued);
  return WaitForMultipleObjectsEx(count, objects, for_all, milliseconds, alertably);
}

// Lodestone turns a client away unless this says that it is local. Wine lacks the function, and has no other kind.
BOOL WINAPI say_client_is_local(HANDLE /*pipe*/, wchar_t* /*name*/, ULONG /*size*/) {
  SetLastError(ERROR_PIPE_LOCAL);
  return FALSE;
}

}  // namespace

void make_room_for_foreign_host() { request_is_queued = CreateEventW(nullptr, FALSE, FALSE, nullptr); }

bool has_foreign_host() { return request_is_queued != nullptr; }

void until_request_is_queued(const std::function<void()>& send) {
  static DWORD patience_ms = 5000;
  ResetEvent(request_is_queued);
  send();
  // Another host may never give that sign.
  patience_ms = WaitForSingleObject(request_is_queued, patience_ms) == WAIT_OBJECT_0 ? 5000 : 20;
}

void* fill_gap_in_wine(std::string_view name) {
  return has_foreign_host() && name == "GetNamedPipeClientComputerNameW"
             ? reinterpret_cast<void*>(say_client_is_local)
             : nullptr;
}

Hooks foreign_host_hooks() { return {hook<wait_for_objects>("WaitForMultipleObjectsEx")}; }

}  // namespace modproof::host::hooks
