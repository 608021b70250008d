#include "os/files/files.hpp"
#include "os/process/process.hpp"

namespace modproof::os {
namespace {

constexpr std::string_view decoy_start = "#!/bin/sh\n# modproof is testing this game";

}  // namespace

bool is_decoy(const fs::path& file) { return read_file(file, decoy_start.size()) == decoy_start; }

std::string decoy(const fs::path& real, const fs::path& scratch, const fs::path& tools) {
  return fmt::format(R"({3}, and puts its program back afterwards. If this is still here, run any modproof command.
[ -x {0} ] && exec {0} follow {1} {2} "$@"
exec {2} "$@"
)",
                     quoted_for_shell(tools / keeper_name), quoted_for_shell(scratch), quoted_for_shell(real),
                     decoy_start);
}

}  // namespace modproof::os
