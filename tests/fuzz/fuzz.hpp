// Each target defines `try_input`. An Error is the right answer to bad input; any other exception is a finding.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "pack/pack.hpp"

namespace modproof {

void try_input(const std::string& input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

inline const fs::path& scratch() {
  static const os::PrivateFolder folder;
  return folder.path();
}

inline const Pack& shipped_pack(bool is_native) {
  static const Pack native = Pack::load(fs::path(PACKS_FOLDER) / "supertuxkart");
  static const Pack lua = Pack::load(fs::path(PACKS_FOLDER) / "luanti");
  return is_native ? native : lua;
}

}  // namespace modproof

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  try {
    modproof::try_input(std::string(reinterpret_cast<const char*>(bytes), count));
  } catch (const modproof::Error& error) {
    modproof::require(*error.what() != '\0');
  }
  return 0;
}
