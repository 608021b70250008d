#include "steps/evidence.hpp"

#include "protocol/marked_text.hpp"

namespace modproof {
namespace {

// What `path` names from `at` on, as in `.a[0].b`. Nothing if it has no parts: the path may be a live value's.
std::optional<Json> part_of(const Json& whole, const std::string& path, std::size_t at) {
  const Json* value = &whole;
  while ((at = path.find_first_not_of(".[]", at)) != std::string::npos) {
    const std::size_t end = path.find_first_of(path[at - 1] == '[' ? "]" : ".[", at);
    const std::string key = path.substr(at, end - at);
    Names keys;
    const Json* found = nullptr;
    for (const auto& item : value->items()) {
      if (value->is_structured() && keys.emplace_back(unmarked(item.key())) == key) found = &item.value();
    }
    if (found == nullptr && value == &whole && !whole.is_structured()) return std::nullopt;
    if (found == nullptr) throw invalid_request("{}: {}", path, unknown_name("key", key, keys));
    value = found;
    at = end;
  }
  return *value;
}

}  // namespace

Json Evidence::lookup(const std::string& name) {
  const Gathered& stored = gathered();
  if (const auto found = stored.values.find(name); found != stored.values.end()) return found->second;
  if (const std::size_t end = name.find_first_of(".["); stored.values.contains(name.substr(0, end))) {
    if (auto part = part_of(stored.values.at(name.substr(0, end)), name, end)) return std::move(*part);
  }
  if (stored.series.contains(name)) throw invalid_request("\"{}\" is a series: use a series check", name);
  try {
    return read(name);
  } catch (const CommandError& error) {
    Names names;
    for (const auto& entry : stored.values) names.push_back(entry.first);
    if (error.cause != Cause::invalid || !near_miss(name, names)) throw;
    throw CommandError(Cause::invalid, unknown_name("`as` name", name, names));
  }
}

}  // namespace modproof
