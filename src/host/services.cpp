#include "host/services.hpp"

#include <algorithm>

#include "host/host.hpp"

namespace modproof::host {

void Services::log(const std::string& source, const std::string& text) const { host_.timeline.write(source, text); }

void Services::add_command(const Owner& owner, const std::string& name, const std::string& help, Start start,
                           Answers answers) {
  const bool is_for_host = name.starts_with(adapter_prefix);
  if (name.empty() || name.starts_with(internal::prefix) || (is_for_host && !owner.is_adapter))
    throw invalid_request("the command name \"{}\" is reserved", name);
  Command command{help, std::move(start), owner.name, owner.is_adapter, is_for_host};
  answers == Answers::with_a_ticket ? host_.actions.add(name, std::move(command))
                                    : host_.commands.add(name, std::move(command));
}

void Services::add_value(const Owner& owner, const std::string& pattern, const std::string& help,
                         Values::Access get, Values::Access set) {
  if (!get) throw invalid_request("the value {} has no getter", pattern);
  // The pack may have the help for its adapter's values, and the rows that they need.
  const ValueKind* declared = owner.is_adapter ? find_named(host_.pack.vocabulary.values, pattern) : nullptr;
  if (const auto lost = declared != nullptr ? host_.bindings.unavailable("read", declared->needs) : std::nullopt) {
    get = [reason = *lost](const std::vector<Json>&) -> Json { throw CommandError(Cause::invalid, reason); };
    if (set) set = get;
  }
  host_.values.add(pattern, declared != nullptr ? declared->help : help, owner.name, std::move(get),
                   std::move(set));
}

void Services::add_event(const Owner& owner, const std::string& name, const std::string& help) {
  host_.timeline.declare_event(name, {help, owner.name});
}

void Services::emit(const std::string& event, const std::string& detail) {
  if (event == quit_event || event == restart_event) throw invalid_request("only modproof tells of {}", event);
  host_.timeline.emit(event, detail);
}

void Services::forget(const std::string& owner) {
  host_.actions.remove_owned_by(owner);
  host_.commands.remove_owned_by(owner);
  host_.values.remove_owned_by(owner);
  host_.timeline.remove_owned_by(owner);
}

Services::Ticket Services::invoke(const void* caller, const std::string& command, Call call) {
  begun_.emplace(++last_ticket_, Begun{caller, host_.actions.run_to_end(command, std::move(call))});
  return last_ticket_;
}

std::optional<Json> Services::poll(Ticket ticket) {
  const auto found = begun_.find(ticket);
  if (found == begun_.end()) throw invalid_request("no command is under way with the ticket {}", ticket);
  if (!found->second.task.poll()) return std::nullopt;
  return begun_.extract(found).mapped().task.take();
}

// Taken out of the map first: ending the task may cancel another ticket.
void Services::cancel(Ticket ticket) { begun_.extract(ticket); }

void Services::cancel_all_of(const void* caller) {
  const auto is_its = [&](const auto& entry) { return entry.second.caller == caller; };
  for (auto found = begun_.end(); (found = std::ranges::find_if(begun_, is_its)) != begun_.end();)
    cancel(found->first);
}

void Services::note_fault(const std::string& message, const Names& stack, const Names& shown) {
  if (host_.test.fault.message.empty()) host_.test.fault = {message, stack};
  log("modproof", message);
  for (const std::string& frame : shown) log("modproof", "  at " + frame);
}

void Services::note_quitting(bool asks_for_restart, bool for_an_error) {
  host_.asks_for_restart = asks_for_restart;
  host_.is_quitting = true;
  if (!for_an_error) log("modproof", internal::quitting_line);
  if (asks_for_restart && !host_.config.lockstep)
    log("modproof", "it asked for a restart, which only a test carries out");
}

}  // namespace modproof::host
