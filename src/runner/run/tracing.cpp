#include "runner/run/tracing.hpp"

#include <algorithm>
#include <set>

namespace modproof {
namespace {

struct StepsMark : internal::TraceMark {
  std::size_t step = 0;
};

}  // namespace

void TraceReader::note_step() {
  if (const LogFile* marks = game_.marks()) offsets_.push_back(marks->size());
}

// A mark is written before a step, and a moment is what a step has left. So each is made of two marks.
std::optional<Trace> TraceReader::read(const TestResult& result) const {
  constexpr std::size_t most_moments = 200;
  constexpr std::size_t most_lines = 20;
  if (offsets_.empty()) return std::nullopt;
  Trace trace;
  std::vector<StepsMark> marks;
  game_.marks()->scan({offsets_.front(), game_.marks()->size()}, [&](std::uint64_t offset, std::string_view line) {
    const Json json = Json::parse(line, nullptr, false);
    if (json.is_discarded()) return false;  // the game was lost in the middle of it
    const auto step = static_cast<std::size_t>(std::ranges::upper_bound(offsets_, offset) - offsets_.begin());
    StepsMark mark{json.get<internal::TraceMark>(), step};
    if (!mark.picture.empty()) trace.film.push_back({mark.game_ms, mark.frame, mark.picture});
    if (mark.picture.empty() && (marks.empty() || !marks.back().is_last)) marks.push_back(std::move(mark));
    return true;
  });
  if (marks.empty()) return std::nullopt;
  trace.is_cut_short = !marks.back().is_last;
  if (trace.is_cut_short) {
    const StepsMark& last = marks.back();
    marks.push_back({{.game_ms = std::max(last.game_ms, result.game_ms),
                      .frame = last.frame,
                      .log = game_.log().size(),
                      .number = last.number + 1}});
  }

  for (std::size_t i = marks.size() - std::min(marks.size(), most_moments); i < marks.size(); ++i) {
    Trace::Moment moment{.text = "The start",
                         .game_ms = marks[i].game_ms,
                         .frame = marks[i].frame,
                         .values = marks[i].values.is_object() ? marks[i].values : Json::object(),
                         .things = marks[i].things.is_array() ? marks[i].things : Json::array()};
    if (i > 0) {
      const StepsMark& before = marks[i - 1];
      moment.step = std::min(before.step, result.steps.size());
      moment.text = before.text.empty() && moment.step > 0 ? result.steps[moment.step - 1].text : before.text;
      moment.place = before.place;
      moment.left_out = marks[i].number - std::min(marks[i].number, before.number + 1);
      moment.log = game_.log().tail({before.log, std::max(before.log, marks[i].log)}, most_lines);
    }
    trace.moments.push_back(std::move(moment));
  }
  return trace;
}

// The ends of the last steps, the frame before the last, and some that are spread over the whole test.
std::vector<std::int64_t> frames_to_film(const Trace& trace) {
  constexpr std::size_t of_steps = 8;
  constexpr std::int64_t spread = 8;
  const std::int64_t last = trace.moments.back().frame;
  std::set<std::int64_t, std::greater<>> frames;
  for (auto moment = trace.moments.rbegin(); moment != trace.moments.rend() && frames.size() < of_steps; ++moment)
    frames.insert(moment->frame);
  for (std::int64_t part = 1; part < spread; ++part) frames.insert(last * part / spread);
  // A game that was lost has not told how far it got, so the film goes on past its last mark.
  for (std::int64_t more = 1; trace.is_cut_short && more < (1 << 16); more *= 2) frames.insert(last + more);
  frames.insert({last - 1, 2});
  std::erase_if(frames, [&](std::int64_t frame) { return frame < 1 || (frame > last && !trace.is_cut_short); });
  return {frames.begin(), frames.end()};
}

std::string difference_of_replay(const TestResult& first, const TestResult& replay) {
  if (replay.status == Status::pass) return "the replay passed";
  if (!replay.trace) return "the replay did not get going: " + shortened(replay.reason, 500);
  const std::vector<Trace::Moment>& ours = first.trace.value().moments;
  const auto [own, other] = std::ranges::mismatch(ours, replay.trace->moments, [](const auto& a, const auto& b) {
    return a.text == b.text && a.frame == b.frame && a.values == b.values;
  });
  if (own != ours.end()) return fmt::format("the replay had other values or times from \"{}\" on", own->text);
  const auto first_line = [](const std::string& text) { return text.substr(0, text.find('\n')); };
  if (other == replay.trace->moments.end() && first_line(first.reason) == first_line(replay.reason)) return {};
  return "the replay ended otherwise: " + shortened(replay.reason, 500);
}

}  // namespace modproof
