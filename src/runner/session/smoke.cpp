#include "runner/session/smoke.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "protocol/names.hpp"

namespace modproof {
namespace {

class CheckFailed : public Error {
 public:
  using Error::Error;
};

class Smoke {
 public:
  Smoke(Client& client, const std::function<void(const SmokeCheck&)>& report) : client_(client), report_(report) {}

  void run() {
    check_host();
    // Another host may have no commands with which to find out what the game has.
    if (offers("vars") && offers("objects") && offers("functions")) explore();
    check_refusals();
  }

 private:
  bool offers(const std::string& name) {
    const Json commands = client_.send("list-commands").result;
    return std::any_of(commands.begin(), commands.end(),
                       [&](const Json& command) { return command.contains("name") && command["name"] == name; });
  }

  void explore() {
    check_globals();
    Json objects = Json::array();
    check("objects", [&] { return names_in(objects = ask("objects")); });
    for (const Json& object : objects) check_object(object);
    check_functions(objects);
  }

  // `body` returns what it saw, or throws.
  template <class Body>
  void check(const std::string& name, const Body& body) {
    try {
      report_({name, true, display(Json(body()))});
    } catch (const CheckFailed& failure) {
      report_({name, false, failure.what()});
    } catch (const Json::exception& error) {
      report_({name, false, fmt::format("an answer of the wrong shape: {}", error.what())});
    }
  }

  static void expect(bool holds, const char* expected, const Json& actual) {
    if (!holds) throw CheckFailed("expected {}, got {}", expected, to_text(actual));
  }

  static std::string names_in(const Json& list) {
    Names names;
    for (const Json& entry : list) names.push_back(entry.at("name").get<std::string>());
    return names.empty() ? "none" : join(names);
  }

  Json ask(const std::string& command, std::vector<Json> args = {}, Json as = nullptr) {
    Reply reply = client_.send({nullptr, command, std::move(args), std::move(as)});
    if (!reply.ok) throw CheckFailed(reply.error);
    return std::move(reply.result);
  }

  static std::string refusal(const Reply& reply) {
    expect(!reply.ok && !reply.error.empty(), "an error", reply.result);
    return reply.error.substr(0, reply.error.find(" (one of"));
  }

  void check_host() {
    check("ping", [&] {
      const Json answer = ask("ping");
      expect(answer == "pong", "pong", answer);
      return answer;
    });
    check("status", [&] {
      Json status = ask("status");
      for (int tries = 0; tries < 600 && status.at("modsStarted") != true; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        status = ask("status");
      }
      expect(status.at("modsStarted") == true, "modsStarted", status);
      return status.at("game");
    });
    check("mods", [&] {
      const Json mods = ask("mods");
      for (const Json& mod : mods) expect(mod.at("fault").is_null(), "no fault", mod);
      const Json left_out = ask("status").value("notLoaded", Json::array());
      expect(left_out.empty(), "every mod to be loaded", left_out);
      return names_in(mods);
    });
    check("log", [&] {
      const Json lines = ask("log", {2});
      expect(lines.size() == 2, "two lines", lines);
      return lines.back();
    });
    check("list-commands", [&] {
      const Json commands = ask("list-commands");
      for (const Json& command : commands)
        expect(command.contains("help") && command.contains("owner"), "help", command);
      return count_of(commands.size(), "command");
    });
    check("wait-frames", [&] {
      const auto before = ask("status").at("frame").get<std::int64_t>();
      const Json after = ask("wait-frames", {3});
      expect(after >= before + 3, "three frames more", after);
      return after;
    });
  }

  // A game is not always where a value has a meaning, so some may be refused.
  Json readable(const Json& variables, const std::string& command, std::vector<Json> args) {
    Json found = Json::array();
    args.emplace_back();
    for (Json variable : variables) {
      args.back() = variable.at("name");
      const Reply reply = client_.send(command, args);
      variable["value"] = reply.result;
      if (reply.ok) found.push_back(std::move(variable));
    }
    expect(!found.empty() || variables.empty(), "a variable that can be read", variables);
    return found;
  }

  void check_set(const std::string& label, const Json& variables, const std::string& kind, std::vector<Json> args) {
    const auto writable = std::find_if(variables.begin(), variables.end(),
                                       [](const Json& variable) { return variable.at("writable") == true; });
    if (writable == variables.end()) return;
    args.push_back(writable->at("name"));
    check(fmt::format("{}-set {}{}", kind, label, display(args.back())), [&] {
      const Json value = ask(kind + "-get", args);
      args.push_back(value);
      const Json read_back = ask(kind + "-set", args);
      expect(read_back == value, "the value that was set", read_back);
      return read_back;
    });
  }

  void check_globals() {
    Json globals = Json::array();
    check("vars, global-get", [&] { return names_in(globals = readable(ask("vars"), "global-get", {})); });
    check_set("", globals, "global", {});
    if (globals.empty()) return;
    const Json name = globals[0].at("name");
    check("read", [&] { return ask("read", {name}); });
    check("find", [&] {
      const Json found = ask("find", {name});
      expect(std::any_of(found.begin(), found.end(), [&](const Json& hit) { return hit.at("name") == name; }), "it",
             found);
      return name;
    });
    check("spy", [&] {
      const Json watched = ask("spy", {name});
      expect(std::find(watched.begin(), watched.end(), name) != watched.end(), "it to be watched", watched);
      ask("spy", {"off", name});
      return name;
    });
  }

  void check_object(const Json& object) {
    const std::string name = object.at("name").get<std::string>();
    check("object-count " + name, [&] {
      const Json count = ask("object-count", {name});
      expect(count.is_number_integer() && count >= 0, "a count", count);
      return count;
    });
    if (object.at("ids").empty()) return;
    Json variables = Json::array();
    check("instance-get " + name, [&] {
      return count_of((variables = readable(ask("vars", {name}), "instance-get", {name, 0})).size(), "variable");
    });
    check(fmt::format("instance-get {} by id", name), [&] {
      const Json id = ask("instance-get", {name, 0, "id"});
      expect(ask("instance-get", {id, "id"}) == id, "the same instance", id);
      return id;
    });
    check_set(name + " ", variables, "instance", {name, 0});
  }

  void check_functions(const Json& objects) {
    Json functions = Json::array();
    check("functions", [&] { return count_of((functions = ask("functions")).size(), "function"); });
    for (const Json& function : functions) {
      Json self;
      for (const Json& object : objects) {
        if (object.at("name") == function.at("self") && !object.at("ids").empty()) self = object.at("ids")[0];
      }
      if (function.at("example").is_null() || self.is_null() != function.at("self").is_null()) continue;
      std::vector<Json> args(1, function.at("name"));
      args.insert(args.end(), function.at("example").begin(), function.at("example").end());
      const std::string command = function.at("command").get<std::string>();
      check(command + " " + display(args[0]), [&] { return to_text(ask(command, args, self)); });
    }
  }

  void check_refusals() {
    check("an unknown command is refused", [&] { return refusal(client_.send("no-such-command")); });
    check("an unknown global is refused", [&] {
      // GameMaker takes it for one that is undefined.
      const Reply reply = client_.send("global-get", {"no_such_global"});
      return reply.ok && reply.result.is_null() ? "it is undefined" : refusal(reply);
    });
    check("a stale id is refused", [&] { return refusal(client_.send("instance-get", {-1, "id"})); });
    check("bad JSON is refused",
          [&] { return refusal(client_.send_line("{\"cmd\":", default_request_timeout_s)); });
    check("the game plays on", [&] { return ask("wait-frames"); });
  }

  Client& client_;
  const std::function<void(const SmokeCheck&)>& report_;
};

}  // namespace

void run_smoke_checks(Client& client, const std::function<void(const SmokeCheck&)>& report) {
  Smoke(client, report).run();
}

}  // namespace modproof
