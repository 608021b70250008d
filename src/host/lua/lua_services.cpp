// What lua/host.lua may ask of the host.

#include <set>

#include "host/hooks/frame.hpp"
#include "host/hooks/graphics.hpp"
#include "host/host.hpp"
#include "host/lua/lua_runtime.hpp"
#include "os/files/files.hpp"

namespace modproof::host {
namespace {

struct Begun {
  std::set<std::string> owners;
  std::map<std::int64_t, Task<Json>> commands;
};

Begun& begun() {
  static auto* const all = new Begun;
  return *all;
}

// [owner, name, help]. The adapter's own last as long as the game, and a new state takes them over.
std::string owner_in(const Host& host, const Call& call) {
  std::string owner = call.text(0);
  if (owner != host.pack.id) begun().owners.insert(owner);
  return owner;
}

std::string help_in(const Call& call) { return call.args.at(2).is_null() ? "" : display(call.args[2]); }

void add_command(Host& host, const Call& call, bool is_action) {
  const std::string owner = owner_in(host, call);
  const std::string name = call.text(1);
  const bool is_adapter = owner == host.pack.id;
  require_free_name(name, is_adapter);
  const auto start = [&host, name](const Call& request) {
    std::vector<Json> args = request.args;
    args.insert(args.begin(), name);
    return host.lua->run("command", std::move(args));
  };
  Command command{help_in(call), start, owner, is_adapter, name.starts_with(adapter_prefix)};
  is_action ? host.actions.add(name, std::move(command)) : host.commands.add(name, std::move(command));
}

// [owner, pattern, help, writable]. Answers the pattern's shape.
Json add_value(Host& host, const Call& call) {
  const std::string pattern = call.text(1);
  const std::string shape = ValuePath::parse_pattern(pattern).value_or(ValuePath()).shape;
  const auto access = [&](const char* request) -> Values::Access {
    return [&host, request, shape](std::vector<Json> args) {
      args.insert(args.begin(), shape);
      return host.lua->ask(request, args);
    };
  };
  host.values.add(pattern, help_in(call), owner_in(host, call), access("get_value"),
                  call.args.at(3) == true ? access("set_value") : nullptr);
  return shape;
}

// [ticket]
std::optional<Json> poll(const Call& call) {
  const auto found = begun().commands.find(call.integer(0, {}));
  if (found == begun().commands.end()) throw invalid_request("that command is no longer under way");
  if (!found->second.poll()) return std::nullopt;
  return begun().commands.extract(found).mapped().take();
}

// [ticket, as, command, arguments...]
std::optional<Json> invoke(Host& host, const Call& call) {
  Call request{{call.args.begin() + 3, call.args.end()}, call.args.at(1)};
  begun().commands.emplace(call.integer(0, {}), host.actions.run_to_end(call.text(2), std::move(request)));
  return poll(call);
}

}  // namespace

std::optional<Json> answer_lua(Host& host, const std::string& request, const Call& call) {
  if (request == "frame") {
    hooks::notice_adapters_frame();
  } else if (request == "invoke") {
    return invoke(host, call);
  } else if (request == "poll") {
    return poll(call);
  } else if (request == "cancel") {
    begun().commands.extract(call.integer(0, {}));
  } else if (request == "log") {
    host.timeline.write(call.text(0), display(call.args.at(1)));
  } else if (request == "log_call") {
    host.timeline.write_call(call.text(0), call.args.at(1));
  } else if (request == "emit") {
    host.timeline.emit(call.text(0), display(call.args.at(1)));
  } else if (request == "keep_pace") {
    host.needs_real_time = call.args.at(0) == true;
  } else if (request == "draw") {
    hooks::draw_rest_of_frame();
  } else if (request == "waiting") {
    const hooks::InputWait wait = hooks::input_wait();
    return wait.is_endless ? Json(wait.place) : Json();
  } else if (request == "add_command" || request == "add_action") {
    add_command(host, call, request == "add_action");
  } else if (request == "add_value") {
    return add_value(host, call);
  } else if (request == "add_event") {
    host.timeline.declare_event(call.text(1), {help_in(call), owner_in(host, call)});
  } else if (request == "forget") {
    host.forget(call.text(0));
  } else if (request == "want_frames") {
    host.mods.scripts_want_frames = true;
  } else if (request == "fault") {
    host.mods.note_script_fault(display(call.args.at(0)), call.text(1), call.args.at(2).get<Names>());
  } else if (request == "task_thread") {
    host.lua->note_task_thread();
  } else if (request == "machine_code") {
    host.lua->note_machine_code(call.args.at(0).get<std::uint64_t>(), call.args.at(1).get<std::uint64_t>(),
                                call.text(2));
  } else if (request == "build") {
    host.build = call.text(0);
  } else if (request == "declared_values") {
    return host.values.describe("", false);
  } else if (request == "read_file") {
    return fs::is_regular_file(call.text(0)) ? Json(os::read_file(call.text(0))) : Json();
  } else if (request == "list_files") {
    Json files = Json::array();
    for (const fs::path& file : os::list_files(call.text(0))) files.push_back(file.generic_string());
    return files;
  } else {
    throw invalid_request("the host has no service {}", request);
  }
  return Json();
}

void forget_lua(Host& host) {
  while (!begun().commands.empty()) begun().commands.extract(begun().commands.begin());
  for (const std::string& owner : std::exchange(begun().owners, {})) host.forget(owner);
}

}  // namespace modproof::host
