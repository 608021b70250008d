#include "runner/run/hosted_game.hpp"

#include <algorithm>

#include "os/code/symbols.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"

namespace modproof {

HostedGame::~HostedGame() {
  try {
    if (copy_ != 0) reap(0);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the copy ends with its start at the latest
  }
}

void HostedGame::begin(const Watching& watching, double /*limit_ms*/) {
  begun_offset_ = log_.size();
  lines_ = LogSearch({start_.ready_offset_, begun_offset_});
  request(internal::begin, std::vector<Json>(1, watching));
}

Game::Outcome HostedGame::perform(const Step& step, const Limit& limit) {
  return outcome_of(internal::step, {Json::parse(step.source), limit.ms, limit.name});
}

Game::Outcome HostedGame::run_function(const internal::FunctionCall& call, const Limit& limit) {
  return outcome_of(internal::function, {call, limit.ms, limit.name});
}

Game::Outcome HostedGame::shut_down(const Limit& limit) {
  is_shutting_down_ = true;
  return outcome_of(internal::quit, {limit.ms, limit.name});
}

void HostedGame::start_again(const StartSpec* change, internal::Handover handover) {
  link_.reset();
  final_costs_.reset();
  is_shutting_down_ = false;
  start_.start_again(change, handover.clock_ns);
  os::write_file(start_.handover_file(), to_marked_text(handover));
  request(internal::resume, {});
  os::Territory(start_.handover_file()).remove();
}

void HostedGame::note_step() { outcome_of(internal::step, {Json{{"wait", {{"frames", 0}}}}, 0, "none"}); }

Game::Outcome HostedGame::end(bool lets_work_finish) {
  Outcome outcome = outcome_of(internal::end, {lets_work_finish});
  if (outcome.result.is_array()) outcome.result.get_to(asked_in_game_);
  return outcome;
}

std::vector<double> HostedGame::frame_costs_ms() {
  return final_costs_ ? *final_costs_ : request(internal::costs, {}).get<std::vector<double>>();
}

std::vector<Complaint> HostedGame::complaints(bool of_start_up, std::vector<Pattern> allowed) {
  const LogRules& rules = start_.stage().setup().pack.log;
  if (of_start_up && !start_.has_complaints_)
    start_.has_complaints_ = !rules.sort(log_, {0, start_.ready_offset_}).complaints.empty();
  if (of_start_up && !*start_.has_complaints_) return {};
  for (const std::string& source : asked_in_game_) allowed.emplace_back(source);
  for (const std::string& source : lines_.used().met) allowed.emplace_back(source);
  return rules.sort(log_, of_start_up ? LogSpan{0, start_.ready_offset_} : own_lines(), allowed).complaints;
}

// A test that has logged little gets the end of the start-up before its own lines.
Names HostedGame::log_tail() const {
  const Names last = log_.tail(own_lines(), tail_lines);
  Names lines = log_.tail({0, start_.ready_offset_}, tail_lines - last.size());
  lines.insert(lines.end(), last.begin(), last.end());
  return lines;
}

Game::Address HostedGame::address() const {
  if (final_costs_) return {};
  if (copy_ == 0) return {start_.endpoint_, start_.stage().tree().process_id()};
  return {os::endpoint_name(start_.stage().sandbox().runtime(), copy_), copy_};
}

Json HostedGame::request(const std::string& command, std::vector<Json> args) {
  try {
    if (!link_) link_.emplace(address().endpoint, log_, start_.order_.hang_timeout_ms);
    return link_->request(command, std::move(args));
  } catch (const os::Disconnected&) {
    report_end();
  } catch (const Misbehaved& trouble) {
    throw GameLost(trouble.what() + phase_of(trouble.stack), {"", trouble.stack, log_tail()}, true);
  }
}

void HostedGame::report_end() {
  const std::optional<os::Exit> exit = await_exit();
  Crash crash = start_.stage().crash_details(exit, latest_lines());
  crash.log_tail = log_tail();
  std::optional<internal::Handover> handover = start_.take_handover(exit);
  if (!handover) throw GameLost(start_.stage().describe_end(exit, phase_of(crash.stack), latest_lines()), crash);
  if (!handover->record.fault.message.empty()) report_fault(handover->record.fault);
  final_costs_ = handover->record.frame_costs_ms;
  const std::string what = handover->asks_for_restart ? "the game asked for a restart"
                                                      : start_.stage().describe_end(exit, "", latest_lines());
  throw GameQuit(what, crash, std::move(*handover));
}

void HostedGame::report_fault(const TestRecord::Fault& fault) const {
  const std::string cause = fault.message.substr(fault.message.rfind(' ') + 1);
  throw GameLost(fault.message + (is_shutting_down_ ? " during shutdown" : ""),
                 {cause.starts_with("SIG") ? cause : "", os::symbolise(fault.stack), log_tail()});
}

std::string HostedGame::phase_of(const Names& stack) const {
  bool is_leaving = is_shutting_down_ ||
                    std::ranges::any_of(stack, [](const std::string& frame) { return frame.starts_with("exit+"); });
  // Without a stack it has left in order, perhaps for an error that came before.
  log_.scan(stack.empty() ? LogSpan() : latest_lines(), [&](std::uint64_t, std::string_view line) {
    is_leaving = is_leaving || line.ends_with(internal::quitting_line);
    return !is_leaving;
  });
  return is_leaving ? " during shutdown" : "";
}

Game::Outcome HostedGame::outcome_of(const std::string& command, std::vector<Json> args) {
  auto outcome = request(command, std::move(args)).get<Outcome>();
  if (outcome.faulted) report_fault({display(outcome.result), outcome.fault_stack});
  return outcome;
}

Json HostedGame::ask(const std::string& command, const std::string& argument) {
  Outcome outcome = outcome_of(internal::ask, {command, argument});
  if (!outcome.error.empty()) throw CommandError(outcome.cause, outcome.error);
  return std::move(outcome.result);
}

std::optional<os::Exit> HostedGame::reap(int grace_ms) {
  const int copy = std::exchange(copy_, 0);
  const Json exit = start_.idle_link().request(internal::reap, {copy, grace_ms});
  os::Territory(os::endpoint_name(start_.stage().sandbox().runtime(), copy)).discard();
  if (exit.is_null()) return std::nullopt;
  return os::Exit{exit["code"].get<int>(), exit["signal"].get<std::string>()};
}

std::optional<os::Exit> HostedGame::await_exit() {
  try {
    if (copy_ != 0) return reap(exit_grace_ms);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the original is gone too, and tells why
  }
  return start_.stage().tree().wait_for_exit(exit_grace_ms);
}

}  // namespace modproof
