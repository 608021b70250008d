// The part of ScriptRuntime that answers the scripts.
#include "host/hooks/graphics.hpp"
#include "host/host.hpp"
#include "host/script/script_runtime.hpp"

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
Services::Owner ScriptRuntime::owner_in(const Call& call) {
  Services::Owner owner{call.text(0), call.text(0) == host_.pack.id};
  if (!owner.is_adapter) owners_.insert(owner.name);
  return owner;
}

void ScriptRuntime::offer(const char* name, const std::function<void(const Call&)>& service) {
  services_[name] = [service](const Call& call) {
    service(call);
    return Json();
  };
}

void ScriptRuntime::offer_services() {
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
  answer("add_value", [this, &host](const Call& call) {
    const std::string shape = ValuePath::parse_pattern(call.text(1)).value_or(ValuePath()).shape;
    const auto access = [&](const char* request) -> Values::Access {
      return [this, request, shape](const std::vector<Json>& args) { return ask(request, after(shape, args)); };
    };
    host.add_value(owner_in(call), call.text(1), help_in(call), access("get_value"),
                   call.args.at(3) == true ? access("set_value") : nullptr);
    return Json(shape);
  });
  offer("add_event",
        [this, &host](const Call& call) { host.add_event(owner_in(call), call.text(1), help_in(call)); });
  offer("emit", [&host](const Call& call) { host.emit(call.text(0), display(call.args.at(1))); });
  offer("log", [&host](const Call& call) { host.log(call.text(0), display(call.args.at(1))); });
  offer("forget", [&host](const Call& call) { host.forget(call.text(0)); });
  offer("quitting",
        [&host](const Call& call) { host.note_quitting(call.args.at(0) == true, call.args.at(1) == true); });
  // [as, command, arguments...]
  answer("invoke", [this, &host](const Call& call) {
    return Json(host.invoke(this, call.text(1), {{call.args.begin() + 2, call.args.end()}, call.args.at(0)}));
  });
  answer("poll", [&host](const Call& call) { return host.poll(ticket_in(call)); });
  offer("cancel", [&host](const Call& call) { host.cancel(ticket_in(call)); });

  // For the runtime's own scripts, and for adapters.
  offer("fault", [this](const Call& call) {
    note_fault(display(call.args.at(0)), call.text(1), call.args.at(2).get<Names>());
  });
  offer("want_frames", [this](const Call&) { wants_frames_ = true; });
  offer("log_call", [this](const Call& call) { host_.timeline.write_call(call.text(0), call.args.at(1)); });
  offer("build", [this](const Call& call) { host_.build = call.text(0); });
  offer("draw", [this](const Call&) {
    hooks::draw_rest_of_frame();
    host_.draw_next_frame = true;  // which is the one that is meant, between two frames
  });
  offer("late_events", [this](const Call&) { host_.timeline.allow_late_events(); });
  answer("declared_values", [this](const Call&) { return host_.values.describe("", false); });
}

}  // namespace modproof::host
