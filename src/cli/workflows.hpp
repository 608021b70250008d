#pragma once
// What `init` writes for CI, and which of Debian's packages that installs.

#include "pack/pack.hpp"

namespace modproof::cli {

constexpr const char* unknown_repository = "OWNER/modproof";

struct Workflow {
  fs::path file;
  std::string text;
};

// `service` is github, gitlab or forgejo. `repository` is where modproof is: OWNER/NAME on GitHub, or for the other
// two any address. Nothing for a game that Debian does not have. Throws for a name that is none.
std::optional<Workflow> make_workflow(const std::string& service, const std::string& repository, const Pack& pack,
                                      const std::string& addon);

// Those that give this system that version of the game, or with none, any. Throws if it has none.
Names packages_for(const Pack& pack, const std::string& version);

}  // namespace modproof::cli
