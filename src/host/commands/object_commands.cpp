#include "host/commands/built_in.hpp"

namespace modproof::host {
namespace {

Json instances_of(const Host& host, const std::string& object) {
  Json objects = list_objects(host);
  Names known;
  for (Json& entry : objects) {
    if (entry["name"] == object) return std::move(entry["instances"]);
    known.push_back(entry["name"].get<std::string>());
  }
  throw CommandError(Cause::invalid, unknown_name("object", object, known));
}

// `which` is an id, or "current".
Json find_instance(const Json& instances, const Json& which) {
  for (const Json& instance : instances) {
    if (which == "current" ? instance.value("current", false) : instance["id"] == which) return instance;
  }
  if (which == "current") throw CommandError(Cause::absent, "there is no current instance now");
  throw invalid_request("no live instance has the id {}: it is stale, or never was", to_text(which));
}

Json all_instances(const Host& host) {
  Json all = Json::array();
  for (const Json& object : list_objects(host)) {
    all.insert(all.end(), object["instances"].begin(), object["instances"].end());
  }
  return all;
}

// From `<object> <n> <var>` or `<id> <var>`, followed by `more` arguments. The variable `id` is the instance's id.
std::pair<Json, std::string> find_variable(const Host& host, const Call& call, std::size_t more) {
  if (!call.args.empty() && call.args[0].is_number()) {
    call.expect(2 + more, 2 + more);
    return {find_instance(all_instances(host), call.args[0]), call.text(1)};
  }
  call.expect(3 + more, 3 + more);
  const Json instances = instances_of(host, call.text(0));
  const auto index = static_cast<std::size_t>(call.integer(1, {.min = 0}));
  if (index >= instances.size()) {
    throw CommandError(Cause::absent, fmt::format("there is no {} number {}: there are {}, counted from 0",
                                                  call.text(0), index, instances.size()));
  }
  return {instances[index], call.text(2)};
}

ValuePath path_of(const Json& instance, const std::string& variable) {
  return Values::parse(instance["path"].get<std::string>() + "." + variable);
}

Json call_function(const Host& host, const Call& call, bool builtin) {
  const FunctionKind& function = find_function(host, call.text(0), builtin);
  Json self;
  if (!function.self.empty()) {
    self = find_instance(instances_of(host, function.self), call.as.is_null() ? "current" : call.as);
  } else if (!call.as.is_null() && call.as != "current") {
    find_instance(all_instances(host), call.as);
  }
  return host.native.call(function, self.is_null() ? 0 : self["address"].get<std::uintptr_t>(),
                          {call.args.begin() + 1, call.args.end()});
}

}  // namespace

Json list_objects(const Host& host) {
  const std::string command = std::string(adapter_prefix) + "objects";
  return host.commands.find(command) != nullptr ? host.commands.run_now(command, {}) : Json::array();
}

const FunctionKind& find_function(const Host& host, const std::string& name, bool builtin) {
  Names known;
  for (const FunctionKind& function : host.pack.functions) {
    if (function.builtin != builtin) continue;
    if (function.name == name) return function;
    known.push_back(function.name);
  }
  throw CommandError(Cause::invalid, unknown_name(builtin ? "builtin" : "script", name, known));
}

void add_object_commands(Host& host) {
  Commands& commands = host.commands;
  commands.add_instant("call <script> [args...]: calls a function of the game, as an instance if it has one",
                       [&](const Call& call) { return call_function(host, call, false); });
  commands.add_instant("builtin <name> [args...]: calls a function of the engine",
                       [&](const Call& call) { return call_function(host, call, true); });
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
                         const auto [instance, variable] = find_variable(host, call, 0);
                         return variable == "id" ? instance["id"] : host.values.read(path_of(instance, variable));
                       });
  commands.add_instant(
      "instance-set <object> <n> <var> <value> | <id> <var> <value>: sets it, and answers it read back",
      [&](const Call& call) {
        const auto [instance, variable] = find_variable(host, call, 1);
        return host.values.write(path_of(instance, variable), call.args.back());
      });
  commands.add_instant("object-count <object>: how many instances are live, subtypes included",
                       [&](const Call& call) {
                         call.expect(1, 1);
                         return instances_of(host, call.text(0)).size();
                       });
}

}  // namespace modproof::host
