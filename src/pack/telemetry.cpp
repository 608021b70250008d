#include "pack/telemetry.hpp"

#include <bit>
#include <cstring>

#include "os/system.hpp"
#include "protocol/pattern.hpp"
#include "protocol/value_path.hpp"

namespace modproof {
namespace {

constexpr Range packet_bytes{0, 65'535};

std::size_t read_size(Fields& fields, const std::string& key) {
  const auto node = fields.require(key);
  return node ? static_cast<std::size_t>(std::clamp<std::int64_t>(node->integer(packet_bytes), 0, 65'535)) : 0;
}

Telemetry::Field read_field(Fields& fields) {
  const std::size_t at = read_size(fields, "at");
  const auto type = fields.require("type");
  return {at, type ? type->one_of({"u8", "i8", "u16", "i16", "u32", "i32", "f32"}) : ""};
}

Telemetry::Field read_field(const Node& node) {
  Fields fields(node);
  return read_field(fields);
}

Telemetry::Index read_index(const Node& node) {
  Fields fields(node);
  Telemetry::Index index{node.key(), 0, fields.texts("names")};
  index.count = index.positions.empty() ? read_size(fields, "count") : index.positions.size();
  for (const Node& name : fields.members("chosen")) index.chosen[name.key()] = read_field(name);
  return index;
}

// So that nothing is ever read past the end of a packet.
std::string read_packet_name(Fields& fields, const Telemetry& telemetry, std::size_t end) {
  const auto node = fields.require("packet");
  const Telemetry::Packet* packet =
      node ? find_named(telemetry.packets, node->one_of(names_of(telemetry.packets))) : nullptr;
  if (packet == nullptr) return {};
  if (end > packet->size)
    node->error(fmt::format("this packet has {} bytes, and {} would be read", packet->size, end));
  return packet->name;
}

Telemetry::Value read_telemetry_value(const Node& node, const Telemetry& telemetry,
                                      const std::vector<Telemetry::Index>& indices) {
  Fields fields(node);
  Telemetry::Value value{node.key(), "", read_field(fields),
                         fields.number("divided_by", {.min = 1e-9}).value_or(1)};
  const Names indexed = Pattern(R"(([\w-]+)\[\])").groups_in(value.name);
  const std::vector<Node> strides = fields.items("strides");
  const auto path = ValuePath::parse_pattern(value.name);
  if (!path || path->shape != value.name || path->indices.size() != indexed.size())
    node.key_error("write a path with empty brackets, as in a[].b");
  if (strides.size() != indexed.size()) node.error("give one of \"strides\" for each pair of brackets");
  std::size_t end = value.field.at + value.field.size();
  std::size_t end_of_choices = 0;
  for (std::size_t i = 0; i < std::min(strides.size(), indexed.size()); ++i) {
    const Telemetry::Index* index = find_named(indices, indexed[i]);
    if (index == nullptr) node.key_error(unknown_name("index", indexed[i], names_of(indices)));
    if (index == nullptr || index->count == 0) continue;
    value.strides.emplace_back(*index, strides[i].integer(packet_bytes));
    end += value.strides.back().second * (index->count - 1);
    for (const auto& [name, field] : index->chosen)
      end_of_choices = std::max(end_of_choices, field.at + field.size());
  }
  value.packet = read_packet_name(fields, telemetry, std::max(end, end_of_choices));
  return value;
}

Telemetry::Event read_telemetry_event(const Node& node, const Telemetry& telemetry) {
  Fields fields(node);
  Telemetry::Event event{node.key(), "", read_size(fields, "at"), 0, fields.text("text"), fields.boolean("last")};
  event.size = event.text.empty() ? read_size(fields, "new_bytes") : event.text.size();
  std::size_t end = event.at + event.size;
  for (const Node& item : fields.items("when")) {
    Fields detail(item);
    auto& [field, numbers] = event.details.emplace_back(read_field(detail), std::vector<Json>());
    detail.require("is");
    for (const Node& number : detail.items("is")) numbers.emplace_back(number.integer());
    end = std::max(end, field.at + field.size());
  }
  event.packet = read_packet_name(fields, telemetry, end);
  return event;
}

void read_telemetry(const Node& root, Telemetry& telemetry) {
  Fields fields(root);
  fields.find("$schema");
  telemetry.port = static_cast<int>(read_size(fields, "port"));
  telemetry.silence_s = fields.number("silence_s", {0.1, 3600}).value_or(10);
  telemetry.when_silent = fields.required_text("when_silent");
  telemetry.when_unreadable = fields.required_text("when_unreadable");
  if (const auto node = fields.require("format")) {
    Fields format(*node);
    telemetry.format = read_field(format);
    if (const auto known = format.require("is")) telemetry.known_format = known->integer();
  }
  if (const auto node = fields.require("id")) telemetry.id = read_field(*node);
  for (const Node& node : fields.members("packets")) {
    Fields packet(node);
    telemetry.packets.push_back(
        {node.key(), static_cast<std::int64_t>(read_size(packet, "id")), read_size(packet, "size")});
  }
  std::vector<Telemetry::Index> indices;
  for (const Node& node : fields.members("indices")) indices.push_back(read_index(node));
  for (const Node& node : fields.members("values"))
    telemetry.values.push_back(read_telemetry_value(node, telemetry, indices));
  for (const Node& node : fields.members("events"))
    telemetry.events.push_back(read_telemetry_event(node, telemetry));
}

}  // namespace

std::size_t Telemetry::Field::size() const {
  return type.empty() ? 0 : std::strtoul(type.c_str() + 1, nullptr, 10) / 8;
}

Json Telemetry::Field::read(std::string_view packet, std::size_t shift) const {
  std::uint32_t bits = 0;
  std::memcpy(&bits, packet.data() + at + shift, size());
  // By way of its shortest digits, so that 0.1 stays 0.1.
  if (type[0] == 'f')
    return json_number(std::strtod(fmt::format("{}", std::bit_cast<float>(bits)).c_str(), nullptr));
  const std::int64_t range = std::int64_t{1} << (size() * 8);
  return type[0] == 'i' && bits >= range / 2 ? bits - range : std::int64_t{bits};
}

bool Telemetry::Event::has_details(std::string_view bytes) const {
  return std::ranges::all_of(
      details, [&](const auto& detail) { return std::ranges::count(detail.second, detail.first.read(bytes)) > 0; });
}

Telemetry Telemetry::load(const fs::path& file) {
  Telemetry telemetry;
  const Document document(file);
  if (document.has_root()) read_telemetry(document.root(), telemetry);
  document.throw_if_errors();
  return telemetry;
}

int Telemetry::port_in_use() const {
  const auto chosen = os::variable("MODPROOF_TELEMETRY_PORT");
  const Json number = chosen ? json_or_text(*chosen) : Json(port);
  if (!number.is_number_integer() || number < 1 || number > 65'535)
    throw Error("MODPROOF_TELEMETRY_PORT must be a port from 1 to 65535, not {}", to_text(number));
  return number.get<int>();
}

}  // namespace modproof
