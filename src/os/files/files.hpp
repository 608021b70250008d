#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

std::string read_file(const fs::path& file, std::size_t most_bytes = std::string::npos);

// Makes the folders on the way. An existing file keeps its identity, so handles to it stay good.
void write_file(const fs::path& file, std::string_view content);

// A reader sees the old content or the new, never a part.
void replace_file(const fs::path& file, std::string_view content);

// The entries of a folder in name order; none if it is no folder.
std::vector<fs::path> list_folder(const fs::path& folder);

// Everything but folders below `folder`, relative to it and in name order. Links are listed, not followed.
std::vector<fs::path> list_files(const fs::path& folder);

// On Windows, a virus scanner or a sync client may have a file to itself for a moment. There, `work` is tried
// again for some seconds before its error counts.
void outlast_locks(const std::function<void()>& work);

// modproof's own: MODPROOF_DATA_DIR, else a folder in the user's.
fs::path data_folder();

// Makes it, and the folders on the way, for this user alone. One that exists is closed to others too.
void make_closed_folder(const fs::path& folder);

// Throws if there is next to no room left beside `path`. A game does not tell when its writes fail.
void require_room(const fs::path& path);

// The message for the user, also of an error of the file system.
std::string describe(const std::exception& error);

// Absolute, without links, dots or a trailing separator.
fs::path normal_path(const fs::path& path);

// True for a relative path that cannot climb out of its folder.
bool stays_inside(const fs::path& relative);

// Whether `path` is `folder` or lies below it. Both must be normal paths.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace modproof::os
