#include "host/attach.hpp"

namespace {

// The loader runs this on the main thread, before the game's own constructors. This file is linked first, so the
// host has no global that needs one.
[[gnu::constructor]] void attach_to_game() { modproof::host::attach(); }

}  // namespace
