// Windows cannot copy a process, and the runner plans no snapshots for a Windows game.

#include "os/process/snapshot.hpp"

namespace modproof::os {
namespace {

[[noreturn]] void refuse() { throw Error("unavailable: snapshot: needs a Linux game"); }

}  // namespace

bool Snapshot::note_open_files() { refuse(); }

bool Snapshot::take_over_files() const { refuse(); }

int Snapshot::fork_copy(const std::function<void()>& /*prepare*/) { refuse(); }

std::optional<Exit> Snapshot::end_copy(int /*copy*/, int /*grace_ms*/) { refuse(); }

}  // namespace modproof::os
