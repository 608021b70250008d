#include "host/native/abi_json.hpp"

#include "protocol/marked_text.hpp"

namespace modproof::host {
namespace {

// The limit also ends a value that contains itself.
Json convert(const modproof_value& value, std::size_t depth) {
  if (depth > max_nesting) return marked(Mark::cut, fmt::format("<cut: deeper than {}>", max_nesting));
  if (value.kind == MODPROOF_BOOL) return value.number != 0;
  if (value.kind == MODPROOF_NUMBER) return json_number(value.number);
  if (value.kind == MODPROOF_TEXT) return value_of_bytes({value.text, value.size});
  if (value.kind != MODPROOF_LIST && value.kind != MODPROOF_OBJECT) return nullptr;
  Json result = value.kind == MODPROOF_LIST ? Json::array() : Json::object();
  // As a plain vector, an object takes a key without searching for it first.
  Json::object_t::Container* members = result.get_ptr<Json::object_t*>();
  if (members != nullptr) members->reserve(value.size);
  for (const modproof_value& item : std::span(value.items, value.size)) {
    (members != nullptr ? members->emplace_back(value_of_bytes(item.key).get<std::string>(), nullptr).second
                        : result.emplace_back()) = convert(item, depth + 1);
  }
  return result;
}

}  // namespace

Json to_json(const modproof_value* value) { return value != nullptr ? convert(*value, 0) : Json(); }

Value to_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (const auto number = number_in(json)) return static_cast<double>(*number);
  if (json.is_string()) return bytes_of(json.get<std::string>());
  if (json.is_null()) return {};
  Value result = json.is_array() ? Value::list() : Value::object();
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (json.is_array()) {
      result.push_back(to_value(*item));
    } else {
      result.push_back(bytes_of(item.key()), to_value(*item));
    }
  }
  return result;
}

modproof_sink sink_into(Json& result) {
  return {[](void* target, const modproof_value* value) { *static_cast<Json*>(target) = to_json(value); }, &result};
}

modproof_status status_of(Cause cause) {
  if (cause == Cause::failed) return MODPROOF_FAILED;
  return cause == Cause::invalid ? MODPROOF_INVALID : MODPROOF_ABSENT;
}

Cause cause_of(modproof_status status) {
  if (status == MODPROOF_INVALID) return Cause::invalid;
  return status == MODPROOF_ABSENT ? Cause::absent : Cause::failed;
}

}  // namespace modproof::host
