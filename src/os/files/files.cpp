#include "os/files/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <thread>

#include "os/files/territory.hpp"
#include "os/system.hpp"

namespace modproof::os {

std::string read_file(const fs::path& file, std::size_t most_bytes) {
  constexpr std::size_t block = 16 << 10;
  std::ifstream in(file, std::ios::binary);
  std::string content;
  while (in && content.size() < most_bytes) {
    const std::size_t before = content.size();
    content.resize(before + std::min(block, most_bytes - before));
    in.read(&content[before], static_cast<std::streamsize>(content.size() - before));
    content.resize(before + static_cast<std::size_t>(in.gcount()));
  }
  if (!in && !in.eof()) heed_interrupt();  // which ends the wait for a pipe
  if (!in && !in.eof()) throw Error("cannot read {}: {}", file.string(), std::strerror(errno));
  return content;
}

void write_file(const fs::path& file, std::string_view content) {
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  std::ofstream out(file, std::ios::binary);
  out.write(content.data(), static_cast<std::streamsize>(content.size()));
  out.close();
  if (!out) throw Error("cannot write {}: {}", file.string(), std::strerror(errno));
}

void replace_file(const fs::path& file, std::string_view content) {
  fs::path partial = file;
  partial += fmt::format(".{}.partial", process_id());
  const Territory own(partial);
  try {
    own.write(partial, content);
    own.move(partial, Territory(file), file);
  } catch (...) {
    own.discard();
    throw;
  }
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::error_code not_a_folder;
  std::vector<fs::path> entries(fs::directory_iterator(folder, not_a_folder), fs::directory_iterator());
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> list_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  if (!fs::is_directory(folder, unreadable)) return files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    heed_interrupt();
    if (entry.is_symlink() || !entry.is_directory()) files.push_back(entry.path().lexically_relative(folder));
  }
  std::ranges::sort(files);
  return files;
}

void outlast_locks(const std::function<void()>& work) {
  constexpr double patience_ms = is_windows ? 10'000 : 0;
  for (const double begun_ms = real_ms();; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    try {
      return work();
    } catch (const std::runtime_error&) {
      if (real_ms() - begun_ms >= patience_ms) throw;
    }
  }
}

fs::path data_folder() {
  const auto chosen = variable("MODPROOF_DATA_DIR");
  return fs::absolute(chosen ? fs::path(*chosen) : user_data_folder() / "modproof");
}

void make_closed_folder(const fs::path& folder) {
  if (!fs::exists(folder.parent_path())) make_closed_folder(folder.parent_path());
  fs::create_directory(folder);
  std::error_code not_kept_here;
  fs::permissions(folder, fs::perms::owner_all, not_kept_here);
}

void require_room(const fs::path& path) {
  constexpr std::uintmax_t least_bytes = 64 << 10;
  std::error_code unknown;
  if (const fs::space_info space = fs::space(path, unknown); space.capacity > 0 && space.available < least_bytes) {
    throw Error("the disk of {} is full: free some space, and run again", path.string());
  }
}

std::string describe(const std::exception& error) {
  const auto* files = dynamic_cast<const fs::filesystem_error*>(&error);
  if (files == nullptr)
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
  return fmt::format("{}: {}", (files->path2().empty() ? files->path1() : files->path2()).string(),
                     files->code().message());
}

fs::path normal_path(const fs::path& path) {
  const fs::path normal = fs::weakly_canonical(fs::absolute(path));
  return normal.has_filename() ? normal : normal.parent_path();
}

bool stays_inside(const fs::path& relative) {
  return !relative.empty() && !relative.has_root_path() && std::ranges::find(relative, "..") == relative.end();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return stays_inside(path.lexically_relative(folder));
}

}  // namespace modproof::os
