#include "runner/addon/zip_addon.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <fstream>

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/files/zip.hpp"
#include "os/sha256.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

constexpr std::size_t most_zip_entries = 100'000;
constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{4} << 30;

// Empty for what a Mac has added.
fs::path checked_entry(const os::ZipEntry& entry, const fs::path& zip) {
  std::string name = entry.name;
  std::ranges::replace(name, '\\', '/');
  if (!os::stays_inside(name) || entry.kind == os::ZipEntry::Kind::other)
    throw Error("refused: {} has the entry {}, which is a link or leads out of it", zip.string(), entry.name);
  return name.starts_with("__MACOSX/") ? fs::path() : fs::path(name);
}

void check_limits(const fs::path& zip) {
  std::size_t entries = 0;
  std::uint64_t bytes = 0;
  os::visit_zip(zip, [&](const os::ZipEntry& entry) {
    checked_entry(entry, zip);
    if (++entries > most_zip_entries || entry.size > most_unpacked_bytes ||
        (bytes += entry.size) > most_unpacked_bytes) {
      throw Error("{} is past the limits of {} entries and {} GiB for a .zip", zip.string(), most_zip_entries,
                  most_unpacked_bytes >> 30);
    }
  });
}

void unpack(const fs::path& zip, const fs::path& to) {
  const os::Territory own(to);
  own.make_folder(to);
  os::visit_zip(zip, [&](const os::ZipEntry& entry) {
    const fs::path name = checked_entry(entry, zip);
    if (name.empty()) return;
    if (entry.kind == os::ZipEntry::Kind::folder) return own.make_folder(to / name);
    own.write(to / name, "");
    std::ofstream file(to / name, std::ios::binary);
    std::uint64_t written = 0;
    for (std::string_view piece; !(piece = entry.read()).empty(); file.write(piece.data(), std::ssize(piece))) {
      os::heed_interrupt();
      if ((written += piece.size()) > entry.size)
        throw Error("{} is damaged: {} is longer than it says", zip.string(), entry.name);
    }
    if (!file.flush()) throw Error("cannot unpack {} to {}: is that disk full?", zip.string(), to.string());
  });
}

// Most archives hold one folder, and some the files themselves.
fs::path addon_in(const fs::path& folder) {
  const std::vector<fs::path> top = os::list_folder(folder);
  return top.size() == 1 && fs::is_directory(top[0]) ? top[0] : folder;
}

}  // namespace

fs::path unpack_addon(const fs::path& zip, const fs::path& to) {
  check_limits(zip);
  unpack(zip, to);
  return addon_in(to);
}

bool is_zip(const fs::path& file) {
  std::error_code unreadable;
  return boost::iequals(file.extension().string(), ".zip") && fs::is_regular_file(file, unreadable);
}

fs::path unpacked(const fs::path& zip) {
  // One folder for each archive's path, so a new download takes the place of the old.
  const fs::path shelf = os::data_folder() / "unpacked" / os::sha256(os::normal_path(zip).string()).substr(0, 16);
  const fs::path edition = shelf / os::sha256_of_file(zip).substr(0, 16);
  if (!fs::exists(edition)) {
    check_limits(zip);
    os::make_closed_folder(shelf);
    const os::Territory own(os::normal_path(shelf));
    for (const fs::path& earlier : os::list_folder(shelf)) {
      if (earlier.extension() != ".partial" && earlier != edition) own.discard(earlier);
    }
    const fs::path partial = shelf / fmt::format("{}.partial", os::process_id());
    try {
      unpack(zip, partial / zip.stem());
      own.try_to_move(partial, own, edition);  // or another command has been quicker
    } catch (...) {
      own.discard(partial);
      throw;
    }
    own.discard(partial);
  }
  return addon_in(edition / zip.stem());
}

}  // namespace modproof
