// The part of LuaRuntime that answers scripts/host.lua.
#include "host/hooks/datagrams.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/graphics.hpp"
#include "host/hooks/threads.hpp"
#include "host/host.hpp"
#include "host/lua/lua_runtime.hpp"
#include "os/files/files.hpp"

namespace modproof::host {
namespace {

// Registrations begin with [owner, name, help].
std::string help_in(const Call& call) { return call.args.at(2).is_null() ? "" : display(call.args[2]); }

Services::Ticket ticket_in(const Call& call) { return static_cast<Services::Ticket>(call.integer(0, {.min = 0})); }

std::vector<Json> after(const std::string& first, std::vector<Json> rest) {
  rest.insert(rest.begin(), first);
  return rest;
}

}  // namespace

// The adapter's own last as long as the game, and a new state takes them over.
Services::Owner LuaRuntime::owner_in(const Call& call) {
  Services::Owner owner{call.text(0), call.text(0) == host_.pack.id};
  if (!owner.is_adapter) owners_.insert(owner.name);
  return owner;
}

void LuaRuntime::offer(const char* name, const std::function<void(const Call&)>& service) {
  services_[name] = [service](const Call& call) {
    service(call);
    return Json();
  };
}

void LuaRuntime::offer_services() {
  Services& host = host_.services;
  for (const auto answers : {Services::Answers::when_done, Services::Answers::with_a_ticket}) {
    offer(answers == Services::Answers::when_done ? "add_command" : "add_action",
          [this, &host, answers](const Call& call) {
            const auto start = [this, name = call.text(1)](const Call& request) {
              return run("command", after(name, request.args));
            };
            host.add_command(owner_in(call), call.text(1), help_in(call), start, answers);
          });
  }
  // Then [writable]. Answers the pattern's shape.
  services_["add_value"] = [this, &host](const Call& call) {
    const std::string shape = ValuePath::parse_pattern(call.text(1)).value_or(ValuePath()).shape;
    const auto access = [&](const char* request) -> Values::Access {
      return [this, request, shape](const std::vector<Json>& args) { return ask(request, after(shape, args)); };
    };
    host.add_value(owner_in(call), call.text(1), help_in(call), access("get_value"),
                   call.args.at(3) == true ? access("set_value") : nullptr);
    return Json(shape);
  };
  offer("add_event",
        [this, &host](const Call& call) { host.add_event(owner_in(call), call.text(1), help_in(call)); });
  offer("emit", [&host](const Call& call) { host.emit(call.text(0), display(call.args.at(1))); });
  offer("log", [&host](const Call& call) { host.log(call.text(0), display(call.args.at(1))); });
  offer("forget", [&host](const Call& call) { host.forget(call.text(0)); });
  offer("quitting",
        [&host](const Call& call) { host.note_quitting(call.args.at(0) == true, call.args.at(1) == true); });
  // [as, command, arguments...]
  services_["invoke"] = [this, &host](const Call& call) {
    return Json(host.invoke(this, call.text(1), {{call.args.begin() + 2, call.args.end()}, call.args.at(0)}));
  };
  services_["poll"] = [&host](const Call& call) { return host.poll(ticket_in(call)); };
  offer("cancel", [&host](const Call& call) { host.cancel(ticket_in(call)); });

  // For the runtime's own scripts, and for adapters.
  offer("fault", [this](const Call& call) {
    note_fault(display(call.args.at(0)), call.text(1), call.args.at(2).get<Names>());
  });
  offer("want_frames", [this](const Call&) { wants_frames_ = true; });
  offer("task_thread", [this](const Call&) { task_thread_ = caller_; });
  // [address, size, place]: LuaJIT has made machine code of a loop, which no hook interrupts.
  offer("machine_code", [this](const Call& call) {
    const auto address = call.args.at(0).get<std::uint64_t>();
    machine_code_[address + call.args.at(1).get<std::uint64_t>()] = {address, call.text(2)};
  });
  offer("log_call", [this](const Call& call) { host_.timeline.write_call(call.text(0), call.args.at(1)); });
  offer("in_script", [](const Call& call) { hooks::set_in_script(call.args.at(0) == true); });
  offer("build", [this](const Call& call) { host_.build = call.text(0); });
  offer("frame", [](const Call&) { hooks::notice_adapters_frame(); });
  offer("draw", [this](const Call&) {
    hooks::draw_rest_of_frame();
    host_.draw_next_frame = true;  // which is the one that is meant, between two frames
  });
  offer("give_turns", [](const Call&) {
    if (!hooks::is_game_thread()) throw invalid_request("only a step, a command or a test can wait for the server");
    hooks::give_turns(hooks::Workers::all);
  });
  offer("watch_real_peer", [](const Call&) { hooks::datagrams().is_real_peer_watched = true; });
  offer("send_datagram", [](const Call& call) {
    hooks::datagrams().to_server.push_back(
        {static_cast<int>(call.integer(0, {0, hooks::last_peer})), call.text(1)});
  });
  // Answers a peer and its bytes by turns, or null.
  services_["take_datagrams"] = [](const Call&) {
    Json all;
    for (auto& waiting = hooks::datagrams().from_server; !waiting.empty(); waiting.pop_front()) {
      all.push_back(waiting.front().peer);
      all.push_back(std::move(waiting.front().bytes));
    }
    return all;
  };
  services_["waiting"] = [](const Call&) {
    return hooks::input_wait().is_endless ? Json(hooks::input_wait().place) : Json();
  };
  services_["declared_values"] = [this](const Call&) { return host_.values.describe("", false); };
  services_["read_file"] = [](const Call& call) {
    return fs::is_regular_file(call.text(0)) ? Json(os::read_file(call.text(0))) : Json();
  };
  services_["read_json"] = [](const Call& call) {
    const Json tree =
        fs::is_regular_file(call.text(0)) ? Json::parse(os::read_file(call.text(0)), nullptr, false) : Json();
    return tree.is_discarded() ? Json() : tree;
  };
  services_["list_files"] = [](const Call& call) {
    Json files = Json::array();
    for (const fs::path& file : os::list_files(call.text(0))) files.push_back(file.generic_string());
    return files;
  };
}

}  // namespace modproof::host
