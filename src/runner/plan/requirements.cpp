#include "runner/plan/requirements.hpp"

#include <algorithm>
#include <ranges>

#include "os/files/files.hpp"
#include "runner/addon/settings_file.hpp"
#include "runner/installation/loader.hpp"
#include "runner/plan/applied_addons.hpp"
#include "runner/sandbox/games_settings.hpp"
#include "runner/suite/settings.hpp"
#include "steps/internal.hpp"

namespace modproof {
namespace {

// Each test runs its script anew. With more tests in it, a start of its own in which it runs once costs less.
constexpr std::size_t most_tests_to_run_past = 200;

// Else the game would start from the first-run profile, and nobody would notice.
void require_saves(const Fixture& fixture, const EnvironmentKind& kind) {
  for (const Parameter& key : kind.keys) {
    for (const std::string& file : key.holds) {
      if (fixture.files.contains("save/" + file)) continue;
      throw Error("the fixture {} has no save/{}, which a {} needs: capture the folder that holds it",
                  fixture.folder.string(), file, kind.name);
    }
  }
}

// `place` is "<file>:<key>". Empty if the fixture does not say.
std::string setting_of(const Fixture& fixture, const std::string& place) {
  const std::size_t colon = place.rfind(':');
  const std::string file = "save/" + place.substr(0, colon);
  return fixture.files.contains(file) ? read_settings(os::read_file(fixture.folder / file))[place.substr(colon + 1)]
                                      : "";
}

void require_sound_checks(const Needs& needs) {
  if (!needs.flaws.empty()) throw Error(needs.flaws.front());
  // Code in the game may sample one too.
  if (!needs.unsampled.empty() && !needs.runs_code)
    throw Error("{}: add a sample step with that `as`",
                unknown_name("series", needs.unsampled.front(), needs.sampled));
}

// Everything that must be equal for two tests to share a start.
std::string identity(const StartSpec& spec, const Test& test, const Pack& pack) {
  Json environment = spec.environment.settings;
  if (spec.fixture) environment["fixture"] = spec.fixture->folder.string();
  Json addons = Json::object();
  for (const Addon* addon : spec.addons) addons[addon->folder.string()] = spec.settings_of(*addon);
  return to_text({environment, spec.addons.empty() ? Json(test.body->addons) : addons, spec.graphics, spec.pad,
                  spec.holder != nullptr ? spec.holder->id : "", spec.preloaded,
                  spec.settings.value(pack.id, Json())});
}

}  // namespace

Requirements::Requirements(Workspace& workspace, const Variant& variant, const PlanOptions& options, Names& notes)
    : workspace_(workspace),
      variant_(variant),
      game_(variant.game),
      headed_(options.headed),
      is_attached_(options.attach),
      notes_(notes),
      abilities_(workspace.pack, variant.game, options),
      functions_(workspace) {}

void Requirements::describe_start(const Suite& suite, const Test& test, StartSpec& spec) {
  spec.graphics =
      spec.graphics || headed_ || workspace_.pack.launch.always_has_graphics || test.environment.needs_graphics();
  spec.pad = test.body->needs.pad;
  if (const auto refusal = test.environment.refusal()) throw Error(*refusal);
  if (const std::string name = test.environment.fixture(); !name.empty()) {
    abilities_.require_own_start("fixture");
    spec.fixture = open_fixture(name, suite.file.parent_path());
    require_saves(*spec.fixture, *test.environment.kind);
  }
  bring_addons(test.body->addons, spec);
}

void Requirements::change_variant(const Json& change, const Suite& suite, Names& ids, StartSpec& spec) {
  read_strictly(Json{{"restart", change}}, [&](const Node& step) {
    Fields fields(step.members().at(0));
    if (const auto addons = fields.find("addons"))
      ids = read_addon_list(*addons, suite.file.parent_path(), workspace_.catalog);
    if (const auto settings = fields.find("settings"))
      SettingsReader(workspace_.catalog, ids, false).read_all(*settings, spec.settings);
    return true;
  });
  bring_addons(ids, spec);
}

void Requirements::follow_breaks(PlannedTest& planned, StartSpec& first) {
  const Suite& suite = *planned.suite;
  const TestBody& body = *planned.test->body;
  const auto keep_holder = [&](StartSpec& spec) {
    spec.holder =
        body.needs.has_functions() && std::ranges::count(spec.addons, suite.addon) == 0 ? suite.addon : nullptr;
  };
  keep_holder(first);
  Names ids = body.addons;
  for (const Needs::Break& own : body.needs.breaks) {
    const StartSpec& now = planned.changes.empty() ? first : *planned.changes.back();
    Json change = own.restart;
    if (!own.function.empty()) {
      abilities_.require_ability("fn");
      std::vector<const Addon*> holders = now.addons;
      holders.insert(holders.begin(), suite.addon);
      const FunctionFinder::Found found = functions_.find(own.function, suite, holders);
      first.graphics = first.graphics || (found.uses_graphics && !body.graphics);
      if (found.declared != nullptr && found.declared->options.contains("restart"))
        change = found.declared->options["restart"];
      if (found.call.listed > most_tests_to_run_past && planned.changes.empty())
        first.preloaded = {found.call.addon, found.call.file};
      planned.functions.push_back({found.call, !change.empty()});
    } else {
      abilities_.require_own_start("restart");
    }
    if (change.empty()) continue;
    auto next = std::make_shared<StartSpec>(now);
    next->preloaded.clear();
    change_variant(change, suite, ids, *next);
    keep_holder(*next);
    planned.changes.push_back(std::move(next));
  }
}

void Requirements::examine(PlannedTest& planned) {
  const Test& test = *planned.test;
  const TestBody& body = *test.body;
  planned.measures_frames = body.needs.measures_frames;
  StartSpec spec{
      test.environment, {}, test.settings, nullptr, body.graphics.value_or(false) || body.needs.graphics};
  try {
    if (body.is_unavailable) throw Unavailable(body.unlisted);
    if (!body.unlisted.empty()) throw Error(body.unlisted);
    describe_start(*planned.suite, test, spec);
    require_sound_checks(body.needs);
    follow_breaks(planned, spec);
    abilities_.require_needs(test, spec.graphics);
    // With no game, nothing starts. One that is being played may have any addons.
    if (const auto& launcher = workspace_.pack.addons.launcher; launcher && (game_ || is_attached_)) {
      require_applied(*launcher, game_, spec);
      for (const auto& changed : planned.changes) require_applied(*launcher, game_, *changed);
    } else if (launcher) {
      add_once(notes_, "without the game, no addon is confirmed, nor its version and settings");
    }
  } catch (const Unavailable& lack) {
    planned.obstacle = lack.what();
    planned.is_unavailable = true;
  } catch (const Error& fault) {
    planned.obstacle = fault.what();
  }
  std::shared_ptr<const StartSpec>& shared = specs_[identity(spec, test, workspace_.pack)];
  if (!shared) shared = std::make_shared<StartSpec>(std::move(spec));
  planned.spec = shared;
}

std::shared_ptr<const Fixture> Requirements::open_fixture(const std::string& name, const fs::path& beside) {
  std::optional<fs::path> folder = Fixture::find(name, {beside, Fixture::store()});
  // A store has `fixtures/a` as `a`.
  if (const fs::path last = fs::path(name).filename(); !folder && !last.empty())
    folder = Fixture::find(last.string(), {Fixture::store()});
  if (!folder) {
    throw Unavailable("unavailable: fixture: needs {} (it is not in {} or in the store, {})", name, beside.string(),
                      Fixture::store().string());
  }
  auto& [fixture, damage] = fixtures_[*folder];
  if (!fixture) {
    fixture = std::make_shared<Fixture>(Fixture::load(*folder));
    damage = fixture->damage();
    const auto note = game_ ? fixture->build_note(game_->program, game_->bindings.version()) : std::nullopt;
    if (note) notes_.push_back(*note);
  }
  if (!damage.empty()) throw Error("the fixture {} is damaged: {}", name, join(damage, "; "));
  return fixture;
}

void Requirements::require_fixtures_addons(const StartSpec& spec) {
  for (const auto& [id, version] : spec.fixture->addons) {
    if (std::ranges::find(spec.addons, id, &Addon::id) != spec.addons.end()) continue;
    throw Unavailable(
        "unavailable: fixture: needs the addon {} ({} lists it, and {})", id, spec.fixture->manifest().string(),
        workspace_.catalog.find(id) != nullptr ? "it is not among the test's addons" : "it was not found");
  }
}

std::vector<const Addon*> Requirements::resolve(Names ids, const std::string& base) const {
  AddonCatalog& catalog = workspace_.catalog;
  for (const Addon* addon :
       variant_.other_versions.empty() ? std::vector<const Addon*>() : catalog.resolve(ids, base)) {
    const auto other = variant_.other_versions.find(addon->id);
    if (other == variant_.other_versions.end() || addon->is_other_version) continue;
    std::ranges::replace(ids, addon->id, other->second);
    ids.push_back(other->second);
  }
  std::vector<const Addon*> addons = catalog.resolve(ids, base);
  for (const Addon*& addon : addons) addon = catalog.without(*addon, variant_.without);
  std::erase(addons, nullptr);
  return addons;
}

void Requirements::bring_addons(const Names& ids, StartSpec& spec) {
  const Pack& pack = workspace_.pack;
  for (const AddonFolder& kind : pack.addons.folders) {
    const Parameter* key = find_named(spec.environment.kind->keys, kind.chosen_by);
    if (key == nullptr) continue;
    Json& chosen = spec.environment.settings[kind.chosen_by];
    for (const std::string& id : spec.fixture ? Names() : ids) {
      const Addon* addon = workspace_.catalog.find(id);
      if (addon != nullptr && addon->goes_whole_as(pack) == &kind && chosen == key->fallback) chosen = addon->id;
    }
    spec.base = spec.fixture ? setting_of(*spec.fixture, kind.chosen_in) : display(chosen);
  }
  spec.addons = resolve(ids, spec.base);
  for (const std::string& note : workspace_.catalog.optional_left_out()) add_once(notes_, note);
  settings_for_game(pack, spec);  // an addon's defaults have not been checked yet
  for (const Addon* addon : spec.addons) require_content(*addon);
  for (const Addon* addon : std::views::reverse(spec.addons)) require_loader(*addon);
  spec.fixture ? require_fixtures_addons(spec) : require_base(spec);
}

// A game may take a folder whose name has an ending more or less, so only it can refuse those.
void Requirements::require_base(const StartSpec& spec) {
  const Pack& pack = workspace_.pack;
  const auto kind =
      std::ranges::find_if(pack.addons.folders, [](const AddonFolder& one) { return !one.how_to_get.empty(); });
  if (!game_ || kind == pack.addons.folders.end() || spec.base.empty() ||
      std::ranges::count(spec.addons, spec.base, &Addon::id) > 0)
    return;
  if (!bases_) {
    bases_.emplace();
    for (const fs::path& folder : built_in_addon_folders(pack, workspace_.game_dir))
      bases_->push_back(folder.parent_path().filename().string());
  }
  if (std::ranges::any_of(*bases_, [&](const std::string& name) {
        return name.starts_with(spec.base) || spec.base.starts_with(name);
      }))
    return;
  throw Unavailable("unavailable: {}: needs {}, which is not installed{}: {}", kind->chosen_by, spec.base,
                    bases_->empty() ? "" : fmt::format(" (there is {})", join(*bases_)), kind->how_to_get);
}

void Requirements::require_content(const Addon& addon) {
  const Pack& pack = workspace_.pack;
  if (pack.addons.launcher) return;
  if (!pack.has_our_host() && pack.addons.folders.empty()) {
    throw Unavailable(
        R"(unavailable: addons: needs {} in the game (the {} pack can neither install nor confirm it): for a test of the game as it is, write "addons": [])",
        addon.id, pack.id);
  }
  const auto [entry, is_new] = examined_.try_emplace(&addon);
  if (is_new) {
    entry->second = addon.why_untestable(pack);
    if (const Names parts = addon.left_out(pack); entry->second.empty() && !parts.empty())
      notes_.push_back(
          fmt::format("of the addon {}, the game does not get {}", addon.id, shortened(join(parts), 500)));
  }
  if (!entry->second.empty()) throw Error("the addon {} did not load: {}", addon.id, entry->second);
}

void Requirements::require_loader(const Addon& addon) const {
  const AddonFolder* kind = addon.goes_whole_as(workspace_.pack);
  if (!game_ || kind == nullptr || !kind->loader) return;
  try {
    find_loader(*kind->loader, *game_);
  } catch (const Error& lack) {
    throw Unavailable("unavailable: {}: needs {}: {}", addon.id, kind->loader->name, lack.what());
  }
}

}  // namespace modproof
