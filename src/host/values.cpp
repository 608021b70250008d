#include "host/values.hpp"

#include <algorithm>
#include <charconv>

namespace modproof::host {
namespace {

std::vector<Json> index_arguments(const ValuePath& path, const ValuePath& pattern) {
  std::vector<Json> arguments;
  for (const std::string& index : path.indices) {
    const Names choices = pattern.choices(arguments.size());
    if (!choices.empty() && std::ranges::find(choices, index) == choices.end()) {
      throw CommandError(Cause::invalid, unknown_name("index", index, choices));
    }
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(index.data(), index.data() + index.size(), number);
    arguments.push_back(error == std::errc() && end == index.data() + index.size() ? Json(number) : Json(index));
  }
  return arguments;
}

template <class Body>
Json naming_path(const ValuePath& path, const Body& body) {
  try {
    return body();
  } catch (const CommandError& error) {
    throw CommandError(error.cause, fmt::format("{}: {}", path.text, error.what()));
  }
}

}  // namespace

ValuePath Values::parse(const std::string& path) {
  return read_strictly(path, [](const Node& node) { return ValuePath::read(node, node.text()); });
}

void Values::add(const std::string& pattern, const std::string& help, const std::string& owner, Access get,
                 Access set) {
  const std::optional<ValuePath> parsed = ValuePath::parse_pattern(pattern);
  if (!parsed) throw invalid_request("\"{}\" is no pattern of a value path, such as a[].b", pattern);
  if (const auto taken = sources_.find(parsed->shape); taken != sources_.end() && taken->second.owner != owner) {
    throw invalid_request("the value {} already belongs to {}", pattern, taken->second.owner);
  }
  sources_[parsed->shape] = {*parsed, help, owner, std::move(get), std::move(set)};
}

void Values::remove_owned_by(const std::string& owner) {
  std::erase_if(sources_, [&](const auto& entry) { return entry.second.owner == owner; });
}

const Values::Source& Values::source_of(const ValuePath& path) const {
  if (const auto found = sources_.find(path.shape); found != sources_.end()) return found->second;
  Names known;
  for (const auto& [shape, source] : sources_) {
    Names indices = path.indices;
    indices.resize(source.pattern.indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const Names choices = source.pattern.choices(i);
      if (indices[i].empty() && !choices.empty()) indices[i] = choices.front();
    }
    known.push_back(source.pattern.with_indices(indices));
  }
  throw CommandError(Cause::invalid, unknown_name("value path", path.text, known));
}

Json Values::describe(const std::string& prefix, bool globals_only) const {
  Json list = Json::array();
  for (const auto& [shape, source] : sources_) {
    const ValuePath& pattern = source.pattern;
    if (!shape.starts_with(prefix) || (globals_only && !pattern.indices.empty())) continue;
    Names indices;
    for (const std::string& choices : pattern.indices) indices.push_back(choices.substr(0, choices.find('|')));
    const std::string example = pattern.with_indices(indices);
    const std::size_t start = prefix.find("].") == std::string::npos ? prefix.size() : example.find("].") + 2;
    list.push_back({{"name", example.substr(start)},
                    {"pattern", pattern.text},
                    {"help", source.help},
                    {"writable", static_cast<bool>(source.set)},
                    {"owner", source.owner}});
  }
  return list;
}

Json Values::read(const ValuePath& path) const {
  if (auto value = sources_.contains(path.shape) ? std::nullopt : fallback_.get(path)) return std::move(*value);
  const Source& source = source_of(path);
  return naming_path(path, [&] { return source.get(index_arguments(path, source.pattern)); });
}

Json Values::write(const ValuePath& path, const Json& value) const {
  if (!sources_.contains(path.shape) && fallback_.set(path, value)) return value.is_null() ? value : read(path);
  const Source& source = source_of(path);
  if (!source.set) {
    Names writable;
    for (const auto& [shape, other] : sources_) {
      if (other.set) writable.push_back(other.pattern.text);
    }
    throw invalid_request("{} is read-only (these can be set: {})", path.text, join(writable));
  }
  naming_path(path, [&] {
    std::vector<Json> arguments = index_arguments(path, source.pattern);
    arguments.push_back(value);
    return source.set(arguments);
  });
  return read(path);
}

}  // namespace modproof::host
