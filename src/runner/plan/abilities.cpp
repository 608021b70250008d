#include "runner/plan/abilities.hpp"

namespace modproof {
namespace {

// Telemetry has only what its pack describes.
template <class Items>
void require_sent(const std::string& what, const std::string& name, const Items& sent) {
  if (find_named(sent, name) != nullptr) return;
  const std::optional<std::string> meant = near_miss(name, names_of(sent));
  throw Unavailable("unavailable: {}: needs {} (it is not in the telemetry{})", what, name,
                    meant ? fmt::format(": did you mean \"{}\"?", *meant) : "");
}

}  // namespace

Abilities::Abilities(const Pack& pack, const std::optional<Installation>& game, const PlanOptions& options)
    : pack_(pack),
      game_(game),
      bindings_(game ? game->bindings : Bindings(pack.rows, std::nullopt, "")),
      headed_(options.headed),
      is_attached_(options.attach) {}

void Abilities::require_own_start(const std::string& what) const {
  if (is_attached_) throw Unavailable("unavailable: {}: needs a start of modproof's own, not --attach", what);
}

void Abilities::require_rows(const std::string& what, const Names& rows) const {
  if (const auto lost = bindings_.unavailable(what, rows)) throw Unavailable(*lost);
}

void Abilities::require_ability(const std::string& what) const {
  if (const auto lack = pack_.lack_of(what)) throw Unavailable(*lack);
}

// What the pack does not declare may be a mod's, so only the running game can refuse it.
void Abilities::require_value(const std::string& user, const std::string& path, const Needs& needs) const {
  const std::optional<ValuePath> parsed = ValuePath::parse(path);
  if (!parsed) return;
  const std::optional<Telemetry>& telemetry = pack_.telemetry;
  if (telemetry && (user != "value" || !needs.stored.contains(path)))
    require_sent(user, parsed->shape, telemetry->values);
  if (path == "ui.screen") require_rows(user, pack_.vocabulary.screen_needs);
  if (const ValueKind* kind = find_named(pack_.vocabulary.values, parsed->shape)) require_rows(user, kind->needs);
}

void Abilities::require_event(const std::string& event) const {
  if (event == quit_event) return require_own_start(event);
  require_ability("event");
  if (const auto& telemetry = pack_.telemetry) require_sent("event", event, telemetry->events);
  if (const EventKind* kind = find_named(pack_.vocabulary.events, event)) require_rows(event, kind->needs);
}

void Abilities::require_needs(const Test& test, bool graphics) {
  using Kind = Needs::Need::Kind;
  const Needs& needs = test.body->needs;
  if (!is_attached_) require_rows(test.environment.kind->name, test.environment.needs(pack_));
  for (const auto& [kind, user, names] : needs.all) {
    if (kind == Kind::ability) require_ability(user);
    if (kind == Kind::rows) require_rows(user, names);
    if (kind == Kind::value) require_value(user, names.at(0), needs);
    if (kind == Kind::event) require_event(user);
  }
  if (needs.measures_frames) require_own_start("perf");
  if (!graphics || !game_ || headed_ || is_attached_) return;
  if (!lack_of_graphics_) lack_of_graphics_ = lack_of_graphics(pack_, game_).value_or("");
  if (!lack_of_graphics_->empty()) throw Unavailable(*lack_of_graphics_);
}

}  // namespace modproof
