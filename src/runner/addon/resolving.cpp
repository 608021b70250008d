// From the ids that a test names to all the addons that it gets, in their order.

#include <algorithm>
#include <memory>

#include "os/files/files.hpp"
#include "runner/addon/catalog.hpp"
#include "runner/installation/placeholders.hpp"

namespace modproof {
namespace {

void require_one_copy_each(const std::vector<const Addon*>& addons) {
  std::map<std::string, const Addon*> holders;
  for (const Addon* addon : addons) {
    for (const std::string& member : addon->members) {
      const Addon* other = holders.try_emplace(member, addon).first->second;
      if (other == addon) continue;
      throw Error("{} and {} both hold {}, and the game would load only one: leave one out of the test",
                  other->folder.string(), addon->folder.string(), member);
    }
  }
}

}  // namespace

// Else a test would run on whichever copy this machine has.
void AddonCatalog::require_locked(const Addon::Requirement& wanted, const std::string& by) const {
  if (!wanted.git.empty() && !lock_.contains(wanted.id) && std::ranges::count(named_, by, &Addon::id) > 0)
    throw Unavailable("unavailable: {}: needs {} from its repository, which is not fetched: run `modproof deps`",
                      by, wanted.id);
  for (const auto& [id, pin] : lock_) {
    const bool is_under_test = std::ranges::count(named_, id, &Addon::id) > 0;
    if (!locked_.contains(id) && !is_under_test)
      throw Unavailable("unavailable: {}: needs {} as {} has it, which is not fetched: run `modproof deps`", by, id,
                        lock_name);
    if (id == wanted.id && !wanted.git.empty() && std::ranges::count(named_, by, &Addon::id) > 0 &&
        (pin.git != wanted.git || pin.ref != wanted.ref))
      throw Unavailable("unavailable: {}: needs {} from another source than {} has: run `modproof deps`", by, id,
                        lock_name);
  }
}

std::string AddonCatalog::explain_absence(const Addon::Requirement& wanted) const {
  if (const auto broken = unreadable_.find(wanted.id); broken != unreadable_.end()) return broken->second;
  Names places;
  if (wanted.may_be_built_in && !built_in_folders_.empty()) places.push_back(base_.empty() ? "the game" : base_);
  for (const fs::path& folder : searched_folders()) add_once(places, os::normal_path(folder).string());
  Names known;
  for (const auto& entry : addons_) known.push_back(entry.first);
  const auto meant = near_miss(wanted.id, known);
  const std::string& source = pack_.addons.how_to_get;
  const bool can_be_fetched = !wanted.git.empty() || !pack_.addons.contentdb.empty();
  return fmt::format(
      "not found{}: {}{}{}put it beside this addon, or pass --addon-path",
      places.empty() ? "" : " in " + join(places), meant ? fmt::format("did you mean {}? If not, ", *meant) : "",
      !can_be_fetched          ? ""
      : wanted.may_be_built_in ? "run `modproof deps`, or "
                               : "have it under \"requires\" in modproof.json and run `modproof deps`, or ",
      source.empty() ? "" : expand(source, {{"id", wanted.id}}) + " and ");
}

void AddonCatalog::visit(const Addon::Requirement& wanted, const std::string& by, std::vector<const Addon*>& seen,
                         std::vector<const Addon*>& ordered) {
  // The game's own is what a player has, unless that very addon is under test.
  const Addon* chosen = known(wanted.id);
  const bool is_under_test =
      chosen != nullptr && (chosen->is_other_version || std::ranges::count(named_, chosen) > 0);
  if (wanted.may_be_built_in && !is_under_test && built_in().contains(wanted.id)) return;
  if (!is_under_test) require_locked(wanted, by);
  // One that the test has already may hold it.
  const auto holder = std::ranges::find_if(seen, [&](const Addon* other) { return other->has_member(wanted.id); });
  const Addon* addon = holder != seen.end() ? *holder : find(wanted.id);
  if (addon == nullptr && wanted.may_be_built_in && built_in().empty()) return;
  if (addon == nullptr)
    throw Unavailable("unavailable: {}: needs the addon {} ({})", by, wanted.id, explain_absence(wanted));
  if (!addon->comes_with_launcher && !version_satisfies(addon->version, wanted.version)) {
    throw Unavailable("unavailable: {}: needs the addon {} {} ({} has {})", by, wanted.id, wanted.version,
                      addon->folder.string(), addon->version.empty() ? "no version" : addon->version);
  }
  if (std::ranges::find(seen, addon) != seen.end()) return;
  seen.push_back(addon);
  for (const Addon::Requirement& requirement : addon->requirements) visit(requirement, addon->id, seen, ordered);
  ordered.push_back(addon);
}

// A mod often names the mods of several games, so no machine could bring them all.
void AddonCatalog::visit_optional(const Addon& addon, std::vector<const Addon*>& seen,
                                  std::vector<const Addon*>& ordered) {
  for (const std::string& id : addon.optional) {
    if (find_named(pack_.addons.frameworks, id) != nullptr) continue;
    std::vector<const Addon*> seen_with_it = seen;
    std::vector<const Addon*> with_it = ordered;
    try {
      visit({id, "", true}, addon.id, seen_with_it, with_it);
      require_one_copy_each(with_it);
      seen = std::move(seen_with_it);
      ordered = std::move(with_it);
    } catch (const Error& lack) {
      const bool is_itself_missing = find(id) == nullptr;
      optional_left_out_.push_back(fmt::format("{} runs without the optional {} ({})", addon.id, id,
                                               is_itself_missing ? explain_absence({id, "", true}) : lack.what()));
    }
  }
}

std::vector<const Addon*> AddonCatalog::resolve(const Names& ids, const std::string& base) {
  base_ = base;
  for (const std::string& id : ids) {
    if (by_path_.contains(id)) chosen_by_path_.push_back(&by_path_.at(id));
  }
  const std::shared_ptr<void> afterwards(nullptr, [this](void*) { chosen_by_path_.clear(); });
  std::vector<const Addon*> seen;
  std::vector<const Addon*> ordered;
  for (const std::string& id : ids) visit({id, ""}, "addons", seen, ordered);
  require_one_copy_each(ordered);
  optional_left_out_.clear();
  for (const std::string& id : brings_optional_ ? ids : Names()) {
    if (const Addon* addon = find(id)) visit_optional(*addon, seen, ordered);
  }
  return ordered;
}

}  // namespace modproof
