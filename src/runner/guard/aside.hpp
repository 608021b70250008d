#pragma once

#include <optional>
#include <set>

#include "protocol/names.hpp"
#include "runner/guard/backup.hpp"

namespace modproof {

// One entry of the journal: some of the player's files, moved out of a folder for the length of a start. A move
// keeps all that a copy would lose, and each step of it can be cut short and taken up again.
class Aside {
 public:
  // `record` is a new folder of the journal. With no `names`, all that is in `folder` goes. `ours` are the marks of
  // the files that the start will put there.
  static void make(const fs::path& record, const fs::path& folder, const Names& names, const Names& ours);

  // What tells a file of ours, for as long as nobody writes to it.
  static std::string mark_of(const fs::path& place, const fs::path& file);

  static std::optional<Aside> load(const fs::path& record);

  // Moves what is there now out of the way, and the player's files back.
  void put_back() const;

  // What the put-back has found, unless all of it is ours. With `only_others`, without the files that are.
  std::vector<Backup::Moved> found(bool only_others) const;

  // Removes what was found, and the record.
  void close() const;

 private:
  std::vector<fs::path> hiding_places() const;
  std::optional<fs::path> hiding_place() const;
  std::vector<fs::path> entries_in_scope() const;
  void move_out() const;
  void take_as_found(const fs::path& entry, const fs::path& hidden) const;

  fs::path record_;
  fs::path folder_;
  std::string hidden_name_;
  fs::perms permissions_ = fs::perms::none;
  std::int64_t date_ = 0;
  std::int64_t parents_date_ = 0;
  Names names_;
};

}  // namespace modproof
