// The Model Context Protocol on standard input and output: with the handshake of 2025-11-25 and before, and without
// one, as of 2026-07-28. A run goes on beside the other requests.
#include <iostream>

#include "cli/mcp/lane.hpp"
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

// Carries out a tool, by its name and arguments.
using CallTool = std::function<Json(const std::string&, const Json&)>;

Json result_of(const std::string& method, const Json& parameters, const CallTool& call_tool) {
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
  Json result = call_tool(name, parameters.value("arguments", Json::object()));
  if (result.is_null()) throw RpcError{RpcError::bad_parameters, "unknown tool " + name};
  return result;
}

Json answer_request(const Json& request, const CallTool& call_tool) {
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
  Json result = result_of(method, parameters, call_tool);
  if (revision.empty()) return result;
  result["resultType"] = "complete";
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  if (method != "tools/call") result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

Json reply_to(const Json& request, bool is_json, const CallTool& call_tool) {
  Json reply{{"jsonrpc", "2.0"}, {"id", request.contains("id") ? request["id"] : Json()}};
  try {
    if (!is_json) throw RpcError{RpcError::unreadable, "the line is no JSON"};
    Json result = answer_request(request, call_tool);
    reply["result"] = std::move(result);
  } catch (const RpcError& error) {
    reply["error"] = {{"code", error.code}, {"message", error.message}};
    if (!error.data.is_null()) reply["error"]["data"] = error.data;
  } catch (const Json::exception& error) {
    reply["error"] = {{"code", RpcError::bad_parameters}, {"message", error.what()}};
  }
  return reply;
}

// Null where the message has no such part.
Json part_at(const Json& message, const char* pointer) {
  const Json::json_pointer place(pointer);
  return message.contains(place) ? message[place] : Json();
}

class Server {
 public:
  void take(std::string line) {
    Document document("", std::move(line));
    const Json message = document.has_root() ? document.take_value() : Json();
    const Json method = part_at(message, "/method");
    if (method == "notifications/cancelled") {
      for (Lane* lane : {&game_calls_, &runs_}) lane->cancel(part_at(message, "/params/requestId"));
    }
    if (message.contains("method") && !message.contains("id")) return;
    if (method != "tools/call") return send(reply_to(message, document.has_root(), nullptr));
    Lane& lane = part_at(message, "/params/name") == "run_tests" ? runs_ : game_calls_;
    lane.add(message["id"], [this, message](const std::stop_token& token) { call_tool(message, token); });
  }

 private:
  void send(const Json& message) {
    const std::lock_guard lock(output_mutex_);
    print_line(to_text(message));
  }

  void call_tool(const Json& request, const std::stop_token& token) {
    const Json name = part_at(request, "/params/_meta/progressToken");
    const auto on_progress = [&](std::size_t done, std::size_t total, const std::string& text) {
      if (name.is_null() || token.stop_requested()) return;
      send({{"jsonrpc", "2.0"},
            {"method", "notifications/progress"},
            {"params", {{"progressToken", name}, {"progress", done}, {"total", total}, {"message", text}}}});
    };
    const Json reply = reply_to(request, true, [&](const std::string& tool, const Json& arguments) {
      return tools_.call(tool, arguments, token, on_progress);
    });
    // Whoever has cancelled a request wants no answer.
    if (!token.stop_requested()) send(reply);
  }

  McpTools tools_;
  std::mutex output_mutex_;
  Lane game_calls_;
  Lane runs_;
};

int serve_mcp() {
  Server server;
  for (std::string line; !os::interrupted() && std::getline(std::cin >> std::ws, line);)
    server.take(std::move(line));
  return 0;
}

}  // namespace

void add_mcp(Flags program) {
  program.verb("mcp", "Serves an agent, by the Model Context Protocol on standard input and output")
      .action(serve_mcp);
}

}  // namespace modproof::cli
