#include <algorithm>
#include <cctype>

#include "host/commands/built_in.hpp"
#include "host/live_scene.hpp"

namespace modproof::host {
namespace {

Json describe_globals(const Host& host) {
  return host.runtimes.gather([](Runtime& runtime) { return runtime.variables(""); });
}

Json describe_values(const Host& host) {
  Json list = describe_globals(host);
  for (Json& declared : host.values.describe("", true)) list.push_back(std::move(declared));
  return list;
}

Json describe_variables(Host& host, const Call& call) {
  call.expect(0, 1);
  return call.args.empty() ? describe_values(host)
                           : host.runtimes.with_object(call.text(0)).variables(call.text(0));
}

Json describe_events(const Host& host) {
  Json list = Json::array();
  for (const auto& [name, event] : host.timeline.declared_events()) {
    list.push_back({{"name", name}, {"help", event.help}, {"owner", event.owner}});
  }
  return list;
}

Json find(Host& host, const std::string& text) {
  const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  const auto has_it = [&](const std::string& name) {
    return text.empty() || !std::ranges::search(name, text, same_letter).empty();
  };
  Json found = Json::array();
  const auto search = [&](const char* kind, const Json& list, bool also_in_help = false) {
    for (const Json& entry : list) {
      const std::string name = entry["name"].get<std::string>();
      if (has_it(name) || (also_in_help && has_it(display(entry["help"]))))
        found.push_back({{"kind", kind}, {"name", name}, {"help", entry["help"]}});
    }
  };
  search("object", host.runtimes.gather(&Runtime::objects));
  search("value", describe_globals(host));
  search("value", host.values.describe("", false), true);  // whose help lists their fields
  if (!text.empty())
    search("field", host.runtimes.gather([&](Runtime& runtime) { return runtime.find_fields(text); }));
  search("function", host.runtimes.gather(&Runtime::functions));
  search("event", describe_events(host));
  search("command", host.commands.list());
  return found;
}

// Logs the calls of functions and the changes of values.
class Spies {
 public:
  explicit Spies(Host& host) : host_(host) {}

  Json command(const Call& call) {
    call.expect(0, 2);
    if (call.args.size() == 2 && call.args[0] != "off")
      throw invalid_request("spy: give one name, or off and a name");
    if (call.args.size() == 2) {
      const std::string name = call.text(1);
      if (calls_.erase(name) + values_.erase(name) == 0) throw invalid_request("spy: {} is not watched", name);
    } else if (!call.args.empty() && call.args[0] == "off") {
      calls_.clear();
      values_.clear();
    } else if (!call.args.empty()) {
      watch(call.text(0));
    }
    Json watched = Json::array();
    for (const auto& entry : calls_) watched.push_back(entry.first);
    for (const auto& entry : values_) watched.push_back(entry.first);
    return watched;
  }

  void log_changes() {
    for (auto& [path, last] : values_) {
      Json now = read_or_null(path);
      if (now == last) continue;
      host_.timeline.write("spy", fmt::format("{}: {} -> {}", path, to_text(last), to_text(now)));
      last = std::move(now);
    }
  }

 private:
  void watch(const std::string& name) {
    if (calls_.contains(name)) return;
    if (Runtime::Watch watch = host_.runtimes.watch(name)) {
      calls_[name] = std::move(watch);
      return;
    }
    try {
      values_[name] = host_.values.read(name);
    } catch (const CommandError& error) {
      if (error.cause != Cause::absent)
        throw invalid_request("spy: no function has that name, and {}", error.what());
      values_[name] = nullptr;
    }
  }

  Json read_or_null(const std::string& path) const {
    try {
      return host_.values.read(path);
    } catch (const CommandError&) {
      return nullptr;
    }
  }

  Host& host_;
  std::map<std::string, Runtime::Watch> calls_;
  std::map<std::string, Json> values_;
};

}  // namespace

void add_discovery_commands(Host& host) {
  Commands& commands = host.commands;
  commands.add_instant("objects: the kinds of object, with the ids of their live instances",
                       [&](const Call&) { return host.runtimes.gather(&Runtime::objects); });
  commands.add_instant("vars [object]: the variables of an object, or else the globals",
                       [&](const Call& call) { return describe_variables(host, call); });
  commands.add_instant("functions: what call and builtin can call, with signatures",
                       [&](const Call&) { return host.runtimes.gather(&Runtime::functions); });
  commands.add_instant("events [name]: the events that can come, or how often this one has", [&](const Call& call) {
    call.expect(0, 1);
    return call.args.empty() ? describe_events(host) : Json(LiveScene(host).count_events(call.text(0)));
  });
  commands.add_instant(
      "find [text]: the objects, values, fields, functions, events and commands with it in their name",
      [&](const Call& call) {
        call.expect(0, 1);
        return find(host, call.args.empty() ? "" : display(call.args[0]));
      });
  const auto spies = std::make_shared<Spies>(host);
  commands.add_instant("spy [<function|path> | off [name]]: logs calls or changes; answers what is watched",
                       [spies](const Call& call) { return spies->command(call); });
  host.after_each_frame.emplace_back([spies] { spies->log_changes(); });
}

}  // namespace modproof::host
