#include "cli/verbs.hpp"
#include "os/system.hpp"

int main(int count, char** words) {
  // With it, libdw would download a game's debug file.
  modproof::os::set_variable("DEBUGINFOD_URLS", "");
  return modproof::cli::run_program(modproof::os::arguments(count, words));
}
