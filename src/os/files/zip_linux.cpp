#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <memory>

#include "os/code/library.hpp"
#include "os/files/zip.hpp"

namespace modproof::os {
namespace {

constexpr const char* archive_library = "libarchive.so.13";

// It brings a dozen libraries of its own, which no other command should wait for.
void* archive_function(const char* name) {
  if (!Library::can_load(archive_library))
    throw Error("a .zip takes {}: run `sudo apt install libarchive13`, or unpack it", archive_library);
  static const auto* const library = new Library(archive_library);
  return library->symbol(name);
}

#define MODPROOF_ARCHIVE_FUNCTION(name) \
  const auto name = reinterpret_cast<decltype(&archive_##name)>(archive_function("archive_" #name))

}  // namespace

void visit_zip(const fs::path& file, const std::function<void(const ZipEntry&)>& visit) {
  MODPROOF_ARCHIVE_FUNCTION(read_new);
  MODPROOF_ARCHIVE_FUNCTION(read_free);
  MODPROOF_ARCHIVE_FUNCTION(read_support_format_zip_seekable);
  MODPROOF_ARCHIVE_FUNCTION(read_open_filename);
  MODPROOF_ARCHIVE_FUNCTION(read_next_header);
  MODPROOF_ARCHIVE_FUNCTION(read_data);
  MODPROOF_ARCHIVE_FUNCTION(error_string);
  MODPROOF_ARCHIVE_FUNCTION(entry_pathname);
  MODPROOF_ARCHIVE_FUNCTION(entry_filetype);
  MODPROOF_ARCHIVE_FUNCTION(entry_size);
  std::setlocale(LC_CTYPE, "C.UTF-8");  // in which it gives the names
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(read_new(), read_free);
  const auto damage = [&] {
    const char* why = error_string(zip.get());
    return Error("{} is no .zip, or is damaged ({}): download it again", file.string(), why != nullptr ? why : "");
  };
  std::array<char, 1 << 16> piece{};
  const auto read = [&] {
    const la_ssize_t got = read_data(zip.get(), piece.data(), piece.size());
    if (got < 0) throw damage();
    return std::string_view(piece.data(), static_cast<std::size_t>(got));
  };
  read_support_format_zip_seekable(zip.get());
  if (read_open_filename(zip.get(), file.c_str(), piece.size()) != ARCHIVE_OK) throw damage();
  archive_entry* entry = nullptr;
  for (int status = 0; (status = read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
    if (status < ARCHIVE_WARN || entry_pathname(entry) == nullptr) throw damage();
    using Kind = ZipEntry::Kind;
    const auto type = entry_filetype(entry);
    visit({entry_pathname(entry),
           type == AE_IFREG   ? Kind::file
           : type == AE_IFDIR ? Kind::folder
                              : Kind::other,
           static_cast<std::uint64_t>(entry_size(entry)), read});
  }
}

}  // namespace modproof::os
