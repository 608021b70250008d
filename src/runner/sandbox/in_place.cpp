#include "runner/sandbox/in_place.hpp"

#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/system.hpp"
#include "runner/guard/aside.hpp"
#include "runner/guard/mirror.hpp"

namespace modproof {

InPlace::InPlace(const Pack& pack, const Installation& game, const fs::path& sandbox, std::vector<fs::path> needed)
    : pack_(pack), game_(game), sandbox_(sandbox), needed_(std::move(needed)) {
  if (pack.launch.most_at_once != 1) return;
  // An earlier start's may still be open, and what the player has done since is not known.
  Journal(pack.id).finish(Journal::Since::unknown);
  needed_.insert(needed_.end(), {sandbox, os::user_home_folder(), os::data_folder(), pack.folder, tools_folder()});
  for (fs::path& path : needed_) path = os::normal_path(path);
}

InPlace::~InPlace() {
  try {
    if (has_journal_) Journal(pack_.id).finish(Journal::Since::our_game);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it stays open, and the next to try says why
  }
}

void InPlace::guard(const Placeholders& placeholders, const std::vector<fs::path>& emptied) {
  for (const std::string& place : pack_.saves.guarded) {
    const fs::path path = expand(place, placeholders);
    if (!path.is_absolute())
      throw Error("the pack guards \"{}\", which must start at {{game}} or another folder", place);
    guarded_.push_back(os::normal_path(path));
    require_unneeded(guarded_.back());
  }
  std::set<fs::path> unwanted;
  for (const fs::path& folder : emptied) {
    const fs::path place = os::normal_path(folder);
    if (!is_guarded(place)) continue;
    if (os::is_within(game_.program, place))
      throw Error("refused: the {} pack would empty {}, which holds the game", pack_.id, place.string());
    unwanted.insert(place);
  }
  for (const fs::path& place : std::set(guarded_.begin(), guarded_.end())) {
    if (sandbox_.holds(place) || is_claimed(place)) continue;
    claim(place);
    sandbox_.make_folder(staged(place).parent_path());
    if (!unwanted.contains(place)) mirror(place, staged(place));
  }
  for (const fs::path& place : unwanted) sandbox_.make_folder(clear(place));
  for (std::size_t i = 0; i < guarded_.size(); ++i) {
    if (pack_.saves.guarded[i].ends_with('/')) sandbox_.make_folder(staged(guarded_[i]));
  }
}

std::vector<fs::path> InPlace::guarded() const {
  std::vector<fs::path> places;
  for (const fs::path& place : guarded_) places.push_back(staged(place));
  return places;
}

bool InPlace::is_guarded(const fs::path& folder) const {
  return std::ranges::any_of(guarded_, [&](const fs::path& place) { return os::is_within(folder, place); });
}

bool InPlace::is_claimed(const fs::path& place) const {
  const auto after = claims_.upper_bound(place);
  return after != claims_.begin() && os::is_within(place, *std::prev(after));
}

fs::path InPlace::staged(const fs::path& place) const {
  if (!is_claimed(place)) return place;
  return sandbox_.root() / "in-place" / place.root_name().string().substr(0, 1) / place.relative_path();
}

// Links are followed as the game will find them.
fs::path InPlace::resolve_folder(const fs::path& folder, int links_left) const {
  if (claims_.empty() || !folder.has_relative_path()) return os::normal_path(folder);
  const fs::path place = resolve(folder, links_left);
  if (!os::stamp_of(staged(place)).is_link()) return place;
  if (os::is_windows) return os::normal_path(place);
  if (links_left == 0) throw Error("the links at {} lead in a circle", folder.string());
  return resolve_folder(place.parent_path() / fs::read_symlink(staged(place)), links_left - 1);
}

fs::path InPlace::resolve(const fs::path& path, int links_left) const {
  const fs::path folder = resolve_folder(fs::absolute(path).parent_path(), links_left);
  const fs::path name = path.filename();
  return name.empty() || name == "." ? folder : name == ".." ? folder.parent_path() : folder / name;
}

void InPlace::require_unneeded(const fs::path& place) const {
  for (const fs::path& path : needed_) {
    if (!os::is_within(path, place)) continue;
    throw Error(
        "refused: the {} pack replaces {} for the test, and with it {}, which must stay: move that elsewhere",
        pack_.id, place.string(), path.string());
  }
}

// Where a path is missing, what changes is the first folder that is made on the way to it.
void InPlace::claim(fs::path place) {
  if (sandbox_.holds(place) || is_claimed(place)) return;
  if (pack_.launch.most_at_once != 1) {
    throw Error("refused: {} is outside the sandbox, and the {} pack allows several games at a time",
                place.string(), pack_.id);
  }
  while (!os::stamp_of(place.parent_path()).exists()) place = place.parent_path();
  auto inner = claims_.upper_bound(place);
  while (inner != claims_.end() && os::is_within(*inner, place)) inner = claims_.erase(inner);
  claims_.insert(place);
}

fs::path InPlace::clear(const fs::path& path) {
  const fs::path place = resolve(path);
  if (!sandbox_.holds(place)) require_unneeded(place);
  claim(place);
  sandbox_.remove(staged(place));
  sandbox_.make_folder(staged(place).parent_path());
  return staged(place);
}

fs::path InPlace::hide(const fs::path& addon, const fs::path& detour, const fs::path& output) {
  claim(addon);
  sandbox_.remove(staged(addon));
  sandbox_.make_folder(detour);
  if (std::ranges::count(detours_, detour, &os::Cover::target) == 0) detours_.push_back({addon, detour, {}});
  if (os::is_within(output, addon)) detours_.push_back({output, output, {}});
  return staged(addon);
}

void InPlace::replace_program(const fs::path& program, const std::string& decoy) { decoy_ = {program, decoy}; }

void InPlace::open_journal() {
  if (!std::exchange(has_journal_, true)) Journal(pack_.id).open(Journal::Game::of(pack_, game_));
}

// A name cannot be added to a folder for the game alone, nor taken from it. So that whole folder is covered, by one
// in which its other entries show through.
void InPlace::cover() {
  std::map<fs::path, os::Cover> laid;
  for (const fs::path& place : claims_) {
    const os::Stamp real = os::stamp_of(place);
    const fs::path made = staged(place);
    if (std::ranges::count(guarded_, place) > 0 && real.exists() && real.type == os::stamp_of(made).type) {
      laid[place] = {made, place, {}};
      continue;
    }
    const auto [entry, is_new] = laid.try_emplace(place.parent_path(), made.parent_path(), place.parent_path());
    os::Cover& folder = entry->second;
    for (const fs::directory_entry& other :
         is_new ? fs::directory_iterator(folder.target) : fs::directory_iterator()) {
      if (claims_.contains(other.path())) continue;
      const fs::path stub = folder.source / other.path().filename();
      if (other.is_symlink()) {
        sandbox_.remove(stub);
        sandbox_.link(fs::read_symlink(other), stub);
        continue;
      }
      other.is_directory() ? sandbox_.make_folder(stub) : sandbox_.write(stub, "");
      folder.kept.push_back(stub.filename().string());
    }
  }
  covers_.clear();
  for (auto& entry : laid) covers_.push_back(std::move(entry.second));
  covers_.insert(covers_.end(), detours_.begin(), detours_.end());
}

void InPlace::move_or_copy(const fs::path& place) {
  if (!sandbox_.try_to_move(staged(place), os::Territory(place), place)) mirror(staged(place), place);
}

void InPlace::move_in(const fs::path& folder, const Names& names) {
  std::vector<fs::path> places;
  for (const std::string& name : names) places.push_back(folder / name);
  for (const fs::path& made : names.empty() ? os::list_folder(staged(folder)) : std::vector<fs::path>())
    places.push_back(folder / made.filename());
  Names ours;
  for (const fs::path& place : places) {
    ours.push_back(Aside::mark_of(place, staged(place)));
    for (const fs::path& file : os::list_files(staged(place)))
      ours.push_back(Aside::mark_of(place / file, staged(place) / file));
  }
  open_journal();
  Journal(pack_.id).move_aside(folder, names, ours);
  for (const fs::path& place : places) {
    if (os::stamp_of(place).exists()) throw Error("{} came while the test was set up: try again", place.string());
    move_or_copy(place);
  }
}

void InPlace::lay() {
  if (!claims_.empty() && !os::can_cover()) {
    // A guarded folder itself stays, with its lock and whoever watches it.
    std::map<fs::path, Names> by_folder;
    for (const fs::path& place : claims_) {
      if (std::ranges::any_of(moved_in_, [&](const fs::path& ours) { return os::is_within(place, ours); })) {
        // The journal has the player's already.
        os::Territory(place).remove();
        if (os::stamp_of(staged(place)).exists()) move_or_copy(place);
      } else if (std::ranges::count(guarded_, place) > 0 && os::stamp_of(place).is_folder() &&
                 fs::is_directory(staged(place))) {
        by_folder[place];
      } else {
        by_folder[place.parent_path()].push_back(place.filename().string());
      }
    }
    for (const auto& [folder, names] : by_folder) move_in(folder, names);
    moved_in_.merge(std::exchange(claims_, {}));
  }
  // A launcher is no child of ours, and sees only the real files.
  if (const auto decoy = std::exchange(decoy_, std::nullopt)) {
    open_journal();
    Journal(pack_.id).replace_program(decoy->first, decoy->second);
  }
  cover();
}

// It may run for hours, and be played.
void InPlace::leave_to_keeper() {
  if (std::exchange(has_journal_, false)) Journal(pack_.id).doubt();
}

}  // namespace modproof
