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
  if (options.kind != "suite" && options.kind != "pack")
    throw Error(unknown_name("schema", options.kind, {"suite", "pack"}));
  print_json(options.kind == "suite" && !options.game.empty() ? suite_schema(find_pack(options.game))
                                                              : shipped_schema(options.kind));
  return 0;
}

}  // namespace

void add_schema(Flags program) {
  const Flags verb = program.verb("schema", "Prints a JSON Schema, for completion in an editor");
  SchemaOptions& options = options_for(verb, print_schema);
  verb.required("kind", "suite|pack", options.kind, "For a test file, or for a game.json");
  verb.text("--game", "ID|PACK_DIR", options.game, "Adds this game's environments, steps and names");
}

}  // namespace modproof::cli
