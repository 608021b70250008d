#include "protocol/pack.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "protocol/value_path.hpp"

namespace modproof {
namespace {

NativeType read_type(const Node& node) {
  const Names& types = native_type_names();
  const auto found = std::ranges::find(types, node.one_of(types));
  return found == types.end() ? NativeType::none : static_cast<NativeType>(found - types.begin());
}

std::map<std::string, std::string> read_texts_by_key(Fields& fields, const std::string& key) {
  std::map<std::string, std::string> texts;
  for (const Node& member : fields.members(key)) texts[member.key()] = member.text();
  return texts;
}

LaunchOptions read_launch_options(Fields& fields) {
  LaunchOptions options{.variables = read_texts_by_key(fields, "variables")};
  for (const Node& group : fields.items("arguments")) options.arguments.push_back(group.text_or_texts());
  return options;
}

std::optional<Pattern> read_pattern(Fields& fields, const std::string& key) {
  const auto node = fields.find(key);
  return node ? std::optional(Pattern::read(*node)) : std::nullopt;
}

std::string read_folder_in_home(const Node& node) {
  std::string folder = node.text();
  if (!(folder + "/").starts_with("{home}/") || !os::stays_inside(folder)) {
    node.error("this must be {home} or a folder below it, so that the sandbox can redirect it");
  }
  return folder;
}

std::string read_id(const Node& node) {
  std::string id = node.text();
  if (!id.empty() && !Pattern(R"(\A[A-Za-z0-9_-][A-Za-z0-9_.-]*\z)").found_in(id))
    node.error("an id has letters, digits, _, - and . only");
  return id;
}

PrivateData read_private_data(const Node& node) {
  Fields fields(node);
  const auto file = fields.require("file");
  PrivateData data{file ? Pattern::read(*file) : Pattern(), read_pattern(fields, "keys"), ""};
  if (const auto format = data.keys ? fields.require("format") : std::nullopt)
    data.format = format->one_of({"lines", "xml", "json"});
  return data;
}

void read_saves(Fields& fields, Pack& pack) {
  for (const Node& node : fields.items("private")) pack.private_data.push_back(read_private_data(node));
  pack.own_saves = fields.text("own_saves");
  for (const Node& node : fields.items("guarded")) {
    pack.guarded.push_back(node.text());
    if (is_in_sandbox(pack.guarded.back())) node.error("this is in the sandbox, and needs no guard");
  }
  pack.has_steam_saves = fields.boolean("steam_saves");
  pack.players_saves = fields.texts("players_saves");
  pack.saves = "{home}";
  const auto saves = pack.has_steam_saves ? fields.find("saves") : fields.require("saves");
  if (!saves) return;
  pack.saves = saves->text();
  if (pack.saves.ends_with('/')) pack.saves.pop_back();
  const bool is_guarded = std::ranges::any_of(pack.guarded, [&](const std::string& place) {
    return place.ends_with('/') && (pack.saves + "/").starts_with(place);
  });
  if (!os::stays_inside(fs::path(pack.saves).relative_path()) ||
      !(is_guarded || (pack.saves + "/").starts_with("{home}/"))) {
    saves->error(
        "this must be {home} or a folder below it, so that the sandbox can redirect it; or else be in a "
        "folder of \"guarded\", which ends with /");
  }
  if (pack.players_saves.empty() && is_guarded) pack.players_saves = {pack.saves};
  if (pack.players_saves.empty() && pack.saves.starts_with("{home}/")) {
    pack.players_saves = {"{user_" + pack.saves.substr(1)};
  }
}

Listing read_listing(const Node& node) {
  Fields fields(node);
  const auto item = fields.require("item");
  if (const auto fault = fault_of_name(node.key())) node.key_error(*fault);
  const auto file = fields.find("file");
  if (file && !os::stays_inside(file->text())) file->error("name a file below the saves");
  return {node.key(), fields.required_text("file"), item ? Pattern::read(*item) : Pattern()};
}

Swaps read_swaps(const Node& node, const fs::path& folder) {
  Swaps swaps;
  for (const Node& member : node.members()) {
    if (const auto fault = fault_of_swap(member.key())) member.key_error(*fault);
    swaps[member.key()] = folder / member.text();
  }
  return swaps;
}

void read_program(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.program = fields.required_text("name");
  pack.program_folders = fields.texts("folders");
  pack.is_for_windows = is_windows_program(pack.program);
  if (const auto app = fields.integer("steam_app", {.min = 1})) pack.steam_app = std::to_string(*app);
  pack.how_to_get = fields.text("get");
  pack.version_row = fields.text("version");
  pack.content = fields.text("runs");
}

void read_launch(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.always = read_launch_options(fields);
  pack.memory_mb = fields.number("memory_mb", {.min = 1}).value_or(1000);
  pack.start_timeout_s = fields.number("start_timeout_s", {1, 3600}).value_or(120);
  pack.most_at_once = fields.integer("most_at_once", {.min = 1});
  pack.log.fatal = read_pattern(fields, "fatal");
  pack.frames_to_give_up = fields.integer("fatal_after_frames", {0, 1000}).value_or(0);
  pack.working_folder = fields.text("folder", "{home}");
  for (const Node& folder : fields.items("cached")) pack.cached_folders.push_back(read_folder_in_home(folder));
  if (const auto launcher = fields.find("launcher")) {
    Fields through(*launcher);
    pack.launcher = read_launch_options(through);
    pack.launcher.program = through.required_text("program");
    pack.launcher_writes = through.texts("writes");
  }
  if (const auto headless = fields.find("headless")) {
    Fields mode(*headless);
    pack.headless = read_launch_options(mode);
  }
  if (const auto graphics = fields.find("graphics")) {
    Fields mode(*graphics);
    pack.graphics = read_launch_options(mode);
    pack.graphics_libraries = mode.texts("libraries");
    pack.how_to_get_graphics = mode.text("get");
    pack.graphics.program = mode.text("program");
    pack.always_has_graphics = mode.boolean("always");
    pack.needs_x11 = mode.boolean("x11");
  }
}

Json read_first_test(Fields& fields) {
  const auto test = fields.find("first_test");
  if (test && !test->json().is_object()) test->expected("a test, as a test file has it");
  return test ? test->json() : Json();
}

ManifestFile read_manifest_file(const Node& node) {
  Fields fields(node);
  ManifestFile file{.name = node.key(), .bundle = fields.text("bundle")};
  if (const auto format = fields.find("format")) {
    file.format = format->one_of({"settings", "list", "setting_types"});
    for (const char* role : {"id", "version", "requires", "optional"}) file.keys[role] = fields.text(role);
    return file;
  }
  file.id = read_pattern(fields, "id");
  file.version = read_pattern(fields, "version");
  file.requirements = read_pattern(fields, "requires");
  file.options = read_pattern(fields, "options");
  return file;
}

void read_log(const Node& node, LogRules& rules) {
  Fields fields(node);
  for (const Node& item : fields.items("faults")) rules.faults.push_back(Pattern::read(item));
  for (const Node& item : fields.items("warnings")) rules.warnings.push_back(Pattern::read(item));
  for (const Node& item : fields.items("noise")) rules.noise.push_back(Pattern::read(item));
  rules.files = fields.texts("files");
}

void read_addons(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.installed_addons = fields.texts("installed");
  pack.built_in_addons = fields.texts("built_in");
  pack.first_test = read_first_test(fields);
  for (const Node& member : fields.members("folders")) {
    Fields folder(member);
    const auto marker = folder.find("marker");
    pack.addon_folders.push_back({member.key(), folder.required_text("to"), folder.text("over"),
                                  marker ? marker->text_or_texts() : Names(), folder.boolean("any"),
                                  folder.boolean("merged"), folder.text("chosen_by"), folder.text("chosen_in"),
                                  folder.text("players_own"), read_first_test(folder)});
    for (const Node& item : folder.items("first_tests")) {
      Fields other(item);
      const auto path = other.require("path");
      other.require("first_test");
      pack.addon_folders.back().first_tests.push_back({path ? Pattern::read(*path) : Pattern(), other.text("file"),
                                                       read_pattern(other, "holds"), read_first_test(other)});
    }
  }
  for (const Node& member : fields.members("manifests")) pack.manifests.push_back(read_manifest_file(member));
  if (const auto others = fields.find("other_copies_off")) {
    Fields off(*others);
    pack.switch_file = off.required_text("file");
    pack.switch_line = off.required_text("line");
  }
}

void read_frame(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.frames_per_second = fields.number("per_second", {1, 1000}).value_or(60);
  if (const auto clock = fields.find("clock"))
    pack.has_virtual_clock = clock->one_of({"virtual", "real"}) != "real";
  const std::optional<Node> chosen = choose_key(node, "frame", {"row", "on"});
  if (!chosen) return fields.ignore_unknown();
  fields.find(chosen->key());
  if (chosen->key() == "row") {
    pack.frame_row = chosen->one_of(names_of(pack.rows));
    pack.needs.insert(pack.needs.begin(), pack.frame_row);
    return;
  }
  for (const Node& item : chosen->json().is_array() ? chosen->items() : std::vector{*chosen}) {
    const std::string trigger = item.one_of({"picture", "sleep", "input", "adapter"});
    pack.frame_on.picture |= trigger == "picture";
    pack.frame_on.sleep |= trigger == "sleep";
    pack.frame_on.input |= trigger == "input";
    pack.frame_on.adapter |= trigger == "adapter";
  }
}

void read_turns(const Node& node, Pack& pack) {
  Fields fields(node);
  if (const auto threads = fields.require("threads")) pack.turn_threads = threads->texts();
  pack.frames_per_turn = fields.integer("every", {1, 1000}).value_or(1);
}

LuaOptions read_lua(const Node& node) {
  Fields fields(node);
  return {fields.texts("has"), fields.text("engine"), fields.text("adapter")};
}

EnvironmentKind read_environment(const Node& node, const Pack& pack) {
  Fields fields(node);
  EnvironmentKind kind{node.key(), fields.text("help"), {}, fields.texts("needs"), {}};
  for (const Node& key : fields.members("keys")) kind.keys.push_back(Parameter::declare(key));
  if (const auto other = fields.find("same_as")) kind.same_as = other->one_of(names_of(pack.environments));
  for (const Node& key : fields.members("fixed")) kind.fixed[key.key()] = key.json();
  return kind;
}

StepKind read_step_kind(const Node& node) {
  Fields fields(node);
  const auto operand = fields.require("operand");
  return {node.key(), fields.text("help"), operand ? Parameter::declare(*operand) : Parameter(),
          fields.boolean("jumps")};
}

ValueKind read_value(const Node& node, const Names& rows) {
  Fields fields(node);
  ValueKind kind{node.key(), fields.text("help"), fields.texts("needs"), {}, NativeType::none, false, {}};
  if (!ValuePath::parse_pattern(kind.name)) node.key_error("this is no pattern of a value path");
  if (const auto row = fields.find("row")) {
    kind.row = row->one_of(rows);
    kind.needs.push_back(kind.row);
    if (const auto type = fields.require("type")) kind.type = read_type(*type);
    kind.writable = fields.boolean("writable");
    kind.range.min = fields.number("min").value_or(Range().min);
    kind.range.max = fields.number("max", {.min = kind.range.min}).value_or(Range().max);
  }
  return kind;
}

FunctionKind read_function(const Node& node, const Names& rows) {
  Fields fields(node);
  FunctionKind kind;
  kind.name = node.key();
  kind.help = fields.text("help");
  if (const auto row = fields.require("row")) kind.row = row->one_of(rows);
  kind.self = fields.text("self");
  kind.builtin = fields.boolean("builtin");
  for (const Node& argument : fields.items("args")) kind.args.push_back(read_type(argument));
  const auto floats =
      std::ranges::count(kind.args, NativeType::float32) + std::ranges::count(kind.args, NativeType::float64);
  if (floats > 8 || std::ssize(kind.args) - floats > 4) {
    node.error("a function can have 8 floating-point arguments and 4 others at most");
  }
  if (const auto returns = fields.find("returns")) kind.returns = read_type(*returns);
  if (const auto example = fields.find("example")) kind.example = example->json();
  return kind;
}

PadAlias read_alias(const Node& node) {
  if (node.json().is_string()) return {node.key(), node.text()};
  Fields fields(node);
  return {node.key(), fields.required_text("axis"), fields.number("value", {-1, 1}).value_or(1)};
}

void read_vocabulary(Fields& fields, Pack& pack) {
  const Names rows = names_of(pack.rows);
  for (const Node& node : fields.members("environments")) pack.environments.push_back(read_environment(node, pack));
  for (const Node& node : fields.members("steps")) pack.steps.push_back(read_step_kind(node));
  for (const Node& node : fields.members("values")) pack.values.push_back(read_value(node, rows));
  for (const Node& node : fields.members("functions")) pack.functions.push_back(read_function(node, rows));
  for (const Node& node : fields.members("pad")) pack.pad_aliases.push_back(read_alias(node));
  for (const Node& node : fields.members("events")) {
    Fields event(node);
    pack.events.push_back({node.key(), event.text("help"), event.texts("needs")});
  }
  if (const auto node = fields.find("screens")) {
    Fields screens(*node);
    pack.screens = screens.texts("names");
    pack.screen_aliases = read_texts_by_key(screens, "aliases");
    pack.screen_needs = screens.texts("needs");
  }
}

void read_files_of_game(Fields& fields, Pack& pack) {
  for (const Node& node : fields.members("names")) {
    Fields name(node);
    const auto pointer = name.require("pointer_at");
    pack.stored_names.push_back(
        {node.key(), name.required_text("file"), pointer ? pointer->integer({.min = 0}) : 0});
  }
  for (const Node& node : fields.members("edits")) {
    SettingsEdit& edit = pack.edits.emplace_back(SettingsEdit{node.key()});
    for (const Node& item : node.items()) {
      Fields change(item);
      if (const auto find = change.require("find"))
        edit.changes.emplace_back(Pattern::read(*find), change.required_text("put"));
    }
  }
  pack.written_files = read_texts_by_key(fields, "writes");
  if (const auto node = fields.find("frame_times")) {
    Fields times(*node);
    const auto file = times.require("file");
    const auto cost = times.require("ms");
    if (file && cost)
      pack.frame_times = {times.required_text("folder"), Pattern::read(*file), Pattern::read(*cost)};
  }
}

void read_other_sources(Fields& fields, Pack& pack) {
  if (const auto node = fields.find("host")) {
    Fields host(*node);
    pack.foreign_host = {host.required_text("marker"), host.required_text("announcement"),
                         host.required_text("log")};
    if (pack.telemetry || !pack.is_for_windows)
      node->error("another host is for a Windows game without telemetry.json");
  }
  if (pack.has_our_host()) return;
  // What only our host can do, unless the pack has a better reason.
  Names lost{"pad", "key", "capture", "screen", "fn"};
  if (pack.foreign_host) lost.emplace_back("event");
  if (pack.telemetry) lost.insert(lost.end(), {"set", "command", "frames", "log"});
  if (!pack.frame_times) lost.emplace_back("perf");
  for (const std::string& what : lost)
    pack.lacks.try_emplace(what, fmt::format("modproof's own host, which the {} pack does not inject", pack.id));
  pack.most_at_once = 1;
  pack.frames_per_second = 60;  // only for a step's default limit
}

void read_pack(const Node& root, Pack& pack) {
  Fields fields(root);
  fields.require_schema();
  if (const auto node = fields.require("id")) pack.id = read_id(*node);
  pack.name = fields.text("name", pack.id);
  if (const auto node = fields.require("program")) read_program(*node, pack);
  for (const Node& node : fields.members("folders")) pack.folders[node.key()] = node.texts();
  if (const auto node = fields.require("launch")) read_launch(*node, pack);
  // Its window is where its input goes, and Wine has no other way to make one.
  if (pack.is_for_windows) pack.always_has_graphics = true;
  if (pack.is_for_windows && pack.how_to_get_graphics.empty())
    pack.how_to_get_graphics = "sudo apt install xvfb libgl1 libglx-mesa0";
  read_saves(fields, pack);
  if (const auto node = fields.find("log")) read_log(*node, pack.log);
  for (const Node& node : fields.members("listings")) pack.listings.push_back(read_listing(node));
  for (const Node& node : fields.members("swaps")) pack.swaps[node.key()] = read_swaps(node, pack.folder);
  pack.adapter = fields.text("adapter");
  pack.needs = fields.texts("needs");
  pack.lacks = read_texts_by_key(fields, "lacks");
  read_files_of_game(fields, pack);
  read_other_sources(fields, pack);
  if (const auto node = pack.has_our_host() ? fields.require("frame") : std::nullopt) read_frame(*node, pack);
  if (const auto node = fields.find("turns")) read_turns(*node, pack);
  if (const auto node = fields.find("lua")) pack.lua = read_lua(*node);
  if (const auto node = fields.find("snapshots")) {
    pack.snapshots = true;
    pack.snapshot_threads = Fields(*node).texts("threads");
  }
  if (const auto node = fields.find("addons")) read_addons(*node, pack);
  read_vocabulary(fields, pack);
  // Two starts cannot both have the player's own folders.
  if (pack.works_in_place()) pack.most_at_once = 1;
}

}  // namespace

const Names& native_type_names() {
  static const auto* names = new Names{"void", "bool", "int", "float", "double", "string"};
  return *names;
}

bool is_windows_program(const std::string& name) { return Pattern(R"((?i)\.exe\z)").found_in(name); }

bool is_in_sandbox(const std::string& path) {
  const std::string first = path.substr(0, path.find('/'));
  return os::stays_inside(path) && (first == "{home}" || first == "{temp}" || first == "{overlay}");
}

std::optional<std::string> fault_of_swap(const std::string& target) {
  const std::size_t start =
      target.starts_with("{home}/") || target.starts_with("{game}/") ? target.find('/') + 1 : 0;
  const fs::path rest = target.substr(start);
  if (os::stays_inside(rest) && rest.has_filename() && rest.filename() != "." &&
      target.find('{', start) == std::string::npos)
    return std::nullopt;
  return fmt::format("refused: \"{}\" leads out of its folder: name a file below the saves, {{home}}/ or {{game}}/",
                     target);
}

bool AddonFolder::is_marked(const fs::path& addon) const {
  std::error_code unreadable;
  return std::ranges::any_of(markers,
                             [&](const std::string& file) { return fs::exists(addon / file, unreadable); });
}

Pack Pack::load(const fs::path& folder) {
  Pack pack;
  pack.folder = os::normal_path(folder);
  if (fs::exists(folder / "rows.json")) pack.rows = Row::read_all(folder / "rows.json");
  if (fs::exists(folder / "telemetry.json")) pack.telemetry = Telemetry::load(folder / "telemetry.json");
  const Document document(folder / "game.json");
  if (document.has_root()) read_pack(document.root(), pack);
  document.throw_if_errors();
  return pack;
}

bool Pack::works_in_place() const {
  return !guarded.empty() || !launcher.program.empty() || !edits.empty() || !written_files.empty() ||
         !std::ranges::all_of(addon_folders, is_in_sandbox, &AddonFolder::to);
}

std::optional<std::string> Pack::lack_of(const std::string& verb) const {
  const auto lack = lacks.find(verb);
  return lack == lacks.end() ? std::nullopt
                             : std::optional(fmt::format("unavailable: {}: needs {}", verb, lack->second));
}

Names Pack::needs_of(const Parameter& parameter, const Json& value) const {
  Names result;
  for (const std::string& row : parameter.needs) {
    const std::size_t hole = row.find("{}");
    if (hole == std::string::npos) {
      result.push_back(row);
      continue;
    }
    // A value that no row stands for is for the adapter to refuse, with the names that it has.
    for (const Json& item : value) {
      std::string specific = std::string(row).replace(hole, 2, display(item));
      if (find_named(rows, specific) != nullptr) result.push_back(std::move(specific));
    }
  }
  return result;
}

std::map<std::string, fs::path> shipped_packs(const fs::path& tools) {
  std::map<std::string, fs::path> packs;
  for (const fs::path& folder : os::list_folder(tools / "games")) packs[folder.filename().string()] = folder;
  return packs;
}

fs::path adapter_file(const Pack& pack, const fs::path& tools) {
  const std::string file = pack.adapter + pack.library_suffix();
  return (fs::exists(pack.folder / file) ? pack.folder : tools) / file;
}

}  // namespace modproof
