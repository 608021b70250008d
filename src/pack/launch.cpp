#include <boost/algorithm/string/predicate.hpp>

#include "os/files/files.hpp"
#include "pack/reading.hpp"

namespace modproof {
namespace {

LaunchOptions read_launch_options(Fields& fields) {
  LaunchOptions options{.variables = read_texts_by_key(fields, "variables")};
  for (const Node& group : fields.items("arguments")) options.arguments.push_back(group.text_or_texts());
  return options;
}

std::string read_folder_in_home(const Node& node) {
  std::string folder = node.text();
  if (!(folder + "/").starts_with("{home}/") || !os::stays_inside(folder)) {
    node.error("this must be {home} or a folder below it, so that the sandbox can redirect it");
  }
  return folder;
}

void read_program(const Node& node, Pack& pack) {
  Fields fields(node);
  if (const auto name = fields.require("name")) pack.program.names = name->text_or_texts();
  pack.program.name = pack.program.names.empty() ? "" : pack.program.names.front();
  pack.program.other_names = fields.texts("or_else");
  pack.program.libraries = fields.texts("libraries");
  pack.program.folders = fields.texts("folders");
  pack.program.is_for_windows = is_windows_program(pack.program.name);
  if (const auto app = fields.integer("steam_app", {.min = 1})) pack.program.steam_app = std::to_string(*app);
  pack.program.how_to_get = fields.text("get");
  for (const Node& item : fields.items("debian")) {
    // These go into workflows, and to apt.
    const auto word = [](const std::optional<Node>& text) {
      if (text && !Pattern(R"(\A[a-z0-9][a-z0-9.+-]*\z)").found_in(text->text()))
        text->expected("lower-case letters, digits, and . + -");
      return text ? text->text() : "";
    };
    Fields build(item);
    pack.program.debian.push_back({word(build.require("release")), word(build.require("version"))});
    for (const Node& name : build.items("packages")) pack.program.debian.back().packages.push_back(word(name));
  }
  pack.program.version_row = fields.text("version");
  if (const auto asking = fields.find("tells_version")) {
    Fields how(*asking);
    pack.program.version_arguments = how.texts("arguments");
    if (const auto find = how.require("find")) pack.program.version_pattern = Pattern::read(*find);
  }
  pack.program.versions = fields.text("versions");
  pack.program.starts = fields.text("starts");
  if (const auto own = fields.find("own")) {
    Fields engine(*own);
    pack.program.own = {engine.texts("endings"), engine.text("data"), engine.boolean("prefers_installed")};
  }
  pack.program.content = fields.text("runs");
  pack.program.content_markers = fields.texts("game_files");
}

void read_launch_rules(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.launch.always = read_launch_options(fields);
  pack.launch.memory_mb = fields.number("memory_mb", {.min = 1}).value_or(1000);
  pack.launch.start_timeout_s = fields.number("start_timeout_s", {1, 3600}).value_or(120);
  pack.launch.most_at_once = fields.integer("most_at_once", {.min = 1});
  pack.log.fatal = read_pattern(fields, "fatal");
  pack.timing.frames_to_give_up = fields.integer("fatal_after_frames", {0, 1000}).value_or(0);
  pack.launch.working_folder = fields.text("folder", "{home}");
  for (const Node& folder : fields.items("cached"))
    pack.launch.cached_folders.push_back(read_folder_in_home(folder));
  for (const Node& folder : fields.items("folders"))
    pack.launch.needed_folders.push_back(read_folder_in_home(folder));
  pack.launch.has_own_input = fields.boolean("input_by_adapter");
  pack.launch.has_sdl_1 = fields.boolean("sdl_1");
  if (const auto launcher = fields.find("launcher")) {
    Fields through(*launcher);
    pack.launch.launcher = read_launch_options(through);
    pack.launch.launcher.program = through.required_text("program");
    pack.launch.launcher_writes = through.texts("writes");
  }
  if (const auto headless = fields.find("headless")) {
    Fields mode(*headless);
    pack.launch.headless = read_launch_options(mode);
  }
  if (const auto graphics = fields.find("graphics")) {
    Fields mode(*graphics);
    pack.launch.graphics = read_launch_options(mode);
    pack.launch.graphics_libraries = mode.texts("libraries");
    pack.launch.how_to_get_graphics = mode.text("get");
    if (const auto program = mode.find("program")) pack.launch.graphics_programs = program->text_or_texts();
    pack.launch.graphics_note = mode.text("note");
    pack.launch.always_has_graphics = mode.boolean("always");
    pack.launch.always_has_pad = mode.boolean("pad");
    pack.launch.needs_x11 = mode.boolean("x11");
  }
}

}  // namespace

bool is_windows_program(const std::string& name) { return boost::iends_with(name, ".exe"); }

void read_launch(Fields& fields, Pack& pack) {
  if (const auto node = fields.require("program")) read_program(*node, pack);
  for (const Node& node : fields.members("folders")) pack.folders[node.key()] = node.texts();
  if (const auto node = fields.require("launch")) read_launch_rules(*node, pack);
  // Its window is where its input goes, and Wine has no other way to make one.
  if (pack.program.is_for_windows) pack.launch.always_has_graphics = true;
  if (pack.program.is_for_windows && pack.launch.how_to_get_graphics.empty())
    pack.launch.how_to_get_graphics = "sudo apt install xvfb libgl1 libglx-mesa0";
}

}  // namespace modproof
