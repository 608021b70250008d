#include <array>

#include "os/handle_windows.hpp"
#include "os/network/endpoint.hpp"

namespace modproof::os {
namespace {

constexpr std::string_view pipes = R"(\\.\pipe\)";

}  // namespace

std::string endpoint_name(const fs::path& /*folder*/, int process_id) {
  return fmt::format("{}modproof-{}", pipes, process_id);
}

// One thread may send while another receives.
struct LineClient::State {
  Handle pipe;
  Handle has_read = new_event();
  Handle has_written = new_event();
  OVERLAPPED reading{};
  bool is_reading = false;
  std::string received;
  std::size_t searched = 0;
  std::array<char, 65536> buffer{};

  // False if nothing came in time. The read then stays under way.
  bool read_more(int timeout_ms) {
    if (!std::exchange(is_reading, true)) {
      reading = {.hEvent = has_read.get()};
      if (ReadFile(pipe.get(), buffer.data(), static_cast<DWORD>(buffer.size()), nullptr, &reading) == 0 &&
          GetLastError() != ERROR_IO_PENDING) {
        is_reading = false;
        throw Disconnected("the game closed the connection");
      }
    }
    if (!has_read.is_signalled(static_cast<DWORD>(timeout_ms))) return false;
    is_reading = false;
    DWORD got = 0;
    if (GetOverlappedResult(pipe.get(), &reading, &got, FALSE) == 0)
      throw Disconnected("the game closed the connection");
    received.append(buffer.data(), got);
    return true;
  }
};

LineClient::LineClient(const std::string& endpoint) : state_(std::make_unique<State>()) {
  constexpr DWORD patience_ms = 5000;
  const std::wstring name = wide(endpoint.starts_with(pipes) ? endpoint : std::string(pipes) + endpoint);
  // Whoever serves the pipe may learn who we are, but not act as us.
  constexpr DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
  do {
    state_->pipe =
        Handle(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, flags, nullptr));
  } while (!state_->pipe && GetLastError() == ERROR_PIPE_BUSY && WaitNamedPipeW(name.c_str(), patience_ms) != 0);
  if (!state_->pipe) throw Disconnected(system_error("cannot reach " + endpoint).what());
}

LineClient::~LineClient() {
  DWORD ignored = 0;
  if (!state_->is_reading) return;
  CancelIoEx(state_->pipe.get(), &state_->reading);
  GetOverlappedResult(state_->pipe.get(), &state_->reading, &ignored, TRUE);
}

void LineClient::send(std::string line) {
  line += '\n';
  OVERLAPPED writing{.hEvent = state_->has_written.get()};
  DWORD sent = 0;
  const bool has_begun =
      WriteFile(state_->pipe.get(), line.data(), static_cast<DWORD>(line.size()), nullptr, &writing) != 0 ||
      GetLastError() == ERROR_IO_PENDING;
  if (!has_begun || GetOverlappedResult(state_->pipe.get(), &writing, &sent, TRUE) == 0)
    throw Disconnected("the game closed the connection");
}

std::optional<std::string> LineClient::receive(int timeout_ms) {
  State& state = *state_;
  std::size_t end = 0;
  while ((end = state.received.find('\n', state.searched)) == std::string::npos) {
    state.searched = state.received.size();
    if (!state.read_more(timeout_ms)) return std::nullopt;
  }
  std::string line = state.received.substr(0, end);
  state.received.erase(0, end + 1);
  state.searched = 0;
  return line;
}

}  // namespace modproof::os
