#include "host/commands/built_in.hpp"

namespace modproof::host {
namespace {

// By the first argument: an id, or the name of an object.
Runtime& runtime_for(Host& host, const Call& call) {
  call.expect(1, SIZE_MAX);
  return call.args[0].is_number() ? host.runtimes.with_instance(call.args[0])
                                  : host.runtimes.with_object(call.text(0));
}

// From `<object> <n> <var>` or `<id> <var>`, followed by `more` arguments.
std::pair<Json, std::string> find_variable(Runtime& runtime, const Call& call, std::size_t more) {
  if (!call.args.empty() && call.args[0].is_number()) {
    call.expect(2 + more, 2 + more);
    return {call.args[0], call.text(1)};
  }
  call.expect(3 + more, 3 + more);
  const Json ids = runtime.instance_ids(call.text(0));
  const auto index = static_cast<std::size_t>(call.integer(1, {.min = 0}));
  if (index >= ids.size()) {
    throw CommandError(Cause::absent, fmt::format("there is no {} number {}: there are {}, counted from 0",
                                                  call.text(0), index, ids.size()));
  }
  return {ids[index], call.text(2)};
}

ValuePath path_of(Runtime& runtime, const Json& id, const std::string& variable) {
  return Values::parse(runtime.path_of_instance(id) + "." + variable);
}

}  // namespace

void add_object_commands(Host& host) {
  Commands& commands = host.commands;
  commands.add_instant(
      "call <script> [args...]: calls a function of the game, as an instance if it has one",
      [&](const Call& call) { return host.runtimes.with_function(call.text(0), false).call(call, false); });
  commands.add_instant("builtin <name> [args...]: calls a function of the engine", [&](const Call& call) {
    return host.runtimes.with_function(call.text(0), true).call(call, true);
  });
  commands.add_instant("global-get <name>: a value that belongs to no instance", [&](const Call& call) {
    call.expect(1, 1);
    return host.values.read(call.text(0));
  });
  commands.add_instant("global-set <name> <value>: sets it, and answers it read back", [&](const Call& call) {
    call.expect(2, 2);
    return host.values.write(Values::parse(call.text(0)), call.args[1]);
  });
  commands.add_instant("instance-get <object> <n> <var> | <id> <var>: a variable of an instance",
                       [&](const Call& call) {
                         const auto [id, variable] = find_variable(runtime_for(host, call), call, 0);
                         const ValuePath path = path_of(runtime_for(host, call), id, variable);
                         return variable == "id" ? id : host.values.read(path);
                       });
  commands.add_instant(
      "instance-set <object> <n> <var> <value> | <id> <var> <value>: sets it, and answers it read back",
      [&](const Call& call) {
        const auto [id, variable] = find_variable(runtime_for(host, call), call, 1);
        return host.values.write(path_of(runtime_for(host, call), id, variable), call.args.back());
      });
  commands.add_instant("object-count <object>: how many instances are live, subtypes included",
                       [&](const Call& call) {
                         call.expect(1, 1);
                         return runtime_for(host, call).instance_ids(call.text(0)).size();
                       });
}

}  // namespace modproof::host
