#pragma once

#include <map>
#include <optional>

#include "os/files/stamp.hpp"
#include "protocol/names.hpp"

namespace modproof {

// Whether a folder holds what modproof or Git has put there, and so is no part of an addon.
bool is_tools_folder(const fs::path& folder);
bool is_fixture(const fs::path& folder);

// The game's own copy of an addon, which it may write to. A ledger beside it tells what each file was copied from,
// so that the next start, or a reload in the game, copies only what has changed.
class AddonCopy {
 public:
  // `slot` is a folder for the copy and its ledger; `name` is that of the copy.
  AddonCopy(fs::path slot, const fs::path& name);

  static fs::path folder_in(const fs::path& slot, const fs::path& name) { return slot / "files" / name; }
  const fs::path& slot() const { return slot_; }
  const fs::path& folder() const { return folder_; }

  // Makes it as `source` is, whatever a game has done to it. With `parts`, it has only those entries. A link counts
  // as what it points to.
  void renew(const fs::path& source, const Names& parts);

  // Takes over what has changed in `source` since, and leaves what the game has written.
  void take_edits(const fs::path& source);

  // Whether it takes long to make.
  bool is_large() const;

  struct Original {
    fs::path file;
    os::Stamp stamp;
  };
  // Where the bytes of one of its files are to be had, if that file is still as it was copied.
  std::optional<Original> original_of(const std::string& file, const os::Stamp& now) const;

 private:
  struct Entry {
    std::string source;
    os::Stamp original;
    os::Stamp copy;
  };
  using Ledger = std::map<std::string, Entry>;  // by the path in the copy, which starts with a slash

  void survey(const fs::path& folder, const std::string& prefix, std::vector<fs::path>& way, Ledger& found) const;
  void update(const fs::path& source, bool undoes_writes);
  void remove_strays(const std::string& prefix, const Ledger& wanted) const;
  void load_ledger();
  void save_ledger() const;

  fs::path slot_;
  fs::path folder_;
  Names parts_;
  Ledger ledger_;
};

}  // namespace modproof
