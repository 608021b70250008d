// mingw lists the working folder in the place of one whose path has over 260 characters. The linker sends the
// standard library's listings here.

#include <dirent.h>

#include <cerrno>

#include "os/handle_windows.hpp"

namespace {

struct Listing {
  HANDLE search = nullptr;
  WIN32_FIND_DATAW found{};
  bool is_first = true;
  _wdirent entry{};
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" Listing* __wrap__wopendir(const wchar_t* folder) {
  const DWORD attributes = GetFileAttributesW(folder);
  errno = attributes == INVALID_FILE_ATTRIBUTES ? ENOENT : ENOTDIR;
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0) return nullptr;
  Listing listing;
  listing.search = FindFirstFileW((modproof::fs::path(folder) / "*").c_str(), &listing.found);
  // The top of an empty drive has not even a ".".
  const bool has_failed = listing.search == INVALID_HANDLE_VALUE && GetLastError() != ERROR_FILE_NOT_FOUND;
  errno = has_failed ? EACCES : 0;
  return has_failed ? nullptr : new Listing(listing);
}

extern "C" _wdirent* __wrap__wreaddir(Listing* listing) {
  if (listing->search == INVALID_HANDLE_VALUE) return nullptr;
  if (!std::exchange(listing->is_first, false) && FindNextFileW(listing->search, &listing->found) == 0) {
    if (GetLastError() != ERROR_NO_MORE_FILES) errno = EIO;
    return nullptr;
  }
  lstrcpynW(listing->entry.d_name, listing->found.cFileName, MAX_PATH);
  return &listing->entry;
}

extern "C" int __wrap__wclosedir(Listing* listing) {
  FindClose(listing->search);
  delete listing;
  return 0;
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
