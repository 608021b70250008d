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

std::string agreed_revision(const std::string& wanted) {
  return std::ranges::count(handshake_revisions, wanted) > 0 ? wanted : handshake_revisions[0];
}

bool has_id(const Json& message) {
  return message.contains("id") && (message["id"].is_string() || message["id"].is_number_integer());
}

// Carries out a tool, by its name and arguments.
using CallTool = std::function<Json(const std::string&, const Json&)>;

Json result_of(const std::string& method, const Json& parameters, const CallTool& call_tool) {
  const Json capabilities{{"tools", Json::object()}};
  if (method == "initialize") {
    return {{"protocolVersion", agreed_revision(parameters.value("protocolVersion", ""))},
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
  if (!has_id(request) || !request.contains("method") || !request["method"].is_string())
    throw RpcError{RpcError::no_request,
                   "a request is an object with a method, and a text or a whole number as its id"};
  const std::string method = request["method"].get<std::string>();
  const Json parameters = request.value("params", Json::object());
  const std::string revision =
      parameters.value("_meta", Json::object()).value("io.modelcontextprotocol/protocolVersion", "");
  if (!revision.empty() && revision != stateless_revision) {
    throw RpcError{RpcError::other_revision,
                   "Unsupported protocol version",
                   {{"supported", Json::array({stateless_revision})}, {"requested", revision}}};
  }
  if (!revision.empty() && (method == "ping" || method == "initialize"))
    throw RpcError{RpcError::no_method, fmt::format("the revision {} has no {}", revision, method)};
  Json result = result_of(method, parameters, call_tool);
  if (revision.empty()) return result;
  result["resultType"] = "complete";
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  if (method != "tools/call") result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

Json reply_to(const Json& request, bool is_json, const CallTool& call_tool) {
  Json reply{{"jsonrpc", "2.0"}};
  if (has_id(request)) reply["id"] = request["id"];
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

// The replies to one line. Those to a batch go out together, once the last call has let go of this.
class Replies {
 public:
  Replies(std::function<void(const Json&)> send, bool is_batch) : send_(std::move(send)), is_batch_(is_batch) {}
  Replies(const Replies&) = delete;
  Replies& operator=(const Replies&) = delete;
  ~Replies() {
    try {
      if (!batch_.empty()) send_(batch_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the client has gone
    }
  }

  void add(const Json& reply) {
    const std::lock_guard lock(mutex_);
    is_batch_ ? batch_.push_back(reply) : send_(reply);
  }

 private:
  std::function<void(const Json&)> send_;
  bool is_batch_;
  std::mutex mutex_;
  std::vector<Json> batch_;
};

class Server {
 public:
  void take_line(std::string line) {
    Document document("", std::move(line));
    const Json message = document.has_root() ? document.take_value() : Json();
    const bool is_batch = message.is_array() && !message.empty() && revision_ == "2025-03-26";
    const auto replies = std::make_shared<Replies>([this](const Json& reply) { send(reply); }, is_batch);
    for (const Json& one : is_batch ? message : Json::array({message})) take(one, document.has_root(), replies);
  }

 private:
  void take(const Json& message, bool is_json, const std::shared_ptr<Replies>& replies) {
    const Json method = part_at(message, "/method");
    if (method == "notifications/cancelled") {
      for (Lane* lane : {&game_calls_, &runs_}) lane->cancel(part_at(message, "/params/requestId"));
    }
    const bool is_response = message.contains("result") || message.contains("error");
    if (message.contains("method") ? !message.contains("id") : is_response) return;
    if (method == "tools/call" && has_id(message)) {
      Lane& lane = McpTools::is_long(display(part_at(message, "/params/name"))) ? runs_ : game_calls_;
      const bool tells_in_words = revision_ != "2024-11-05";
      lane.add(message["id"], [this, message, replies, tells_in_words](const std::stop_token& token) {
        call_tool(message, tells_in_words, token, *replies);
      });
      return;
    }
    const Json reply = reply_to(message, is_json, nullptr);
    if (method == "initialize" && reply.contains("result")) revision_ = display(reply["result"]["protocolVersion"]);
    // Before this revision, a reply must have the id of its request.
    if (reply.contains("id") || revision_ >= "2025-11-25") return replies->add(reply);
    print_aside("modproof: " + display(reply["error"]["message"]));
  }

  void send(const Json& message) {
    const std::lock_guard lock(output_mutex_);
    print_line(to_text(message));
  }

  void call_tool(const Json& request, bool tells_in_words, const std::stop_token& token, Replies& replies) {
    const Json name = part_at(request, "/params/_meta/progressToken");
    const auto on_progress = [&](std::size_t done, std::size_t total, const std::string& text) {
      if (name.is_null() || token.stop_requested()) return;
      Json progress{{"progressToken", name}, {"progress", done}};
      if (total > 0) progress["total"] = total;
      if (tells_in_words) progress["message"] = shortened(text, 500);
      send({{"jsonrpc", "2.0"}, {"method", "notifications/progress"}, {"params", std::move(progress)}});
    };
    const Json reply = reply_to(request, true, [&](const std::string& tool, const Json& arguments) {
      return tools_.call(tool, arguments, token, on_progress);
    });
    // Whoever has cancelled a request wants no answer.
    if (!token.stop_requested()) replies.add(reply);
  }

  std::string revision_ = stateless_revision;  // until a handshake
  McpTools tools_;
  std::mutex output_mutex_;
  Lane game_calls_;
  Lane runs_;
};

int serve_mcp() {
  Server server;
  for (std::string line; !os::interrupted() && std::getline(std::cin >> std::ws, line);)
    server.take_line(std::move(line));
  return 0;
}

}  // namespace

void add_mcp(Flags program) {
  program.verb("mcp", "Serves an agent, by the Model Context Protocol on standard input and output")
      .action(serve_mcp);
}

}  // namespace modproof::cli
