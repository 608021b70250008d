#include "runner/plan/requirements.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "runner/addon/settings_file.hpp"
#include "steps/internal.hpp"

namespace modproof {
namespace {

template <class Kind>
bool has_check(const TestBody& body) {
  const auto among = [](const std::vector<Check>& checks) {
    return std::ranges::any_of(checks, [](const Check& check) { return std::holds_alternative<Kind>(check); });
  };
  return among(body.checks) || std::ranges::any_of(body.steps, [&](const Step& step) {
           const auto* inner = std::get_if<AssertStep>(&step.action);
           return inner != nullptr && among(inner->checks);
         });
}

const std::string& verb_of(const Step& step) {
  const auto* command = std::get_if<CommandStep>(&step.action);
  return command != nullptr ? command->command : step.verb;
}

bool needs_graphics(const Step& step) {
  const std::string& verb = verb_of(step);
  return verb == "pad" || verb == "key" || verb == "capture" || verb == "type" || verb == "click";
}

std::set<std::string> stored_names(const TestBody& body) {
  std::set<std::string> names;
  for (const Step& step : body.steps) {
    std::visit(
        [&](const auto& action) {
          if constexpr (requires { action.as; }) names.insert(action.as);
        },
        step.action);
  }
  return names;
}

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

void require_sound_checks(const TestBody& body) {
  Names sampled;
  const auto require_sound = [&](const std::vector<Check>& checks) {
    for (const Check& check : checks) {
      if (const auto flaw = flaw_of(check)) throw Error(*flaw);
      const auto* series = std::get_if<SeriesCheck>(&check);
      // Code in the game may sample one too.
      const bool has_code = !body.function.empty() || std::ranges::count(body.steps, "command", &Step::verb) > 0;
      if (series != nullptr && !has_code && std::ranges::count(sampled, series->name) == 0)
        throw Error("{}: add a sample step with that `as`", unknown_name("series", series->name, sampled));
    }
  };
  for (const Step& step : body.steps) {
    if (const auto* sample = std::get_if<SampleStep>(&step.action)) sampled.push_back(sample->as);
    if (const auto* inner = std::get_if<AssertStep>(&step.action)) require_sound(inner->checks);
    if (const auto* wait = std::get_if<WaitForValue>(&step.action)) require_sound({wait->check});
    if (const auto* wait = std::get_if<WaitForLog>(&step.action)) require_sound({LogCheck{wait->pattern, {}}});
  }
  require_sound(body.checks);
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
    signs.insert(signs.end(), kind.markers.begin(), kind.markers.end());
  for (const std::string& folder : read) signs.push_back(folder + "/");
  return fmt::format(R"({}, which looks for {}; for a test of the stock game, write "addons": [])", lack,
                     join(signs));
}

// Everything that must be equal for two tests to share a start.
std::string identity(const StartSpec& spec, const Test& test) {
  Json environment = spec.environment.settings;
  if (spec.fixture) environment["fixture"] = spec.fixture->folder.string();
  Json addons = Json::object();
  for (const Addon* addon : spec.addons) addons[addon->id] = spec.settings_of(*addon);
  return to_text({environment, spec.addons.empty() ? Json(test.body->addons) : addons, spec.graphics});
}

}  // namespace

Requirements::Requirements(Workspace& workspace, const std::optional<Installation>& game,
                           const PlanOptions& options, Names& notes)
    : workspace_(workspace),
      game_(game),
      bindings_(game ? game->bindings : Bindings(workspace.pack.rows, std::nullopt, "")),
      headed_(options.headed),
      is_attached_(options.attach),
      notes_(notes) {}

void Requirements::examine(PlannedTest& planned) {
  const Test& test = *planned.test;
  const TestBody& body = *test.body;
  planned.measures_frames = has_check<PerfCheck>(body);
  StartSpec spec{test.environment, {}, test.settings, nullptr, false};
  spec.graphics = headed_ || workspace_.pack.launch.always_has_graphics || test.environment.needs_graphics() ||
                  body.graphics.value_or(false) || planned.measures_frames ||
                  std::ranges::any_of(body.steps, needs_graphics);
  try {
    if (const auto refusal = test.environment.refusal()) throw Error(*refusal);
    if (const std::string name = test.environment.fixture(); !name.empty()) {
      if (is_attached_) throw Unavailable("unavailable: fixture: needs a start of modproof's own, not --attach");
      spec.fixture = open_fixture(name, planned.suite->file.parent_path());
      require_saves(*spec.fixture, *test.environment.kind);
    }
    bring_addons(body.addons, spec);
    // Test functions for the stock game have to be kept somewhere.
    const Addon* holder = planned.suite->addon;
    if (body.addons.empty() && !body.function.empty() && holder != nullptr && !holder->has_content(workspace_.pack))
      spec.addons.push_back(holder);
    if (!body.function.empty()) require_ability("fn");
    require_sound_checks(body);
    if (!body.function.empty() && function_uses_graphics(body.function, spec.addons) && !body.graphics) {
      spec.graphics = true;
    }
    require_rows(test, spec.graphics);
  } catch (const Unavailable& lack) {
    planned.obstacle = lack.what();
    planned.is_unavailable = true;
  } catch (const Error& fault) {
    planned.obstacle = fault.what();
  }
  std::shared_ptr<const StartSpec>& shared = specs_[identity(spec, test)];
  if (!shared) shared = std::make_shared<StartSpec>(std::move(spec));
  planned.spec = shared;
}

std::shared_ptr<const Fixture> Requirements::open_fixture(const std::string& name, const fs::path& beside) {
  const std::optional<fs::path> folder = Fixture::find(name, {beside, Fixture::store()});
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
  spec.addons = workspace_.catalog.resolve(ids, spec.base);
  for (const Addon* addon : spec.addons) require_content(*addon);
  if (spec.fixture) require_fixtures_addons(spec);
}

bool Requirements::function_uses_graphics(const std::string& name, const std::vector<const Addon*>& addons) {
  Names known;
  for (const Addon* addon : addons) {
    const auto [entry, is_new] = test_functions_.try_emplace(addon);
    if (is_new) entry->second = find_test_functions(*addon, workspace_.pack);
    if (const TestFunction* function = find_named(entry->second, name)) return function->uses_graphics;
    for (const TestFunction& function : entry->second) known.push_back(function.name);
  }
  if (!known.empty()) throw Error(unknown_name("fn", name, known));
  if (workspace_.pack.lua) {
    throw Unavailable("unavailable: fn: needs modproof.test(\"{}\", ...) in a file tests/*.test.lua of the addon",
                      name);
  }
  throw Unavailable("unavailable: fn: needs a test library with {} in the addon's tests/native/ (build it)", name);
}

void Requirements::require_content(const Addon& addon) {
  const Pack& pack = workspace_.pack;
  const auto [entry, is_new] = examined_.try_emplace(&addon);
  if (is_new && !pack.has_our_host() && pack.addons.folders.empty()) {
    notes_.push_back(fmt::format("the {} pack installs no addon: {} is tested only if the game has it already",
                                 pack.id, addon.id));
  } else if (is_new) {
    entry->second = why_untestable(addon, pack);
    if (const Names parts = addon.left_out(pack); entry->second.empty() && !parts.empty())
      notes_.push_back(
          fmt::format("of the addon {}, the game does not get {}", addon.id, shortened(join(parts), 500)));
  }
  if (!entry->second.empty()) throw Error("the addon {} did not load: {}", addon.id, entry->second);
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
void Requirements::require_value(const std::string& verb, const std::string& path) const {
  const std::optional<ValuePath> parsed = ValuePath::parse(path);
  if (!parsed) return;
  const std::optional<Telemetry>& telemetry = workspace_.pack.telemetry;
  if (telemetry && (verb != "value" || !stored_.contains(path)))
    require_sent(verb, parsed->shape, telemetry->values);
  if (path == "ui.screen") require(verb, workspace_.pack.vocabulary.screen_needs);
  if (const ValueKind* kind = find_named(workspace_.pack.vocabulary.values, parsed->shape))
    require(verb, kind->needs);
}

void Requirements::require_event(const std::string& event) const {
  require_ability("event");
  if (const auto& telemetry = workspace_.pack.telemetry) require_sent("event", event, telemetry->events);
  if (const EventKind* kind = find_named(workspace_.pack.vocabulary.events, event)) require(event, kind->needs);
}

void Requirements::require_for_checks(const std::vector<Check>& checks) const {
  for (const Check& check : checks) {
    if (const auto* event = std::get_if<EventCheck>(&check)) require_event(event->event);
    if (const auto* value = std::get_if<ValueCheck>(&check)) {
      for (const std::string& name : value->names()) require_value("value", name);
    }
    if (std::holds_alternative<LogCheck>(check)) require_ability("log");
    if (std::holds_alternative<PerfCheck>(check)) {
      require_ability("perf");
      if (is_attached_) throw Unavailable("unavailable: perf: needs a start of modproof's own, not --attach");
    }
    if (std::holds_alternative<FrameCheck>(check)) require_ability("capture");
  }
}

void Requirements::require_for_step(const Step& step) const {
  const Pack& pack = workspace_.pack;
  const Step::Action* action = &step.action;
  require_ability(step.verb);
  require_ability(verb_of(step));
  if (std::holds_alternative<WaitForLog>(*action)) require_ability("log");
  if (std::holds_alternative<WaitForFrames>(*action)) require_ability("frames");
  if (std::holds_alternative<WaitForScreen>(*action)) require_ability("screen");
  if (const auto* wait = std::get_if<WaitForEvent>(action)) require_event(wait->event);
  if (const auto* wait = std::get_if<WaitForValue>(action)) require_for_checks({wait->check});
  if (std::holds_alternative<WaitForScreen>(*action)) require(step.verb, pack.vocabulary.screen_needs);
  if (const auto* read = std::get_if<ReadStep>(action)) require_value(step.verb, read->path.text);
  if (const auto* sample = std::get_if<SampleStep>(action)) require_value(step.verb, sample->path.text);
  if (const auto* set = std::get_if<SetStep>(action)) {
    for (const auto& assignment : set->assignments) require_value(step.verb, assignment.first.text);
  }
  if (const auto* inner = std::get_if<AssertStep>(action)) require_for_checks(inner->checks);
  if (const auto* own = std::get_if<PackStep>(action))
    require(step.verb, pack.needs_of(own->kind->operand, own->operand));
}

void Requirements::require_rows(const Test& test, bool graphics) {
  const Pack& pack = workspace_.pack;
  stored_ = stored_names(*test.body);
  if (!is_attached_) require(test.environment.kind->name, test.environment.needs(pack));
  for (const Step& step : test.body->steps) require_for_step(step);
  require_for_checks(test.body->checks);
  if (!graphics || !game_ || headed_ || is_attached_) return;
  if (!missing_libraries_) missing_libraries_ = missing_for_graphics(pack, game_);
  if (!missing_libraries_->empty()) {
    throw Unavailable("unavailable: graphics: needs {} ({})", join(*missing_libraries_),
                      pack.launch.how_to_get_graphics);
  }
}

}  // namespace modproof
