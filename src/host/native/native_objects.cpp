// The part of NativeRuntime that is for the game's objects and functions.
#include <algorithm>

#include "host/host.hpp"
#include "host/native/native_runtime.hpp"

namespace modproof::host {
namespace {

// `which` is an id, or "current".
Json find_instance(const Json& instances, const Json& which) {
  for (const Json& instance : instances) {
    if (which == "current" ? instance.value("current", false) : instance["id"] == which) return instance;
  }
  if (which == "current") throw CommandError(Cause::absent, "there is no current instance now");
  throw invalid_request("no live instance has the id {}: it is stale, or never was", to_text(which));
}

Json ids_of(const Json& object) {
  Json ids = Json::array();
  for (const Json& instance : object["instances"]) ids.push_back(instance["id"]);
  return ids;
}

}  // namespace

bool NativeRuntime::has_object(const std::string& name) {
  const Json objects = ask_adapter();
  return std::any_of(objects.begin(), objects.end(), [&](const Json& object) { return object["name"] == name; });
}

bool NativeRuntime::has_instance(const Json& id) {
  const Json instances = all_instances();
  return std::any_of(instances.begin(), instances.end(),
                     [&](const Json& instance) { return instance["id"] == id; });
}

bool NativeRuntime::has_function(const std::string& name, bool builtin) {
  const FunctionKind* function = find_named(host_.pack.vocabulary.functions, name);
  return function != nullptr && function->builtin == builtin;
}

Json NativeRuntime::objects() {
  Json list = Json::array();
  for (const Json& object : ask_adapter()) {
    const Json ids = ids_of(object);
    list.push_back({{"name", object["name"]}, {"help", object["help"]}, {"count", ids.size()}, {"ids", ids}});
  }
  return list;
}

Json NativeRuntime::instance_ids(const std::string& object) { return ids_of(find_object(object)); }

std::string NativeRuntime::path_of_instance(const Json& id) {
  return find_instance(all_instances(), id)["path"].get<std::string>();
}

Json NativeRuntime::variables(const std::string& object) {
  if (object.empty()) return Json::array();
  return host_.values.describe(find_object(object)["values"].get<std::string>() + ".", false);
}

Json NativeRuntime::functions() {
  Json list = Json::array();
  for (const FunctionKind& function : host_.pack.vocabulary.functions) {
    list.push_back({{"name", function.name},
                    {"command", function.builtin ? "builtin" : "call"},
                    {"signature", signature_of(function)},
                    {"self", text_or_null(function.self)},
                    {"help", function.help},
                    {"example", function.example}});
  }
  return list;
}

Json NativeRuntime::call(const Call& call, bool builtin) {
  const FunctionKind& function = find_function(call.text(0), builtin);
  Json self;
  if (!function.self.empty()) {
    self = find_instance(find_object(function.self)["instances"], call.as.is_null() ? "current" : call.as);
  } else if (!call.as.is_null() && call.as != "current") {
    find_instance(all_instances(), call.as);
  }
  return host_.memory.call(function, self.is_null() ? 0 : self["address"].get<std::uintptr_t>(),
                           {call.args.begin() + 1, call.args.end()});
}

Runtime::Watch NativeRuntime::watch(const std::string& name) {
  const FunctionKind* function = find_named(host_.pack.vocabulary.functions, name);
  if (function == nullptr) return nullptr;
  return host_.memory.watch(*function, [this, name](const Json& args) { host_.timeline.write_call(name, args); });
}

Json NativeRuntime::ask_adapter() const {
  const std::string command = std::string(adapter_prefix) + "objects";
  return host_.commands.find(command) != nullptr ? host_.commands.run_now(command, {}) : Json::array();
}

Json NativeRuntime::find_object(const std::string& name) const {
  Names known;
  for (Json& object : ask_adapter()) {
    if (object["name"] == name) return std::move(object);
    known.push_back(object["name"].get<std::string>());
  }
  throw CommandError(Cause::invalid, unknown_name("object", name, known));
}

Json NativeRuntime::all_instances() const {
  Json all = Json::array();
  for (const Json& object : ask_adapter())
    all.insert(all.end(), object["instances"].begin(), object["instances"].end());
  return all;
}

const FunctionKind& NativeRuntime::find_function(const std::string& name, bool builtin) const {
  Names known;
  for (const FunctionKind& function : host_.pack.vocabulary.functions) {
    if (function.builtin != builtin) continue;
    if (function.name == name) return function;
    known.push_back(function.name);
  }
  throw CommandError(Cause::invalid, unknown_name(builtin ? "builtin" : "script", name, known));
}

}  // namespace modproof::host
