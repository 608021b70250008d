// Between the host's JSON and the values of the C interface.
#pragma once

#include <modproof/value.hpp>

#include "protocol/failure.hpp"

namespace modproof::host {

Json to_json(const modproof_value* value);
Value to_value(const Json& json);

// A sink that stores into `result`.
modproof_sink sink_into(Json& result);

modproof_status status_of(Cause cause);
Cause cause_of(modproof_status status);

}  // namespace modproof::host
