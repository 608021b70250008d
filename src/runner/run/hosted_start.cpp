#include "runner/run/hosted_start.hpp"

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "runner/run/hosted_game.hpp"

namespace modproof {
namespace {

// Why two runs may differ.
Names limits_to_sameness(const Pack& pack, const Json& status) {
  Names notes;
  if (!status.value("steadyAddresses", true) && (pack.lua || !pack.program.is_for_windows))
    notes.emplace_back(
        "this system gives the game other addresses in each run, so a table or set whose keys are objects may "
        "have another order, and a result that depends on that may differ");
  if (pack.foreign_host)
    notes.emplace_back(
        "the game's own test host starts in real time, so a test may begin at another frame in each run");
  if (!pack.timing.has_virtual_clock) {
    notes.emplace_back(real_clock_note);
  } else if (pack.program.is_for_windows) {
    notes.emplace_back(
        "only a Windows game's first thread has the test's clock, so what its others do may differ in each run");
  } else if (status.value("restlessThread", false)) {
    notes.emplace_back("a thread of the game never rests, so how far it gets in a test may differ in each run");
  }
  return notes;
}

}  // namespace

// A mod loader may set itself up, and then ask for a restart.
void HostedStart::bring_up() {
  constexpr int most_restarts = 3;
  for (int restarts = 0; !enter_environment(); ++restarts) {
    if (restarts == most_restarts) throw NotReady("the game asks for a restart each time, before it is ready");
    stage_.start_again(nullptr, 0);
  }
  stage_.sandbox().cache().keep();
}

bool HostedStart::enter_environment() {
  is_forking_ = false;
  spare_copy_ = 0;
  try {
    endpoint_ = stage_.await_endpoint(os::waking_ms() + start_patience_ms());
    link_.emplace(endpoint_, stage_.log(), start_patience_ms());
    const auto outcome =
        link_->request(internal::enter, {stage_.spec().environment.settings}).get<internal::Outcome>();
    if (is_refusal(outcome)) throw Refused(outcome.error);
    if (!outcome.error.empty()) throw NotReady(outcome.error);
    Json status = link_->request("status");
    facts.renderer = display(status["renderer"]);
    facts.build = display(status["build"]);
    std::ranges::move(limits_to_sameness(stage_.setup().pack, status), std::back_inserter(facts.notes));
    return true;
  } catch (const os::Disconnected&) {
    const std::optional<os::Exit> exit = stage_.tree().wait_for_exit(exit_grace_ms);
    if (const auto handover = take_handover(exit); handover && handover->asks_for_restart) return false;
    stage_.copy_own_logs();
    throw NotReady(stage_.describe_end(exit, " before it was ready", stage_.own_lines()));
  } catch (const Misbehaved& trouble) {
    hung_at_ = trouble.stack;
    throw NotReady("the game never got ready: {}", trouble.what());
  }
}

std::optional<internal::Handover> HostedStart::take_handover(const std::optional<os::Exit>& exit) const {
  if (!fs::exists(handover_file())) return std::nullopt;
  const std::string text = os::read_file(handover_file());
  os::Territory(handover_file()).remove();
  if (!exit || !exit->is_success() || !Json::accept(text)) return std::nullopt;
  return Json::parse(text).get<internal::Handover>();
}

std::optional<std::string> HostedStart::prepare_copies() {
  const Json obstacle = link_->request(internal::prepare_copies);
  return obstacle.is_null() ? std::nullopt : std::optional(display(obstacle));
}

HostLink& HostedStart::idle_link() {
  link_->restart_log_limit();
  if (std::exchange(is_forking_, false)) spare_copy_ = link_->await_answer().get<int>();
  return *link_;
}

std::unique_ptr<Game> HostedStart::next_game(bool another_follows) {
  if (!has_copies()) return std::make_unique<HostedGame>(*this, 0);
  HostLink& link = idle_link();
  auto copy = std::make_unique<HostedGame>(
      *this, spare_copy_ != 0 ? std::exchange(spare_copy_, 0) : link.request(internal::fork).get<int>());
  if (another_follows) link.send(internal::fork);
  is_forking_ = another_follows;
  return copy->wake() ? std::move(copy) : nullptr;
}

internal::Outcome HostedStart::list_tests(const std::string& addon, const fs::path& file) {
  return HostedGame(*this, 0).outcome_of(internal::list, {addon, file.string()});
}

}  // namespace modproof
