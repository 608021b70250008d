#include "runner/sandbox/in_place.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/system.hpp"
#include "os/territory.hpp"

namespace modproof {

InPlace::InPlace(const Pack& pack, const Installation& game, const Placeholders& placeholders,
                 std::vector<fs::path> needed)
    : pack_(pack), game_(game), needed_(std::move(needed)), undoing_{Journal(pack.id)} {
  if (pack.most_at_once != 1) return;
  // An earlier start's may still be open, and what the player has done since is not known.
  undoing_.journal.finish(Journal::Since::unknown);
  needed_.insert(needed_.end(), {os::user_home_folder(), os::data_folder(), pack.folder, tools_folder()});
  for (fs::path& path : needed_) path = os::normal_path(path);
  for (const std::string& place : pack.guarded) {
    const fs::path path = expand(place, placeholders);
    if (!path.is_absolute())
      throw Error("the pack guards \"{}\", which must start at {{game}} or another folder", place);
    guarded_.push_back(os::normal_path(path));
    require_unneeded(guarded_.back());
  }
  guard(guarded_);
  for (std::size_t i = 0; i < guarded_.size(); ++i) {
    if (pack.guarded[i].ends_with('/')) fs::create_directories(guarded_[i]);
  }
}

InPlace::Undoing::~Undoing() {
  try {
    if (is_due) journal.finish(Journal::Since::our_game);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it stays open, and the next to try says why
  }
}

void InPlace::require_unneeded(const fs::path& place) const {
  for (const fs::path& path : needed_) {
    if (!os::is_within(path, place)) continue;
    throw Error(
        "refused: the {} pack replaces {} for the test, and with it {}, which must stay: move that elsewhere",
        pack_.id, place.string(), path.string());
  }
}

void InPlace::guard(std::vector<fs::path> paths) {
  std::erase_if(paths, [&](const fs::path& path) { return os::is_within(path, needed_.front()); });
  if (paths.empty()) return;
  if (pack_.most_at_once != 1) {
    throw Error("refused: {} is outside the sandbox, and the {} pack allows several games at a time",
                paths.front().string(), pack_.id);
  }
  undoing_.is_due = true;
  undoing_.journal.guard(paths, Journal::Game::of(pack_, game_));
}

// It may run for hours, in which a sync client can bring files.
void InPlace::leave_to_keeper() {
  if (undoing_.is_due) undoing_.journal.doubt();
  undoing_.is_due = false;
}

bool InPlace::empty(const fs::path& folder) {
  const fs::path path = os::normal_path(folder);
  if (std::ranges::none_of(guarded_, [&](const fs::path& place) { return os::is_within(path, place); }))
    return false;
  if (os::is_within(game_.program, path))
    throw Error("refused: the {} pack would empty {}, which holds the game", pack_.id, path.string());
  for (const fs::path& entry : os::list_folder(path)) os::Territory(path).remove(entry);
  return true;
}

void InPlace::clear(std::vector<fs::path> paths) {
  if (paths.empty()) return;
  // A link that is in the way goes, and what it points to stays.
  for (fs::path& path : paths) require_unneeded(path = os::normal_path(path.parent_path()) / path.filename());
  guard(paths);
  for (const fs::path& path : paths) {
    os::Territory(path).remove();
    fs::create_directories(path.parent_path());
  }
}

void InPlace::replace_program(const fs::path& program, const std::string& decoy) {
  if (fs::exists(set_aside(program))) {
    throw Error(
        "{} is left from a run with another data folder: run any modproof command with that, or rename it to {}",
        set_aside(program).string(), program.filename().string());
  }
  const fs::path unfinished = set_aside(program).string() + "-decoy";
  guard({program, set_aside(program), unfinished});
  const os::Territory folder(program.parent_path());
  folder.move(program, set_aside(program));
  // A kill must not leave half a decoy, which would pass for an update.
  os::write_file(unfinished, decoy);
  fs::permissions(unfinished, fs::status(set_aside(program)).permissions());
  folder.move(unfinished, program);
}

}  // namespace modproof
