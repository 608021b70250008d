// Requests and replies, one JSON object a line. docs/test-host.md describes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/json.hpp"

namespace modproof {

constexpr std::size_t max_request_bytes = std::size_t{1} << 20;
constexpr double default_request_timeout_s = 30;

struct Request {
  Json id;
  std::string command;
  std::vector<Json> args;
  Json as;
  double timeout_s = default_request_timeout_s;
  std::string error;  // why the line is no request; empty if it is one

  static Request parse(std::string line);
  std::string to_line() const;

  // How long it may wait in the queue and still run.
  double patience_s() const;
};

std::string success_line(const Json& id, const Json& result);
std::string internal_success_line(const Json& id, const Json& result);
std::string failure_line(const Json& id, std::string_view error);

// Replaces what lies past depth 8, or past 10,000 items, with a note that says so.
void cut_to_limits(Json& result);

}  // namespace modproof
