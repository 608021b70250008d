#pragma once

#include "runner/suite/workspace.hpp"

namespace modproof {

// A suite of one test that does nothing, in the environment that the script's tests have unless they name another.
// Throws if the addon's manifest names a wrong one.
Suite usual_suite(Workspace& workspace, const Script& script);

// Call once the scripts are listed, as far as they can be. Each test of theirs that no suite names becomes part of
// a suite of its file. A script that is not listed gets one test, which cannot run.
void add_script_suites(Workspace& workspace);

}  // namespace modproof
