#pragma once
// modproof.lock: the very versions of an addon's dependencies. docs/dependencies.md describes it.

#include <map>

#include "protocol/document.hpp"

namespace modproof {

constexpr const char* lock_name = "modproof.lock";

// Either a commit of a repository, or a release on ContentDB.
struct Pin {
  std::string git;
  std::string ref;
  std::string commit;
  std::string package;  // author/name
  std::int64_t release = 0;
  std::string sha256;

  // Where `deps` keeps its files. The folder has the id as its name, for a game that goes by that.
  fs::path folder(const std::string& id) const;
  // "mesecons/mesecons, release 12"
  std::string describe() const;
};

using Lock = std::map<std::string, Pin>;  // by id

// Empty if the addon has none. Throws what is wrong with it.
Lock read_lock(const fs::path& addon_folder);
std::string lock_text(const Lock& lock);

// These refuse what git would take for an option or a command.
std::string read_git_address(Fields& fields);
std::string read_git_ref(Fields& fields);
bool is_package_name(const std::string& text);

}  // namespace modproof
