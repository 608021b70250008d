// The readers of the parts of game.json. Each takes the keys that are its own.
#pragma once

#include "pack/pack.hpp"

namespace modproof {

void read_launch(Fields& fields, Pack& pack);
void read_saves(Fields& fields, Pack& pack);
void read_game_files(Fields& fields, Pack& pack);
void read_timing(Fields& fields, Pack& pack);
void read_addon_rules(const Node& node, Pack& pack);
void read_vocabulary(Fields& fields, Pack& pack);

inline std::map<std::string, std::string> read_texts_by_key(Fields& fields, const std::string& key) {
  std::map<std::string, std::string> texts;
  for (const Node& member : fields.members(key)) texts[member.key()] = member.text();
  return texts;
}

inline std::optional<Pattern> read_pattern(Fields& fields, const std::string& key) {
  const auto node = fields.find(key);
  return node ? std::optional(Pattern::read(*node)) : std::nullopt;
}

}  // namespace modproof
