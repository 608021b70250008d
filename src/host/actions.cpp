#include "host/actions.hpp"

#include <algorithm>

#include "protocol/ticket.hpp"

namespace modproof::host {
namespace {

constexpr std::size_t outcomes_kept = 100;

}  // namespace

Json Actions::Family::head(bool done) const {
  return {{"seq", last_seq}, {"action", running_name}, {"done", done}, {"frames", frames}};
}

void Actions::Family::finish(Json outcome) {
  running.reset();
  if (!outcome.is_object()) outcome = {{"result", std::move(outcome)}};
  const bool worked = outcome.value("ok", Json()) != false;
  if (!worked && !outcome.value("error", Json()).is_string())
    outcome["error"] = fmt::format("{} answered {}", running_name, to_text(outcome));
  Json whole = head(true);
  whole["ok"] = worked;
  for (const auto& field : outcome.items()) whole.emplace(field.key(), Json(field.value()));
  outcomes.push_back(std::move(whole));
  if (outcomes.size() > outcomes_kept) outcomes.pop_front();
}

bool Actions::Family::poll(Task<Json>& task) {
  is_in_handler = true;
  is_to_be_cancelled = false;
  const bool is_done = task.poll();
  is_in_handler = false;
  return is_done;
}

void Actions::Family::advance() {
  if (!running) return;
  if (!poll(*running)) {
    if (is_to_be_cancelled) cancel();
    return;
  }
  try {
    finish(running->take());
  } catch (const std::exception& error) {
    const auto* known = dynamic_cast<const CommandError*>(&error);
    last_error = known != nullptr ? *known : CommandError(Cause::failed, error.what());
    finish({{"ok", false}, {"error", error.what()}});
  }
}

void Actions::Family::cancel() {
  is_to_be_cancelled = is_in_handler;
  if (running && !is_in_handler) finish({{"ok", false}, {"cancelled", true}, {"error", "it was cancelled"}});
}

Json Actions::Family::result(const Call& call) const {
  call.expect(0, 1);
  if (last_seq == 0) throw invalid_request("no action has been started yet");
  const std::int64_t seq = call.args.empty() ? last_seq : call.integer(0, {1, static_cast<double>(last_seq)});
  if (running && seq == last_seq) return head(false);
  const auto found = std::ranges::find_if(outcomes, [&](const Json& outcome) { return outcome["seq"] == seq; });
  if (found == outcomes.end()) throw invalid_request("only the last {} outcomes are kept", outcomes_kept);
  return *found;
}

void Actions::add(const std::string& name, Command command) {
  const std::string prefix = action_prefix(name);
  if (prefix.empty() || name == prefix + ".result" || name == prefix + ".cancel") {
    throw invalid_request(
        "\"{}\" cannot name an action: write <prefix>.<verb>, with any verb but result and cancel", name);
  }
  Family& family = families_[prefix];
  const auto add_instant = [&](const std::string& verb, const char* help, auto answer) {
    commands_.add(prefix + verb, {prefix + verb + help, [answer](const Call& call) { return ready(answer(call)); },
                                  command.owner});
  };
  add_instant(".result", " [seq]: the outcome of that action, or the last; done is false while it runs",
              [&family](const Call& call) { return family.result(call); });
  add_instant(".cancel", ": gives up the running action; answers whether there was one", [&family](const Call&) {
    const bool was_running = family.running.has_value();
    family.cancel();
    return was_running;
  });
  family.owner = command.owner;

  command.start = [&family, name, prefix, start = std::move(command.start)](const Call& call) {
    if (family.is_in_handler) throw invalid_request("{}: an action cannot start another of its own prefix", name);
    if (family.running) {
      throw CommandError(Cause::failed,
                         fmt::format("{}: {} (seq {}) is still running: wait for {}.result, or send {}.cancel",
                                     name, family.running_name, family.last_seq, prefix, prefix));
    }
    // What it refuses before its first frame is the command's own error, and takes no ticket.
    Task<Json> task = start(call);
    std::optional<Json> at_once = family.poll(task) ? std::optional(task.take()) : std::nullopt;
    ++family.last_seq;
    family.running_name = name;
    family.frames = 0;
    family.last_error.reset();
    family.running = std::move(task);
    if (at_once) family.finish(std::move(*at_once));
    return ready({{"seq", family.last_seq}});
  };
  command.is_action = true;
  commands_.add(name, std::move(command));
}

// The numbers go on, so that an old ticket never names a new action.
void Actions::remove_owned_by(const std::string& owner) {
  for (auto& [prefix, family] : families_) {
    if (family.owner == owner) family.cancel();
  }
}

void Actions::run_frame() {
  for (auto& [prefix, family] : families_) {
    if (family.running) ++family.frames;
    family.advance();
  }
}

bool Actions::is_busy() const {
  return std::ranges::any_of(families_, [](const auto& entry) { return entry.second.running.has_value(); });
}

void Actions::cancel_all() {
  for (auto& [prefix, family] : families_) family.cancel();
}

Task<Json> Actions::run_to_end(std::string command, Call call) {
  const Command* known = commands_.find(command);
  const bool is_action = known != nullptr && known->is_action;
  Task<Json> start = commands_.run(command, std::move(call));
  Json answer = co_await std::move(start);
  if (!is_action) co_return answer;
  const auto found = families_.find(action_prefix(command));
  // A step that runs out of time takes its action with it.
  struct Following {
    Family& family;
    Call ticket;
    ~Following() {
      if (ticket.args[0] == family.last_seq) family.cancel();
    }
  } const following{found->second, {std::vector<Json>(1, answer["seq"]), nullptr}};
  Json outcome;
  while ((outcome = following.family.result(following.ticket))["done"] != true) co_await next_frame;
  if (outcome["ok"] == true) co_return outcome;
  throw following.family.last_error.value_or(CommandError(Cause::failed, display(outcome["error"])));
}

}  // namespace modproof::host
