#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "runner/suite/schema.hpp"

namespace modproof::cli {
namespace {

struct SchemaOptions {
  std::string kind;
  std::string game;
};

int print_schema(const SchemaOptions& options) {
  const Names kinds{"suite", "pack", "rows", "telemetry", "lua"};
  if (std::ranges::count(kinds, options.kind) == 0) throw Error(unknown_name("schema", options.kind, kinds));
  if (options.kind == "lua") {
    print_line(shipped_schema("modproof.meta.lua"));
  } else if (options.kind == "suite") {
    print_json(options.game.empty() ? suite_schema() : suite_schema(find_pack(options.game)));
  } else {
    print_json(Json::parse(shipped_schema(options.kind + ".schema.json")));
  }
  return 0;
}

}  // namespace

void add_schema(Flags program) {
  const Flags verb = program.verb("schema", "Prints a schema, for completion in an editor");
  SchemaOptions& options = options_for(verb, print_schema);
  verb.required("kind", "suite|pack|rows|telemetry|lua", options.kind,
                "For a test file, for one of a pack's files, or types for the Lua language server");
  verb.text("--game", "ID|PACK_DIR", options.game, "Adds this game's environments, steps and names");
}

}  // namespace modproof::cli
