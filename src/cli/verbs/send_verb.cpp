#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/system.hpp"
#include "runner/session/client.hpp"
#include "runner/session/launch_record.hpp"

namespace modproof::cli {
namespace {

constexpr int exit_unreachable = 2;
constexpr int exit_no_answer = 3;

struct SendOptions {
  std::string endpoint;
  std::string as;
  double timeout_s = default_request_timeout_s;
  std::string until;
  bool json = false;
  Names words;
};

// From ">0", "<=5", "!=null", "==menu" or a bare value.
std::function<bool(const Json&)> read_condition(const std::string& text) {
  const std::size_t length = std::min(text.find_first_not_of("<>=!"), text.size());
  const std::string sign = text.substr(0, length);
  const std::size_t start = std::min(text.find_first_not_of(' ', length), text.size());
  const Json operand = json_or_text(text.substr(start));
  if (start < text.size() && (sign.empty() || sign == "=" || sign == "==" || sign == "!=")) {
    return [=](const Json& value) { return (value == operand) != (sign == "!="); };
  }
  if (!operand.is_number() || (sign != "<" && sign != "<=" && sign != ">" && sign != ">=")) {
    throw Error("--until: expected a comparison such as '>0', '<=5', '!=null' or '==text', got \"{}\"", text);
  }
  return [=](const Json& value) {
    return value.is_number() &&
           (value == operand ? sign.ends_with('=') : (value < operand) == sign.starts_with('<'));
  };
}

int finish(const Reply& reply) {
  if (reply.ok) {
    print_line(to_text(reply.result));
    return 0;
  }
  print_aside("modproof: " + reply.error);
  return reply.error.starts_with("expired:") || reply.error.starts_with("timed out:") ? exit_no_answer
                                                                                      : exit_failed;
}

int converse(const SendOptions& options) {
  Request request{nullptr,
                  options.words[0],
                  {},
                  options.as.empty() ? Json() : json_or_text(options.as),
                  std::clamp(options.timeout_s, 1.0, 600.0)};
  std::transform(options.words.begin() + 1, options.words.end(), std::back_inserter(request.args), json_or_text);
  const auto holds = options.until.empty() ? nullptr : read_condition(options.until);
  const double deadline_ms = os::waking_ms() + options.timeout_s * 1000;
  Client client(find_endpoint(options.endpoint));
  while (true) {
    // While it polls, an error may only mean that the game is not there yet.
    const Reply reply = client.send(request);
    if (!holds || (reply.ok && holds(reply.result)) || reply.error.starts_with("unknown command"))
      return finish(reply);
    if (os::waking_ms() > deadline_ms) {
      throw NoAnswer("the result was not {} within {} s; the last was: {}", options.until, options.timeout_s,
                     reply.ok ? to_text(reply.result) : reply.error);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

int send(const SendOptions& options) {
  if (options.words.empty()) throw Error("send: name a command; `modproof send list-commands` shows them");
  if (options.words[0].starts_with('-')) throw Error("send: unknown flag {}: see --help", options.words[0]);
  try {
    return converse(options);
  } catch (const os::Disconnected& error) {
    print_error(error);
    return exit_unreachable;
  } catch (const NoAnswer& error) {
    print_error(error);
    return exit_no_answer;
  }
}

}  // namespace

void add_send(Flags program) {
  const Flags verb = program.verb("send", "Sends one command to a running game, and prints the result as JSON");
  SendOptions& options = options_for(verb, send);
  verb.text("--endpoint", "E", options.endpoint,
            "The game's endpoint (default: the one launched from this folder)");
  verb.text("--as", "A", options.as, "The instance to call as: an id, or current");
  verb.duration("--timeout", options.timeout_s, "How long it may take (default: 30s)");
  verb.text("--until", "CONDITION", options.until, "Sends it again until the result is so, as in '>0'");
  verb.flag("--json", options.json, "Changes nothing: the result is always JSON");
  verb.rest(options.words, "After the flags: CMD [ARG...]. An argument that reads as JSON is sent as such.");
}

}  // namespace modproof::cli
