#include "pack/reading.hpp"

namespace modproof {
namespace {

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

}  // namespace

bool AddonFolder::is_marked(const fs::path& addon) const {
  std::error_code unreadable;
  return std::ranges::any_of(markers,
                             [&](const std::string& file) { return fs::exists(addon / file, unreadable); });
}

void read_addon_rules(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.addons.installed = fields.texts("installed");
  pack.addons.built_in = fields.texts("built_in");
  pack.addons.first_test = read_first_test(fields);
  for (const Node& member : fields.members("folders")) {
    Fields folder(member);
    const auto marker = folder.find("marker");
    pack.addons.folders.push_back({member.key(), folder.required_text("to"), folder.text("over"),
                                   marker ? marker->text_or_texts() : Names(), folder.boolean("any"),
                                   folder.boolean("merged"), folder.text("chosen_by"), folder.text("chosen_in"),
                                   folder.text("players_own"), read_first_test(folder)});
    pack.addons.folders.back().how_to_get = folder.text("get");
    for (const Node& item : folder.items("first_tests")) {
      Fields other(item);
      const auto path = other.require("path");
      other.require("first_test");
      pack.addons.folders.back().first_tests.push_back({path ? Pattern::read(*path) : Pattern(), other.text("file"),
                                                        read_pattern(other, "holds"), read_first_test(other)});
    }
  }
  for (const Node& member : fields.members("manifests"))
    pack.addons.manifests.push_back(read_manifest_file(member));
  if (const auto others = fields.find("other_copies_off")) {
    Fields off(*others);
    pack.addons.switch_file = off.required_text("file");
    pack.addons.switch_line = off.required_text("line");
  }
}

}  // namespace modproof
