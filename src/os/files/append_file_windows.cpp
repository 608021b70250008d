#include "os/files/append_file.hpp"
#include "os/handle_windows.hpp"

namespace modproof::os {

// With the right to read too, a handle's position would matter to Wine.
struct AppendFile::Handle {
  os::Handle writer;
  os::Handle reader;
};

AppendFile::AppendFile(const fs::path& file)
    : handle_(new Handle{open_for_appending(file), open_file(file, GENERIC_READ, OPEN_EXISTING)}) {
  if (!handle_->writer || !handle_->reader) throw system_error("cannot write " + file.string());
}

AppendFile::~AppendFile() = default;

void AppendFile::append(std::string_view text) const {
  if (!write_to(handle_->writer.get(), text)) throw system_error("cannot write the log");
}

std::uint64_t AppendFile::size() const { return size_of(handle_->reader); }

std::string AppendFile::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD got = 0;
  ReadFile(handle_->reader.get(), bytes.data(), static_cast<DWORD>(count), &got, &place);
  bytes.resize(got);
  return bytes;
}

}  // namespace modproof::os
