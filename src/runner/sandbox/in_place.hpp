#pragma once

#include <set>

#include "os/files/territory.hpp"
#include "os/process/process.hpp"
#include "runner/guard/journal.hpp"

namespace modproof {

// What one start needs outside its sandbox. All of it is first made in the sandbox. It is then laid over the
// player's files for the game alone, or where the system does not allow that, takes their place by the journal.
// The caller has the game's lock.
class InPlace {
 public:
  // `needed` is what the start itself reads or writes, which nothing may disturb.
  InPlace(const Pack& pack, const Installation& game, const fs::path& sandbox, std::vector<fs::path> needed);
  InPlace(const InPlace&) = delete;
  InPlace& operator=(const InPlace&) = delete;
  ~InPlace();

  // Gives the game a copy of what the pack guards, with nothing in those folders that are `emptied`.
  void guard(const Placeholders& placeholders, const std::vector<fs::path>& emptied);

  // Where the game may write, as we reach it.
  std::vector<fs::path> guarded() const;
  bool is_guarded(const fs::path& folder) const;

  // Where we find what the game finds at `path`. A link that is its last part is not followed.
  fs::path reach(const fs::path& path) const { return staged(resolve(path)); }

  // Has the game find nothing at `path`. Returns where to put what it is to find there.
  fs::path clear(const fs::path& path);
  void write(const fs::path& path, std::string_view content) { sandbox_.write(clear(path), content); }

  // Whether the game finds that very file or folder at `path`, and not a link to it.
  bool is_at(const fs::path& real, const fs::path& path) const { return resolve(path) == real; }

  // As `clear`, for an addon that lies where the game looks for it. The game then finds it at `detour`. Needs
  // covers.
  fs::path hide(const fs::path& addon, const fs::path& detour, const fs::path& output);

  // Call once all is made.
  void replace_program(const fs::path& program, const std::string& decoy);
  // Again after any later change.
  void lay();

  const std::vector<os::Cover>& covers() const { return covers_; }
  bool has_journal() const { return has_journal_; }
  bool has_moved_files() const { return !moved_in_.empty(); }

  // The keeper of a game that outlives us puts things back.
  void leave_to_keeper();

 private:
  fs::path resolve(const fs::path& path, int links_left = 40) const;
  fs::path resolve_folder(const fs::path& folder, int links_left = 40) const;
  bool is_claimed(const fs::path& place) const;
  fs::path staged(const fs::path& place) const;
  void claim(fs::path place);
  void require_unneeded(const fs::path& place) const;
  void open_journal();
  void cover();
  void move_or_copy(const fs::path& place);
  void move_in(const fs::path& folder, const Names& names);

  const Pack& pack_;
  const Installation& game_;
  os::Territory sandbox_;
  std::vector<fs::path> needed_;
  std::vector<fs::path> guarded_;
  std::set<fs::path> claims_;  // where the game finds what we have made; none lies in another
  std::vector<os::Cover> covers_;
  std::vector<os::Cover> detours_;
  std::optional<std::pair<fs::path, std::string>> decoy_;
  bool has_journal_ = false;
  std::set<fs::path> moved_in_;  // the claims that have taken the place of the player's files
};

}  // namespace modproof
