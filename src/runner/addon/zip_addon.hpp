#pragma once

#include "os/error.hpp"

// An addon as it is downloaded.
namespace modproof {

bool is_zip(const fs::path& file);

// The addon's folder, in the data folder. Throws if the archive is past a limit, or has a name that leads out of
// it.
fs::path unpacked(const fs::path& zip);
// The same, in the new folder `to`.
fs::path unpack_addon(const fs::path& zip, const fs::path& to);

}  // namespace modproof
