#include "host/foreign/foreign_host.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <thread>

#include "host/hooks/clock.hpp"
#include "host/hooks/foreign_host.hpp"
#include "host/hooks/libraries.hpp"
#include "host/host.hpp"
#include "os/files/files.hpp"
#include "protocol/ticket.hpp"

namespace modproof::host {
namespace {

// Each of an addon's mods must be among the host's. Where none is known to be one, any of its libraries will do.
std::optional<std::string> find_unloaded(const internal::AddonConfig& addon, const Pack& pack, const Json& loaded) {
  const auto is_loaded = [&](const std::string& file) {
    return std::any_of(loaded.begin(), loaded.end(),
                       [&](const Json& mod) { return boost::iequals(display(mod.value("file", Json())), file); });
  };
  for (const AddonFolder& kind : pack.addons.folders) {
    for (const fs::path& file : pack.foreign_host->mods_in(fs::path(addon.source) / kind.name)) {
      if (!is_loaded(file.filename().string())) return file.filename().string();
    }
  }
  Names libraries;
  for (const Json& item : addon.content) {
    const std::string file = fs::path(display(item["name"])).filename().string();
    if (boost::iends_with(file, ".dll")) libraries.push_back(file);
  }
  if (libraries.empty() || std::ranges::any_of(libraries, is_loaded)) return std::nullopt;
  return join(libraries, " or ");
}

}  // namespace

ForeignHost::ForeignHost(Host& host) : host_(host) { hooks::make_room_for_foreign_host(); }

// It starts on a thread of its own, so the game keeps its usual pace meanwhile.
void ForeignHost::await_mods() {
  const hooks::RealTime real_time;
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(host_.pack.timing.to_ms(1)));
  try {
    if (!link_.is_open()) {
      if (!fs::exists(host_.config.foreign_announcement)) return;
      hooks::hook_new_libraries();
      link_.open(os::read_file(host_.config.foreign_announcement));
    }
    link_.run_frame(!status_.empty());
    if (greeting_ && greeting_->poll()) std::exchange(greeting_, std::nullopt)->take();
    if (!greeting_ && !have_mods_started()) greeting_.emplace(update_status()).poll();
  } catch (const std::runtime_error&) {
    return;  // it names its pipe before it listens
  }
  if (!have_mods_started()) return;
  for (const internal::AddonConfig& addon : host_.config.addons) {
    const auto file = find_unloaded(addon, host_.pack, status_["mods"]);
    if (!file) continue;
    const std::string problem = fmt::format("the host's mods do not include {}; its log says why", *file);
    host_.timeline.write("modproof", fmt::format("{} is not loaded: {}", addon.id, problem));
    missing_.push_back({addon.id, addon.id, addon.version, *file, ModState::State::not_loaded, problem,
                        fmt::format("the addon {} did not load: {}", addon.id, problem)});
  }
}

Task<> ForeignHost::update_status() {
  Task<Json> asking = link_.ask("status");
  Json status = co_await std::move(asking);
  if (!status.is_object() || !status["mods"].is_array())
    throw invalid_request("the status of the game's own test host lists no mods: {}", to_text(status));
  const Names earlier = faults();
  status_ = std::move(status);
  for (const std::string& fault : faults()) {
    if (std::ranges::count(earlier, fault) == 0) host_.services.note_fault(fault, {}, {});
  }
}

std::vector<ModState> ForeignHost::mods() const {
  std::vector<ModState> all = missing_;
  for (const Json& mod : status_.value("mods", Json::array())) {
    const auto text = [&](const char* key) { return display(mod.value(key, Json(""))); };
    ModState& state = all.emplace_back(ModState{text("name"), "", text("version"), text("file")});
    if (mod.value("fault", Json()).is_null()) continue;
    state.state = ModState::State::faulted;
    state.problem = text("fault");
    state.refusal = describe_fault(state.name, state.problem);
  }
  return all;
}

Names ForeignHost::faults() const {
  Names all;
  for (const ModState& mod : mods()) {
    if (mod.state == ModState::State::faulted) all.push_back(mod.refusal);
  }
  return all;
}

Task<Json> ForeignHost::pass_on(std::string command, Call call) {
  // Beforehand, as its step may run out of time before the answer comes.
  const std::string prefix = action_prefix(command);
  const bool is_first = !prefix.empty() && acting_.insert(prefix).second;
  Task<Json> asking = link_.ask(command, std::move(call.args), std::move(call.as));
  while (!asking.poll()) co_await next_frame;
  if (is_first) acting_.erase(prefix);
  Json answer = asking.take();
  if (result_command(command, answer)) acting_.insert(prefix);
  co_return answer;
}

Task<Json> ForeignHost::run_to_end(std::string command, std::vector<Json> args) {
  Task<Json> starting = pass_on(command, {std::move(args), nullptr});
  Json outcome = co_await std::move(starting);
  const std::optional<std::string> poll = result_command(command, outcome);
  if (!poll) co_return outcome;
  const std::vector<Json> ticket(1, outcome["seq"]);
  do {
    Task<Json> polling = link_.ask(*poll, ticket);
    outcome = co_await std::move(polling);
    if (!outcome.is_object() || !outcome["done"].is_boolean())
      throw invalid_request("{} does not say whether {} is done: {}", *poll, command, to_text(outcome));
  } while (outcome["done"] == false);
  acting_.erase(action_prefix(command));
  if (const auto failure = failure_in(command, outcome)) throw CommandError(Cause::failed, *failure);
  co_return outcome;
}

Task<> ForeignHost::cancel_actions() {
  while (!acting_.empty()) {
    Task<Json> cancelling = link_.ask(acting_.extract(acting_.begin()).value() + ".cancel");
    // A mod that has faulted refuses, and its action has ended with it.
    while (!cancelling.poll()) co_await next_frame;
  }
}

Task<> ForeignHost::end_test() {
  Task<> cancelling = cancel_actions();
  co_await std::move(cancelling);
  Task<> updating = update_status();
  co_await std::move(updating);
}

// Frames are counted by us, and both know of mods.
Task<Json> ForeignHost::joined_status(Json ours) {
  Task<> updating = update_status();
  co_await std::move(updating);
  ours.update(status_);
  ours["frame"] = host_.timeline.frame();
  ours["faults"] = host_.runtimes.all_faults();
  ours["notLoaded"] = host_.runtimes.describe(false);
  for (const Json& other : status_.value("notLoaded", Json::array())) ours["notLoaded"].push_back(other);
  co_return ours;
}

Task<Json> ForeignHost::joined_mods() {
  Task<> updating = update_status();
  co_await std::move(updating);
  Json all = status_["mods"];
  for (const Json& own : host_.runtimes.describe(true)) {
    if (std::none_of(all.begin(), all.end(), [&](const Json& mod) { return mod["file"] == own["file"]; }))
      all.push_back(own);
  }
  co_return all;
}

Task<Json> ForeignHost::joined_commands() {
  Task<Json> asking = link_.ask("list-commands");
  const Json theirs = co_await std::move(asking);
  Json all = host_.commands.list();
  for (const Json& command : theirs) {
    if (host_.commands.find(display(command.at("name"))) == nullptr) all.push_back(command);
  }
  co_return all;
}

void ForeignHost::add_commands() {
  Commands& commands = host_.commands;
  const auto replace = [&](const char* name, std::function<Task<Json>(const Call&)> start) {
    commands.add(name, {commands.find(name)->help, std::move(start)});
  };
  replace("status", [this, own = commands.find("status")->start](const Call& call) {
    Task<Json> ours = own(call);
    ours.poll();
    return joined_status(ours.take());
  });
  replace("mods", [this](const Call&) { return joined_mods(); });
  replace("list-commands", [this](const Call&) { return joined_commands(); });
  replace("reload", [this](const Call& call) { return pass_on("reload", call); });
  commands.fall_back_on([this](const std::string& name, const Call& call) { return pass_on(name, call); });
}

}  // namespace modproof::host
