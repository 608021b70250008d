#include "os/files/files.hpp"
#include "pack/reading.hpp"

namespace modproof {
namespace {

std::string read_id(const Node& node) {
  std::string id = node.text();
  if (!id.empty() && !Pattern(R"(\A[A-Za-z0-9_-][A-Za-z0-9_.-]*\z)").found_in(id))
    node.error("an id has letters, digits, _, - and . only");
  return id;
}

void read_log(const Node& node, LogRules& rules) {
  Fields fields(node);
  for (const Node& item : fields.items("faults")) rules.faults.push_back(Pattern::read(item));
  for (const Node& item : fields.items("warnings")) rules.warnings.push_back(Pattern::read(item));
  for (const Node& item : fields.items("noise")) rules.noise.push_back(Pattern::read(item));
  rules.files = fields.texts("files");
  rules.place = read_pattern(fields, "place");
}

void read_language(Fields& fields, Pack& pack) {
  if (const auto node = fields.find("lua")) {
    Fields lua(*node);
    pack.lua = {lua.texts("has"), lua.text("engine")};
    pack.language = {"Lua", ".test.lua", {".lua"}, lua.text("adapter")};
  }
  const auto python = fields.find("python");
  const auto gdscript = fields.find("gdscript");
  if ((pack.lua && (python || gdscript)) || (python && gdscript))
    (python ? *python : *gdscript).error("a pack has only one of lua, python and gdscript");
  if (python) {
    Fields options(*python);
    pack.language = {"Python", ".test.py", options.texts("also_covers"), options.text("adapter")};
    pack.language->sources.emplace_back(".py");
  }
  if (gdscript) pack.language = {"GDScript", ".test.gd", {}, Fields(*gdscript).required_text("adapter")};
}

void read_explore(const Node& node, ExploreRules& rules) {
  Fields fields(node);
  for (const Node& key : fields.members("env")) rules.env[key.key()] = key.json();
  for (const Node& action : fields.items("actions")) rules.actions.push_back(action.json());
  for (const Node& kind : fields.members("afterwards")) {
    for (const Node& step : kind.items()) rules.afterwards[kind.key()].push_back(step.json());
  }
}

Overlay read_overlay(const Node& node, const Pack& pack) {
  Fields fields(node);
  Overlay overlay{fields.required_text("help"), fields.text("version"), fields.texts("program")};
  for (const Node& row : fields.items("lacks")) overlay.lost_rows.push_back(row.one_of(names_of(pack.rows)));
  overlay.is_fused = fields.boolean("fused");
  for (const char* key : {"game", "rows"}) fields.members(key);
  return overlay;
}

void read_other_sources(Fields& fields, Pack& pack) {
  const auto lose = [&](const Names& abilities, const std::string& needed) {
    // The pack may have a better reason.
    for (const std::string& what : abilities) pack.lacks.try_emplace(what, needed);
    pack.launch.most_at_once = 1;
  };
  if (const auto node = fields.find("host")) {
    pack.foreign_host = ForeignHostFiles::read(*node);
    if (pack.telemetry || !pack.program.is_for_windows)
      node->error("another host is for a Windows game without telemetry.json");
    pack.log.files.push_back(pack.foreign_host->log);
    lose({"screen", "fn", "event"}, fmt::format("more than the {} pack's host tells", pack.id));
  }
  if (pack.has_our_host()) return;
  Names lost{"pad", "key", "mouse", "capture", "screen", "fn", "set", "command", "frames", "log"};
  if (!pack.files.frame_times) lost.emplace_back("perf");
  lose(lost, fmt::format("modproof's own host, which the {} pack does not inject", pack.id));
  pack.timing.frames_per_second = 60;  // only for a step's default limit
}

void read_pack(const Node& root, Pack& pack) {
  Fields fields(root);
  fields.require_schema();
  if (const auto node = fields.require("id")) pack.id = read_id(*node);
  pack.name = fields.text("name", pack.id);
  read_launch(fields, pack);
  read_saves(fields, pack);
  if (const auto node = fields.find("log")) read_log(*node, pack.log);
  pack.adapter = fields.text("adapter");
  pack.needs = fields.texts("needs");
  pack.lacks = read_texts_by_key(fields, "lacks");
  read_game_files(fields, pack);
  read_other_sources(fields, pack);
  read_timing(fields, pack);
  read_language(fields, pack);
  if (const auto node = fields.find("addons")) read_addon_rules(*node, pack);
  read_vocabulary(fields, pack);
  if (const auto node = fields.find("explore")) read_explore(*node, pack.explore);
  for (const Node& node : fields.items("overlays")) pack.overlays.push_back(read_overlay(node, pack));
  // Two starts cannot both have the player's own folders.
  if (pack.works_in_place()) pack.launch.most_at_once = 1;
}

}  // namespace

Pack Pack::load(const fs::path& folder, const std::vector<std::size_t>& overlays) {
  std::optional<Document> document(std::in_place, folder / "game.json");
  Json rows = Json::object();
  if (!overlays.empty()) {
    Json description = document->take_value();
    for (const std::size_t number : overlays) {
      const Json overlay = description.at("overlays").at(number);
      description.merge_patch(overlay.value("game", Json::object()));
      rows.update(overlay.value("rows", Json::object()));
    }
    document.emplace((folder / "game.json").string() + ", with its overlays", to_text(description, 1));
  }
  Pack pack;
  pack.folder = os::normal_path(folder);
  pack.applied_overlays = overlays;
  if (fs::exists(folder / "rows.json")) pack.rows = Row::read_all(folder / "rows.json", rows);
  if (fs::exists(folder / "telemetry.json")) pack.telemetry = Telemetry::load(folder / "telemetry.json");
  if (document->has_root()) read_pack(document->root(), pack);
  document->throw_if_errors();
  return pack;
}

bool Pack::works_in_place() const {
  return !saves.guarded.empty() || !launch.launcher.program.empty() || !files.edits.empty() ||
         !files.written.empty() || !std::ranges::all_of(addons.folders, is_in_sandbox, &AddonFolder::to);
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
