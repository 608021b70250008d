#pragma once

#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

// The lines of `log` that `usual` has nothing like. Numbers and paths do not count.
Names unusual_lines(const Names& log, const Names& usual);

// `faults` and `noise` for a pack: they find some of `broken`, which are such lines, and none of `usual`.
Json rules_for_complaints(const Names& broken, const Names& usual);

// What the broken copy of a sample has in its text files.
constexpr const char* rubbish = "}}} [/zzqq] zzqq \"zzqq (((";

}  // namespace modproof
