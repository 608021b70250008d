#pragma once

#include <list>
#include <memory>

#include "os/files/private_folder.hpp"
#include "protocol/addon_copy.hpp"
#include "runner/addon/addon.hpp"

namespace modproof {

// The copies of addons in one sandbox. One that takes long to make is handed on to the next start of this command.
class AddonCopies {
 public:
  explicit AddonCopies(fs::path folder) : folder_(std::move(folder)) {}
  AddonCopies(const AddonCopies&) = delete;
  AddonCopies& operator=(const AddonCopies&) = delete;
  ~AddonCopies();

  // With `parts`, of those entries alone.
  const AddonCopy& make(const Addon& addon, const Names& parts);

  // Null if it has none.
  const AddonCopy* of(const Addon& addon) const;
  std::vector<fs::path> folders() const;
  std::optional<AddonCopy::Original> original_of(const std::string& file, const os::Stamp& now) const;

  // Takes the large ones out of the sandbox, which goes with the game. They are handed on when this object goes,
  // and by then the game must be gone.
  void rescue() noexcept;

 private:
  using Spare = std::pair<fs::path, std::unique_ptr<os::PrivateFolder>>;  // by the addon's folder
  struct Spares;
  static Spares& spares();

  fs::path folder_;
  std::map<const Addon*, AddonCopy> copies_;
  std::list<Spare> rescued_;
};

}  // namespace modproof
