#include "cli/verbs/inquiries.hpp"

#include "cli/terminal.hpp"
#include "runner/report/text.hpp"
#include "runner/run/repeat_command.hpp"

namespace modproof::cli {

void InquiryFlags::add_to(Flags verb) {
  add_game_flags(verb, request.game);
  add_optional_flag(verb, request.game);
  verb.number(
      "--seed", 0, max_seed, [this](std::int64_t n) { request.seed = n; },
      "Seeds the game and all chance (default: 1)");
  verb.text("--out", "DIR", run.out, "Where the page goes (default: modproof-out/<time>)");
  verb.duration("--hang-timeout", run.hang_timeout_s,
                fmt::format("Real time without a frame that counts as a hang (default: {}s)", run.hang_timeout_s));
  add_variable_flag(verb, run.passed_variables);
  add_lock_flags(verb, run.patience, "30m");
  verb.flag("--json", json, "Prints JSON");
}

RunOptions InquiryFlags::options(const char* purpose) const {
  RunOptions own = run;
  own.purpose = purpose;
  own.flags_to_repeat = flags_to_repeat(request.game, request.seed, run.passed_variables);
  return own;
}

void InquiryFlags::show_progress(const std::string& line) const {
  if (tell) return tell(line);
  if (!show_live_line(one_line(line))) print_aside(one_line(line));
}

}  // namespace modproof::cli
