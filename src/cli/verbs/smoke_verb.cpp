#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "runner/session/launch_record.hpp"
#include "runner/session/smoke.hpp"

namespace modproof::cli {
namespace {

struct SmokeOptions {
  std::string endpoint;
  bool json = false;
};

int smoke(const SmokeOptions& options) {
  Client client(find_endpoint(options.endpoint));
  Json checks = Json::array();
  std::size_t failed = 0;
  const auto report = [&](const SmokeCheck& check) {
    failed += check.passed ? 0 : 1;
    checks.push_back({{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}});
    if (!options.json) print(fmt::format("{} {}: {}", check.passed ? "PASS" : "FAIL", check.name, check.detail));
  };
  try {
    run_smoke_checks(client, report);
  } catch (const Error& error) {
    report({"the game keeps answering", false, error.what()});
  }
  if (options.json) {
    print_json({{"ok", failed == 0}, {"checks", checks}});
  } else {
    print(fmt::format("{} passed, {} failed", checks.size() - failed, failed));
  }
  return failed == 0 ? 0 : exit_failed;
}

}  // namespace

void add_smoke(Flags program) {
  const Flags verb = program.verb("smoke", "Tries the built-in commands on a running game");
  SmokeOptions& options = options_for(verb, smoke);
  verb.text("--endpoint", "E", options.endpoint,
            "The game's endpoint (default: the one launched from this folder)");
  verb.flag("--json", options.json, "Prints JSON");
}

}  // namespace modproof::cli
