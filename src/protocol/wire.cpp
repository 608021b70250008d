#include "protocol/wire.hpp"

#include <algorithm>

#include "protocol/document.hpp"

namespace modproof {
namespace {

constexpr int max_result_depth = 8;
constexpr std::size_t max_result_items = 10'000;

std::string read_fields(Json message, Request& request) {
  if (!message.is_object()) return R"(a request is an object, as in {"id":1,"cmd":"ping"})";
  request.id = std::move(message["id"]);
  request.as = std::move(message["as"]);
  if (!message["cmd"].is_string()) return "\"cmd\" must name a command";
  request.command = message["cmd"].get<std::string>();
  if (Json& args = message["args"]; args.is_array()) {
    request.args = std::move(args.get_ref<Json::array_t&>());
  } else if (!args.is_null()) {
    return "\"args\" must be a list";
  }
  if (const Json& timeout = message["timeout"]; timeout.is_number()) {
    request.timeout_s = std::clamp(timeout.get<double>(), 1.0, 600.0);
  } else if (!timeout.is_null()) {
    return "\"timeout\" must be a number of seconds";
  }
  return {};
}

void cut(Json& value, int depth) {
  if (!value.is_structured()) return;
  if (depth == max_result_depth) {
    value = fmt::format("<cut: deeper than {}>", max_result_depth);
    return;
  }
  if (value.size() > max_result_items) {
    const std::string note = fmt::format("<cut: {} more items>", value.size() - max_result_items);
    value.erase(std::next(value.begin(), max_result_items), value.end());
    if (value.is_array()) value.push_back(note);
    if (value.is_object()) value["..."] = note;
  }
  for (Json& item : value) cut(item, depth + 1);
}

}  // namespace

Request Request::parse(std::string line) {
  Request request;
  Document document("", std::move(line));
  if (document.has_root()) request.error = read_fields(document.take_value(), request);
  if (document.has_errors()) request.error = "bad JSON: " + document.problems().front().message;
  return request;
}

std::string Request::to_line() const {
  Json message{{"id", id}, {"cmd", command}, {"args", args}, {"timeout", json_number(timeout_s)}};
  if (!as.is_null()) message["as"] = as;
  return to_text(message);
}

double Request::patience_s() const { return std::max(timeout_s - 1, 0.5); }

std::string success_line(const Json& id, const Json& result) {
  return fmt::format(R"({{"id":{},"ok":true,"result":{}}})", to_text(id), to_text(result));
}

std::string internal_success_line(const Json& id, const Json& result) {
  return fmt::format(R"({{"id":{},"ok":true,"result":{}}})", to_text(id), to_marked_text(result));
}

std::string failure_line(const Json& id, std::string_view error) {
  return fmt::format(R"({{"id":{},"ok":false,"error":{}}})", to_text(id), to_text(error));
}

void cut_to_limits(Json& result) { cut(result, 0); }

}  // namespace modproof
