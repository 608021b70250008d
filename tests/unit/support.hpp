#pragma once

#include <gmock/gmock.h>

#include <string>

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/system.hpp"
#include "pack/pack.hpp"

namespace modproof {

using testing::ElementsAre;
using testing::HasSubstr;

inline const Pack& racing_pack() {
  static const Pack pack = Pack::load(fs::path(PACKS_FOLDER) / "supertuxkart");
  return pack;
}

// The message of what `body` throws.
template <class Body>
std::string error_of(const Body& body) {
  try {
    body();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "(no error)";
}

struct Scratch {
  os::PrivateFolder folder;
  fs::path path = folder.path();

  fs::path write(const fs::path& relative, const std::string& content) const {
    os::write_file(path / relative, content);
    return path / relative;
  }
};

}  // namespace modproof
