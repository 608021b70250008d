#include "fuzz.hpp"
#include "protocol/failure.hpp"
#include "protocol/wire.hpp"
#include "steps/step.hpp"

void modproof::try_input(const std::string& input) {
  const Request request = Request::parse(input);
  Json echo = request.args;
  cut_to_limits(echo);
  const std::string reply =
      request.error.empty() ? success_line(request.id, echo) : failure_line(request.id, request.error);
  require(reply.find('\n') == std::string::npos && Json::accept(reply));
  if (!request.error.empty()) return;
  const Request again = Request::parse(request.to_line());
  require(again.error.empty() && again.command == request.command);
  for (const Json& argument : request.args) {
    read_strictly(argument, [](const Node& node) { return read_step(node, shipped_pack(true)); });
  }
}
