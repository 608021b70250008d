#include "os/process/log_care.hpp"

#include <fstream>

#include "os/files/copies.hpp"
#include "os/files/fields.hpp"
#include "os/files/stamp.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

constexpr const char* note_name = "log.care";

}  // namespace

void LogCare::note_in(const fs::path& scratch) const {
  std::vector<std::string> fields{log.string(), announcement.string(), std::to_string(most_bytes)};
  for (const auto& [folder, alias] : aliases.pairs) fields.insert(fields.end(), {folder, alias});
  write_fields(scratch / note_name, fields);
}

LogCare LogCare::noted_in(const fs::path& scratch) {
  const std::vector<std::string> fields = read_fields(scratch / note_name);
  if (fields.size() < 3) return {};
  LogCare care{fields[0], fields[1], std::stoull(fields[2]), {}};
  for (std::size_t i = 3; i + 1 < fields.size(); i += 2) care.aliases.pairs.emplace_back(fields[i], fields[i + 1]);
  return care;
}

bool LogCare::is_over_limit() const {
  if (most_bytes == 0 || stamp_of(log).size <= most_bytes) return false;
  std::ofstream(log, std::ios::app | std::ios::binary) << fmt::format(
      "\n[modproof] the game is ended, as it logged more than the limit of {} MiB\n", most_bytes >> 20);
  return true;
}

void LogCare::finish(const fs::path& scratch) const noexcept {
  constexpr std::size_t block = std::size_t{64} << 10;
  try {
    if (!announcement.empty()) Territory(announcement).discard();
    if (aliases.pairs.empty() || !stamp_of(log).is_file()) return;
    const Uninterrupted to_the_end;
    const fs::path draft = scratch / "log.draft";
    std::ofstream out(draft, std::ios::binary);
    std::string text;
    for (std::ifstream in(log, std::ios::binary); in;) {
      const std::size_t kept = text.size();
      text.resize(kept + block);
      text.resize(kept + static_cast<std::size_t>(in.read(&text[kept], block).gcount()));
      // Whole lines, unless one is endless.
      const std::size_t end = !in || kept > 16 * block ? text.size() : text.rfind('\n') + 1;
      out << aliases.in(text.substr(0, end));
      text.erase(0, end);
    }
    out.close();
    // Into the same file, which the runner may have open.
    if (out) return copy_bytes(draft, log, fs::perms::owner_read | fs::perms::owner_write);
    std::ofstream(log)
        << "[modproof] this log is left out, as your paths could not be taken out: is a disk full?\n";
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): see the header
  }
}

}  // namespace modproof::os
