#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "runner/addon/addon.hpp"
#include "runner/addon/lock.hpp"

namespace modproof {

// Why a test cannot run here, though its file is valid: "unavailable: <what>: needs <thing>".
class Unavailable : public Error {
 public:
  using Error::Error;
};

// The addons that tests can name, by id.
class AddonCatalog {
 public:
  // Others are looked for in the subfolders of `places`, then beside those added, then in those of `installed`.
  // Those in the subfolders of `built_in` come with the game; with no such folder, that is taken on trust.
  AddonCatalog(const Pack& pack, std::vector<fs::path> places, std::vector<fs::path> installed,
               std::vector<fs::path> built_in = {})
      : pack_(pack),
        places_(std::move(places)),
        installed_(std::move(installed)),
        built_in_folders_(std::move(built_in)) {}

  // Throws if another folder has the same id.
  const Addon& add(Addon addon);

  const std::vector<const Addon*>& under_test() const { return named_; }

  // Another version of an addon, which no id leads to. Returns what stands for it in the place of an id.
  // With `id`, it has that one, whatever its folder is called.
  std::string add_by_path(const fs::path& folder, const std::string& id = {});
  // The addon without those of its parts; null if it is one of them, or has no other.
  const Addon* without(const Addon& addon, const Names& ids);
  // From now on, what its lock names wins over any other copy that is not under test. Throws if another addon's
  // lock has another version.
  void follow_lock_of(const Addon& addon);
  bool is_built_in(const std::string& id) { return built_in().contains(id); }
  bool has_built_in() { return !built_in().empty(); }

  // Null if there is none.
  const Addon* find(const std::string& id);

  // These in their order, each after all that it requires. `base` is the name of the built-in addons' folder that
  // counts, or empty for all. Throws Unavailable, or Error if two hold the same mod.
  std::vector<const Addon*> resolve(const Names& ids, const std::string& base = {});

  // From now on, those also bring the addons that they name as optional.
  void bring_optional() { brings_optional_ = true; }
  // For each of those that the last `resolve` could not bring, why.
  const Names& optional_left_out() const { return optional_left_out_; }

  // The files in which the game declares its own settings.
  void read_games_settings_from(std::vector<fs::path> files) { settings_files_ = std::move(files); }
  // Empty if the game is not installed.
  const SettingTypes& games_settings();
  const Pack& pack() const { return pack_; }

 private:
  std::vector<fs::path> searched_folders() const;
  std::string explain_absence(const Addon::Requirement& wanted) const;
  void visit_optional(const Addon& addon, std::vector<const Addon*>& seen, std::vector<const Addon*>& ordered);
  void require_locked(const Addon::Requirement& wanted, const std::string& by) const;
  void search();
  void search_archives(const std::string& id);
  const std::set<std::string>& built_in();
  const Addon* known(const std::string& id) const;
  void consider(const fs::path& folder);
  void visit(const Addon::Requirement& wanted, const std::string& by, std::vector<const Addon*>& seen,
             std::vector<const Addon*>& ordered);

  const Pack& pack_;
  std::vector<fs::path> places_;
  std::vector<fs::path> installed_;
  std::vector<fs::path> built_in_folders_;
  std::string base_;
  std::map<std::string, std::set<std::string>> built_in_;  // by base
  std::map<std::string, Addon> addons_;
  std::map<std::string, Addon> by_path_;
  std::map<std::string, Addon> frameworks_;                  // the pack's own
  std::map<std::pair<const Addon*, Names>, Addon> reduced_;  // by the members that are left
  Lock lock_;
  std::map<std::string, Addon> locked_;            // those of them that are fetched
  std::vector<const Addon*> chosen_by_path_;       // for the test in hand
  std::vector<const Addon*> named_;                // those that were added, not found
  std::map<std::string, std::string> unreadable_;  // why, by folder name
  bool searched_ = false;
  bool brings_optional_ = false;
  Names optional_left_out_;
  std::vector<fs::path> settings_files_;
  std::optional<SettingTypes> games_settings_;
};

}  // namespace modproof
