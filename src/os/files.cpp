#include "os/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "os/system.hpp"

namespace modproof::os {

std::string read_file(const fs::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) throw Error("cannot read {}: {}", file.string(), std::strerror(errno));
  std::ostringstream content;
  content << in.rdbuf();
  return std::move(content).str();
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
  write_file(partial, content);
  fs::rename(partial, file);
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
    if (entry.is_symlink() || !entry.is_directory()) files.push_back(entry.path().lexically_relative(folder));
  }
  std::ranges::sort(files);
  return files;
}

void copy_files(const fs::path& from, const fs::path& to) {
  for (const fs::path& file : list_files(from)) {
    if (fs::is_regular_file(fs::symlink_status(from / file))) write_file(to / file, read_file(from / file));
  }
}

fs::path normal_path(const fs::path& path) {
  const fs::path normal = fs::weakly_canonical(fs::absolute(path));
  return normal.has_filename() ? normal : normal.parent_path();
}

bool stays_inside(const fs::path& relative) {
  return !relative.empty() && !relative.has_root_path() && std::ranges::find(relative, "..") == relative.end();
}

}  // namespace modproof::os
