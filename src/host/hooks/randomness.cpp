#include "host/hooks/randomness.hpp"

#include <atomic>

namespace modproof::host::hooks {
namespace {

bool is_seeded = false;
bool is_by_caller = false;
std::atomic<std::uint64_t> draws = 0;

}  // namespace

void seed_randomness(std::int64_t seed, bool by_caller) {
  draws = static_cast<std::uint64_t>(seed);
  is_seeded = true;
  is_by_caller = by_caller;
}

bool is_randomness_seeded() { return is_seeded; }

bool does_each_caller_draw() { return is_by_caller; }

// SplitMix64, which needs no lock.
std::uint64_t draw_by_seed() { return mixed(draws += 0x9e3779b97f4a7c15); }

std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace modproof::host::hooks
