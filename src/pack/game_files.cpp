#include "pack/reading.hpp"

namespace modproof {

void read_game_files(Fields& fields, Pack& pack) {
  for (const Node& node : fields.members("names")) {
    Fields name(node);
    const auto pointer = name.require("pointer_at");
    pack.files.stored_names.push_back(
        {node.key(), name.required_text("file"), pointer ? pointer->integer({.min = 0}) : 0});
  }
  for (const Node& node : fields.members("edits")) {
    SettingsEdit& edit = pack.files.edits.emplace_back(SettingsEdit{node.key()});
    for (const Node& item : node.items()) {
      Fields change(item);
      if (const auto find = change.require("find"))
        edit.changes.emplace_back(Pattern::read(*find), change.required_text("put"));
    }
  }
  pack.files.written = read_texts_by_key(fields, "writes");
  if (const auto node = fields.find("frame_times")) {
    Fields times(*node);
    const auto file = times.require("file");
    const auto cost = times.require("ms");
    if (file && cost)
      pack.files.frame_times = {times.required_text("folder"), Pattern::read(*file), Pattern::read(*cost)};
  }
}

}  // namespace modproof
