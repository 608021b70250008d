#pragma once

#include "host/runtime.hpp"

namespace modproof::host {

struct Host;

// The objects that the pack's adapter lists, and the functions that the pack declares.
std::unique_ptr<Bridge> make_native_bridge(Host& host);

}  // namespace modproof::host
