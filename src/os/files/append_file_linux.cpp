#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "os/descriptor_linux.hpp"
#include "os/files/append_file.hpp"

namespace modproof::os {

struct AppendFile::Handle : Descriptor {
  using Descriptor::Descriptor;
};

AppendFile::AppendFile(const fs::path& file)
    : handle_(std::make_unique<Handle>(open(file.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666))) {
  if (!*handle_) throw system_error("cannot write " + file.string());
}

AppendFile::~AppendFile() = default;

void AppendFile::append(std::string_view text) const {
  if (write(handle_->get(), text.data(), text.size()) < 0) throw system_error("cannot write the log");
}

std::uint64_t AppendFile::size() const {
  struct stat status{};
  fstat(handle_->get(), &status);
  return static_cast<std::uint64_t>(status.st_size);
}

std::string AppendFile::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  const ssize_t got = pread(handle_->get(), bytes.data(), count, static_cast<off_t>(offset));
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

}  // namespace modproof::os
