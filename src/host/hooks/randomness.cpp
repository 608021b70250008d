#include "host/hooks/randomness.hpp"

#include <atomic>

namespace modproof::host::hooks {
namespace {

bool is_seeded = false;
std::atomic<std::uint64_t> draws = 0;

}  // namespace

void seed_randomness(std::int64_t seed) {
  draws = static_cast<std::uint64_t>(seed);
  is_seeded = true;
}

bool is_randomness_seeded() { return is_seeded; }

// SplitMix64, which needs no lock.
std::uint64_t draw_by_seed() {
  std::uint64_t bits = draws += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace modproof::host::hooks
