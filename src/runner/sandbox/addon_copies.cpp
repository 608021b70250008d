#include "runner/sandbox/addon_copies.hpp"

#include <mutex>

#include "os/files/territory.hpp"

namespace modproof {

struct AddonCopies::Spares {
  std::mutex mutex;
  std::list<Spare> list;
};

AddonCopies::Spares& AddonCopies::spares() {
  static Spares all;
  return all;
}

AddonCopies::~AddonCopies() {
  const std::lock_guard lock(spares().mutex);
  spares().list.splice(spares().list.end(), rescued_);
}

const AddonCopy& AddonCopies::make(const Addon& addon, const Names& parts) {
  const fs::path slot = folder_ / std::to_string(copies_.size() + 1);
  fs::create_directories(folder_);
  {
    const std::lock_guard lock(spares().mutex);
    const auto spare = std::ranges::find(spares().list, addon.root, &Spare::first);
    if (spare != spares().list.end()) {
      const os::Territory shelf(spare->second->path());
      shelf.try_to_move(shelf.root() / "copy", os::Territory(folder_), slot);
      spares().list.erase(spare);
    }
  }
  AddonCopy& copy = copies_.try_emplace(&addon, slot, addon.root.filename()).first->second;
  copy.renew(addon.root, parts);
  for (const fs::path& part : addon.switched_off)
    os::Territory(copy.folder()).remove(copy.folder() / part.lexically_relative(addon.root));
  return copy;
}

const AddonCopy* AddonCopies::of(const Addon& addon) const {
  const auto found = copies_.find(&addon);
  return found == copies_.end() ? nullptr : &found->second;
}

std::vector<fs::path> AddonCopies::folders() const {
  std::vector<fs::path> all;
  for (const auto& entry : copies_) all.push_back(entry.second.folder());
  return all;
}

std::optional<AddonCopy::Original> AddonCopies::original_of(const std::string& file, const os::Stamp& now) const {
  for (const auto& entry : copies_) {
    if (auto original = entry.second.original_of(file, now)) return original;
  }
  return std::nullopt;
}

void AddonCopies::rescue() noexcept {
  try {
    for (const auto& [addon, copy] : copies_) {
      if (!copy.is_large()) continue;
      auto shelf = std::make_unique<os::PrivateFolder>();
      if (os::Territory(folder_).try_to_move(copy.slot(), os::Territory(shelf->path()), shelf->path() / "copy"))
        rescued_.emplace_back(addon->root, std::move(shelf));
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next start makes its own
  }
}

}  // namespace modproof
