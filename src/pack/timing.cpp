#include "pack/reading.hpp"

namespace modproof {
namespace {

void read_frame(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.timing.frames_per_second = fields.number("per_second", {1, 1000}).value_or(60);
  if (const auto clock = fields.find("clock"))
    pack.timing.has_virtual_clock = clock->one_of({"virtual", "real"}) != "real";
  const std::optional<Node> chosen = choose_key(node, "frame", {"row", "on"});
  if (!chosen) return fields.ignore_unknown();
  fields.find(chosen->key());
  if (chosen->key() == "row") {
    pack.timing.frame_row = chosen->one_of(names_of(pack.rows));
    pack.needs.insert(pack.needs.begin(), pack.timing.frame_row);
    return;
  }
  for (const Node& item : chosen->json().is_array() ? chosen->items() : std::vector{*chosen}) {
    const std::string trigger = item.one_of({"picture", "sleep", "input", "adapter", "tick"});
    pack.timing.frame_on.picture |= trigger == "picture";
    pack.timing.frame_on.sleep |= trigger == "sleep";
    pack.timing.frame_on.input |= trigger == "input";
    pack.timing.frame_on.adapter |= trigger == "adapter";
    pack.timing.frame_on.tick |= trigger == "tick";
  }
}

void read_turns(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.timing.turns = {fields.texts("threads"), fields.texts("on_time"), fields.texts("free"),
                       fields.integer("every", {1, 1000}).value_or(1)};
}

}  // namespace

void read_timing(Fields& fields, Pack& pack) {
  if (pack.foreign_host && !fields.find("frame")) {
    // Where that host has its own.
    pack.timing.frames_per_second = 60;
    pack.timing.frame_on.picture = true;
  } else if (const auto node = pack.has_our_host() ? fields.require("frame") : std::nullopt) {
    read_frame(*node, pack);
  }
  if (const auto node = fields.find("turns")) read_turns(*node, pack);
  for (const Node& key : fields.members("ready")) {
    if (key.key() == "timeout_s") pack.timing.ready_timeout_s = key.number({1, 100'000});
    if (key.key() != "timeout_s") pack.timing.ready[key.key()] = key.json();
  }
  if (const auto node = fields.find("snapshots")) {
    pack.timing.snapshots = true;
    // A copy has the threads that take turns.
    std::ranges::move(Fields(*node).texts("threads"), std::back_inserter(pack.timing.turns.threads));
  }
  if (const auto node = fields.find("chance"))
    pack.timing.has_chance_by_caller = node->one_of({"shared", "by_caller"}) == "by_caller";
}

}  // namespace modproof
