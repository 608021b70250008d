#include "runner/run/start.hpp"

#include <algorithm>

#include "os/code/fault.hpp"
#include "os/code/symbols.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "protocol/log_search.hpp"
#include "runner/run/foreign_source.hpp"
#include "runner/run/polled_game.hpp"
#include "runner/run/telemetry_source.hpp"
#include "runner/session/client.hpp"

namespace modproof {
namespace {

constexpr std::size_t tail_lines = 30;

// From the closing of a game's sockets to the end of its process.
constexpr int exit_grace_ms = 5000;

const char* phase_of(const Names& stack) {
  const bool is_leaving =
      std::ranges::any_of(stack, [](const std::string& frame) { return frame.starts_with("exit+"); });
  return is_leaving ? " during shutdown" : "";
}

}  // namespace

class Start::HostedGame : public Game {
 public:
  // `copy` is the process id of a snapshot, or 0 for the game that was started.
  HostedGame(Start& start, int copy) : start_(start), log_(start.process_.log()), copy_(copy) {}
  HostedGame(const HostedGame&) = delete;
  HostedGame& operator=(const HostedGame&) = delete;

  ~HostedGame() override {
    try {
      if (copy_ != 0) reap(0);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the copy ends with its start at the latest
    }
  }

  bool wake() { return request(internal::wake, {}) == true; }

  void begin(bool measures_frames, double /*limit_ms*/) override {
    begun_offset_ = log_.size();
    lines_ = {start_.ready_offset_, begun_offset_};
    request(internal::begin, {measures_frames});
  }

  Outcome perform(const Step& step, double limit_ms, const std::string& limit_name) override {
    return outcome_of(internal::step, {Json::parse(step.source), limit_ms, limit_name});
  }

  Outcome run_function(const std::string& name, double limit_ms, const std::string& limit_name) override {
    return outcome_of(internal::function, {name, limit_ms, limit_name});
  }

  void note_step() override { outcome_of(internal::step, {Json{{"wait", {{"frames", 0}}}}, 0, "none"}); }

  Outcome end(bool lets_work_finish) override {
    Outcome outcome = outcome_of(internal::end, {lets_work_finish});
    if (outcome.result.is_array()) outcome.result.get_to(asked_in_game_);
    return outcome;
  }

  std::vector<Complaint> complaints(bool of_start_up, std::vector<Pattern> allowed) override {
    const LogRules& rules = start_.setup_.pack.log;
    if (of_start_up && !start_.has_complaints_)
      start_.has_complaints_ = !rules.sort(log_, {0, start_.ready_offset_}).complaints.empty();
    if (of_start_up && !*start_.has_complaints_) return {};
    for (const std::string& source : asked_in_game_) allowed.emplace_back(source);
    for (const std::string& source : lines_.met()) allowed.emplace_back(source);
    return rules.sort(log_, of_start_up ? LogSpan{0, start_.ready_offset_} : own_lines(), allowed).complaints;
  }

  Json read(const std::string& path) override { return ask("read", path); }
  std::size_t count_events(const std::string& name) override { return ask("events", name).get<std::size_t>(); }
  std::size_t count_lines(const Pattern& pattern) override { return lines_.count(log_, pattern); }
  std::vector<double> frame_costs_ms() override { return request(internal::costs, {}).get<std::vector<double>>(); }

  Names log_tail() const override { return tail(own_lines()); }
  const LogFile& log() const override { return log_; }

  Address address() const override {
    if (copy_ == 0) return {start_.endpoint_, start_.process_.tree().process_id()};
    return {os::endpoint_name(start_.process_.sandbox().runtime(), copy_), copy_};
  }

 private:
  LogSpan own_lines() const { return {begun_offset_, log_.size()}; }

  // A test that has logged little gets the end of the start-up before its own lines.
  Names tail(LogSpan own) const {
    const Names last = log_.tail(own, tail_lines);
    Names lines = log_.tail({0, start_.ready_offset_}, tail_lines - last.size());
    lines.insert(lines.end(), last.begin(), last.end());
    return lines;
  }

  Json request(const std::string& command, std::vector<Json> args) {
    try {
      if (!link_) link_.emplace(address().endpoint, log_, start_.hang_timeout_ms_);
      return link_->request(command, std::move(args));
    } catch (const os::Disconnected&) {
      const std::optional<os::Exit> exit = await_exit();
      Crash crash = start_.crash_details(exit, own_lines());
      crash.log_tail = log_tail();
      throw GameLost(start_.process_.describe_end(exit, phase_of(crash.stack), own_lines()), crash);
    } catch (const Misbehaved& trouble) {
      throw GameLost(trouble.what() + std::string(phase_of(trouble.stack)), {"", trouble.stack, log_tail()});
    }
  }

  Outcome outcome_of(const std::string& command, std::vector<Json> args) {
    auto outcome = request(command, std::move(args)).get<Outcome>();
    if (!outcome.faulted) return outcome;
    const std::string fault = display(outcome.result);
    const std::string cause = fault.substr(fault.rfind(' ') + 1);
    throw GameLost(fault, {cause.starts_with("SIG") ? cause : "", os::symbolise(outcome.fault_stack), log_tail()});
  }

  Json ask(const std::string& command, const std::string& argument) {
    Outcome outcome = outcome_of(internal::ask, {command, argument});
    if (!outcome.error.empty()) throw CommandError(outcome.cause, outcome.error);
    return std::move(outcome.result);
  }

  std::optional<os::Exit> reap(int grace_ms) {
    const int copy = std::exchange(copy_, 0);
    const Json exit = start_.idle_link().request(internal::reap, {copy, grace_ms});
    os::Territory(os::endpoint_name(start_.process_.sandbox().runtime(), copy)).discard();
    if (exit.is_null()) return std::nullopt;
    return os::Exit{exit["code"].get<int>(), exit["signal"].get<std::string>()};
  }

  std::optional<os::Exit> await_exit() {
    try {
      if (copy_ != 0) return reap(exit_grace_ms);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the original is gone too, and tells why
    }
    return start_.process_.tree().wait_for_exit(exit_grace_ms);
  }

  Start& start_;
  const LogFile& log_;
  int copy_;
  std::optional<HostLink> link_;
  std::uint64_t begun_offset_ = 0;
  LogSearch lines_;
  Names asked_in_game_;
};

Start::Start(const GameSetup& setup, const StartSpec& spec, const fs::path& output, double hang_timeout_ms)
    : setup_(setup),
      spec_(spec),
      hang_timeout_ms_(hang_timeout_ms),
      process_(setup, spec, output, GameProcess::Purpose::tests) {}

void Start::get_ready() {
  const double patience_ms = std::max(hang_timeout_ms_, setup_.pack.launch.start_timeout_s * 1000);
  if (!setup_.pack.telemetry) endpoint_ = process_.await_endpoint(os::waking_ms() + patience_ms);
  if (!setup_.pack.has_our_host()) {
    process_.await_ready(os::waking_ms() + patience_ms);
    ready_offset_ = process_.log().size();
    status_ = {{"renderer", ""}, {"build", ""}};
    return;
  }
  try {
    link_.emplace(endpoint_, process_.log(), patience_ms);
    const auto outcome = link_->request(internal::enter, {spec_.environment.settings}).get<internal::Outcome>();
    if (is_refusal(outcome)) throw Refused(outcome.error);
    if (!outcome.error.empty()) throw NotReady(outcome.error);
    status_ = link_->request("status");
  } catch (const os::Disconnected&) {
    const std::optional<os::Exit> exit = process_.tree().wait_for_exit(exit_grace_ms);
    process_.copy_own_logs();
    throw NotReady(process_.describe_end(exit, " before it was ready", {0, process_.log().size()}));
  } catch (const Misbehaved& trouble) {
    hung_at_ = trouble.stack;
    throw NotReady("the game never got ready: {}", trouble.what());
  }
  ready_offset_ = process_.log().size();
  process_.sandbox().cache().keep();
}

std::unique_ptr<Game> Start::live_game() {
  const Pack& pack = setup_.pack;
  if (pack.has_our_host()) return std::make_unique<HostedGame>(*this, 0);
  std::unique_ptr<Source> source;
  if (pack.telemetry) {
    source = std::make_unique<TelemetrySource>(
        *pack.telemetry, packets_ ? *packets_ : packets_.emplace(process_.output() / packets_name));
  } else {
    source = std::make_unique<ForeignSource>(endpoint_, process_.foreign_mods(), hang_timeout_ms_);
  }
  return std::make_unique<PolledGame>(pack, std::move(source), process_.log(), &process_, ready_offset_);
}

std::optional<std::string> Start::prepare_copies() {
  const Json obstacle = link_->request(internal::prepare_copies);
  return obstacle.is_null() ? std::nullopt : std::optional(display(obstacle));
}

HostLink& Start::idle_link() {
  link_->restart_log_limit();
  if (std::exchange(is_forking_, false)) spare_copy_ = link_->await_answer().get<int>();
  return *link_;
}

std::unique_ptr<Game> Start::copy_of_game(bool another_follows) {
  HostLink& link = idle_link();
  auto copy = std::make_unique<HostedGame>(
      *this, spare_copy_ != 0 ? std::exchange(spare_copy_, 0) : link.request(internal::fork).get<int>());
  if (another_follows) link.send(internal::fork);
  is_forking_ = another_follows;
  return copy->wake() ? std::move(copy) : nullptr;
}

Crash Start::crash_details(const std::optional<os::Exit>& exit, LogSpan lines) const {
  const Names stack =
      !exit && !hung_at_.empty()
          ? hung_at_
          : os::symbolise(os::take_crash_stack(process_.sandbox().runtime() / internal::crash_file));
  return {exit ? exit->signal : "", stack.empty() ? process_.last_words(lines).stack : stack,
          process_.log().tail(lines, tail_lines)};
}

}  // namespace modproof
