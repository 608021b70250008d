// The Model Context Protocol on standard input and output: with the handshake of 2025-11-25 and before, and without
// one, as of 2026-07-28. Requests are answered in turn.
#include <iostream>

#include "cli/mcp/mcp_tools.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/system.hpp"
#include "protocol/document.hpp"

namespace modproof::cli {
namespace {

constexpr const char* stateless_revision = "2026-07-28";
constexpr std::array handshake_revisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

struct RpcError {
  enum Code : std::int16_t {
    unreadable = -32700,
    no_request = -32600,
    no_method = -32601,
    bad_parameters = -32602,
    other_revision = -32022
  };

  Code code;
  std::string message;
  Json data;
};

Json server_info() { return {{"name", "modproof"}, {"version", MODPROOF_VERSION}}; }

Json result_of(const std::string& method, const Json& parameters, McpTools& tools) {
  const Json capabilities{{"tools", Json::object()}};
  if (method == "initialize") {
    const auto known = std::ranges::find(handshake_revisions, parameters.value("protocolVersion", ""));
    return {{"protocolVersion", known != handshake_revisions.end() ? *known : handshake_revisions[0]},
            {"capabilities", capabilities},
            {"serverInfo", server_info()}};
  }
  if (method == "server/discover")
    return {{"supportedVersions", Json::array({stateless_revision})}, {"capabilities", capabilities}};
  if (method == "ping") return Json::object();
  if (method == "tools/list") return {{"tools", McpTools::list()}};
  if (method != "tools/call") throw RpcError{RpcError::no_method, "unknown method " + method};
  const std::string name = parameters.value("name", "");
  Json result = tools.call(name, parameters.value("arguments", Json::object()));
  if (result.is_null()) throw RpcError{RpcError::bad_parameters, "unknown tool " + name};
  return result;
}

Json answer_request(const Json& request, McpTools& tools) {
  if (!request.contains("method") || !request["method"].is_string())
    throw RpcError{RpcError::no_request, "a request is an object with a method"};
  const std::string method = request["method"].get<std::string>();
  const Json parameters = request.value("params", Json::object());
  const std::string revision =
      parameters.value("_meta", Json::object()).value("io.modelcontextprotocol/protocolVersion", "");
  if (!revision.empty() && revision != stateless_revision) {
    throw RpcError{RpcError::other_revision,
                   "Unsupported protocol version",
                   {{"supported", Json::array({stateless_revision})}, {"requested", revision}}};
  }
  Json result = result_of(method, parameters, tools);
  if (revision.empty()) return result;
  result["resultType"] = "complete";
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  if (method != "tools/call") result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

// Null for a notification.
Json answer_line(std::string line, McpTools& tools) {
  Document document("", std::move(line));
  const Json request = document.has_root() ? document.take_value() : Json();
  if (request.contains("method") && !request.contains("id")) return nullptr;
  Json reply{{"jsonrpc", "2.0"}, {"id", request.contains("id") ? request["id"] : Json()}};
  try {
    if (!document.has_root()) throw RpcError{RpcError::unreadable, "the line is no JSON"};
    Json result = answer_request(request, tools);
    reply["result"] = std::move(result);
  } catch (const RpcError& error) {
    reply["error"] = {{"code", error.code}, {"message", error.message}};
    if (!error.data.is_null()) reply["error"]["data"] = error.data;
  } catch (const Json::exception& error) {
    reply["error"] = {{"code", RpcError::bad_parameters}, {"message", error.what()}};
  }
  return reply;
}

int serve_mcp() {
  McpTools tools;
  for (std::string line; !os::interrupted() && std::getline(std::cin >> std::ws, line);) {
    if (const Json reply = answer_line(std::move(line), tools); !reply.is_null()) print_line(to_text(reply));
  }
  return 0;
}

}  // namespace

void add_mcp(Flags program) {
  program.verb("mcp", "Serves an agent, by the Model Context Protocol on standard input and output")
      .action(serve_mcp);
}

}  // namespace modproof::cli
