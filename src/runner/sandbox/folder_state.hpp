#pragma once

#include <map>
#include <set>

#include "os/files/territory.hpp"
#include "runner/sandbox/addon_copies.hpp"

namespace modproof {

// What some folders or files held at one moment. Their bytes wait on the disk, and a file is read again only if
// its stamp is in doubt.
class FolderState {
 public:
  struct Entry {
    os::Stamp stamp;
    fs::path content;                   // a file with its bytes, or the target of a link
    std::optional<os::Stamp> original;  // of `content`, where that is an addon's own file
  };
  using Entries = std::map<std::string, Entry>;
  using Changes = std::map<std::string, os::Stamp>;  // what is at each path now, which may be nothing

  // `store` takes copies of the files, but for those that `addons` knows. What is `left_out` is not looked at.
  FolderState(std::vector<fs::path> places, fs::path store, const AddonCopies* addons = nullptr,
              const std::vector<fs::path>& left_out = {});

  const Entries& entries() const { return entries_; }
  Changes changes();

  // Undoes them. A file is rewritten in place, as the parked game may have it open. False if the bytes for that are
  // gone, as an addon has been edited since.
  bool restore(const Changes& changes);

  // Makes them part of the state.
  void accept(const Changes& changes);

 private:
  Changes look() const;
  void note(const std::string& path, const os::Stamp& stamp);
  static bool has_its_bytes(const Entry& entry);
  static bool is_unchanged(const std::string& path, const Entry& entry, const os::Stamp& now);
  void put_back(const std::string& path, Entry& entry) const;
  os::Territory territory_of(const fs::path& path) const;

  std::vector<fs::path> places_;
  fs::path store_;
  const AddonCopies* addons_;
  std::set<std::string> left_out_;
  Entries entries_;
  std::size_t stored_ = 0;
};

}  // namespace modproof
