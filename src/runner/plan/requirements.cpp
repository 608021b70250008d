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

// Empty if it can be.
std::string why_untestable(const Addon& addon, const Pack& pack) {
  if (addon.mods(pack).empty() && !os::list_folder(addon.folder / "native").empty()) {
    return fmt::format("{} holds no library (*{}): build the mod first", (addon.folder / "native").string(),
                       pack.library_suffix());
  }
  if (addon.has_content(pack)) return {};
  Names read = names_of(pack.addons.folders);
  read.emplace_back("native");
  for (const fs::path& entry : os::list_folder(addon.root)) {
    const std::string name = entry.filename().string();
    const auto meant =
        fs::is_directory(entry) && std::ranges::count(read, name) == 0 ? near_miss(name, read) : std::nullopt;
    if (meant) return fmt::format("the game reads {}/, not {}/", *meant, name);
  }
  const std::string lack = fmt::format("nothing in {} reaches the game", addon.folder.string());
  if (const auto meant = addon.probably_meant(pack))
    return fmt::format("{}; {} is probably meant, so keep the tests and any modproof.json there", lack,
                       meant->string());
  if (!addon.requirements.empty() && addon.left_out(pack).empty()) return {};
  Names signs;
  for (const AddonFolder& kind : pack.addons.folders)
    std::ranges::copy(names_of(kind.markers), std::back_inserter(signs));
  for (const std::string& folder : read) signs.push_back(folder + "/");
  return fmt::format(R"({}, which looks for {}; for a test of the stock game, write "addons": [])", lack,
                     join(signs));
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
      bindings_(game_ ? game_->bindings : Bindings(workspace.pack.rows, std::nullopt, "")),
      headed_(options.headed),
      is_attached_(options.attach),
      notes_(notes),
      functions_(workspace) {}

void Requirements::describe_start(const Suite& suite, const Test& test, StartSpec& spec) {
  spec.settings.update(variant_.settings, true);
  spec.graphics =
      spec.graphics || headed_ || workspace_.pack.launch.always_has_graphics || test.environment.needs_graphics();
  spec.pad = test.body->needs.pad;
  if (const auto refusal = test.environment.refusal()) throw Error(*refusal);
  if (const std::string name = test.environment.fixture(); !name.empty()) {
    if (is_attached_) throw Unavailable("unavailable: fixture: needs a start of modproof's own, not --attach");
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
      require_ability("fn");
      std::vector<const Addon*> holders = now.addons;
      holders.insert(holders.begin(), suite.addon);
      const FunctionFinder::Found found = functions_.find(own.function, suite, holders);
      first.graphics = first.graphics || (found.uses_graphics && !body.graphics);
      if (found.declared != nullptr && found.declared->options.contains("restart"))
        change = found.declared->options["restart"];
      if (found.call.listed > most_tests_to_run_past && planned.changes.empty())
        first.preloaded = {found.call.addon, found.call.file};
      planned.functions.push_back({found.call, !change.empty()});
    } else if (is_attached_) {
      throw Unavailable("unavailable: restart: needs a start of modproof's own, not --attach");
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
    require_needs(test, spec.graphics);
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
    const auto note = game_ ? fixture->build_note(game_->program, bindings_.version()) : std::nullopt;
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
    entry->second = why_untestable(addon, pack);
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

void Requirements::require(const std::string& what, const Names& rows) const {
  if (const auto lost = bindings_.unavailable(what, rows)) throw Unavailable(*lost);
}

void Requirements::require_ability(const std::string& what) const {
  if (const auto lack = workspace_.pack.lack_of(what)) throw Unavailable(*lack);
}

// Telemetry has only what its pack describes.
template <class Items>
void require_sent(const std::string& what, const std::string& name, const Items& sent) {
  if (find_named(sent, name) != nullptr) return;
  const std::optional<std::string> meant = near_miss(name, names_of(sent));
  throw Unavailable("unavailable: {}: needs {} (it is not in the telemetry{})", what, name,
                    meant ? fmt::format(": did you mean \"{}\"?", *meant) : "");
}

// What the pack does not declare may be a mod's, so only the running game can refuse it.
void Requirements::require_value(const std::string& user, const std::string& path, const Needs& needs) const {
  const std::optional<ValuePath> parsed = ValuePath::parse(path);
  if (!parsed) return;
  const std::optional<Telemetry>& telemetry = workspace_.pack.telemetry;
  if (telemetry && (user != "value" || !needs.stored.contains(path)))
    require_sent(user, parsed->shape, telemetry->values);
  if (path == "ui.screen") require(user, workspace_.pack.vocabulary.screen_needs);
  if (const ValueKind* kind = find_named(workspace_.pack.vocabulary.values, parsed->shape))
    require(user, kind->needs);
}

void Requirements::require_event(const std::string& event) const {
  if (event == quit_event && is_attached_)
    throw Unavailable("unavailable: {}: needs a start of modproof's own, not --attach", event);
  if (event == quit_event) return;
  require_ability("event");
  if (const auto& telemetry = workspace_.pack.telemetry) require_sent("event", event, telemetry->events);
  if (const EventKind* kind = find_named(workspace_.pack.vocabulary.events, event)) require(event, kind->needs);
}

void Requirements::require_needs(const Test& test, bool graphics) {
  using Kind = Needs::Need::Kind;
  const Pack& pack = workspace_.pack;
  const Needs& needs = test.body->needs;
  if (!is_attached_) require(test.environment.kind->name, test.environment.needs(pack));
  for (const auto& [kind, user, names] : needs.all) {
    if (kind == Kind::ability) require_ability(user);
    if (kind == Kind::rows) require(user, names);
    if (kind == Kind::value) require_value(user, names.at(0), needs);
    if (kind == Kind::event) require_event(user);
  }
  if (needs.measures_frames && is_attached_)
    throw Unavailable("unavailable: perf: needs a start of modproof's own, not --attach");
  if (!graphics || !game_ || headed_ || is_attached_) return;
  if (!lack_of_graphics_) lack_of_graphics_ = lack_of_graphics(pack, game_).value_or("");
  if (!lack_of_graphics_->empty()) throw Unavailable(*lack_of_graphics_);
}

}  // namespace modproof
