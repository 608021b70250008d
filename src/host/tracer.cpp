#include "host/tracer.hpp"

#include <algorithm>
#include <bit>

#include "host/hooks/graphics.hpp"
#include "host/host.hpp"

namespace modproof::host {
namespace {

// The first 64, then 32 for each doubling, so that a test of many short steps pays for few.
bool is_mark_due(std::size_t number) { return number < 64 || number % (std::bit_floor(number) / 32) == 0; }

bool is_small(const Json& value) {
  constexpr std::size_t most_members = 32;
  if (value.is_string()) return value.get_ref<const std::string&>().size() <= longest_sample;
  return value.is_primitive() ||
         (value.size() <= most_members &&
          std::ranges::all_of(value, [](const Json& member) { return member.is_primitive() && is_small(member); }));
}

}  // namespace

void Tracer::mark_step(bool is_function) {
  is_in_function_ = is_function;
  mark({});
}

void Tracer::mark_within_function(const std::string& text) {
  if (is_in_function_) mark({.text = shortened(text, longest_sample)});
}

void Tracer::mark_shutdown() {
  is_in_function_ = false;
  mark({.text = "Shut the game down, and start it again"});
}

void Tracer::mark_end() {
  is_in_function_ = false;
  mark({.is_last = true});
}

void Tracer::saw(const std::string& path, const Json& value) {
  TraceState& trace = host_.test.trace;
  if (!trace.is_on) return;
  if (std::ranges::count(trace.paths, path) == 0) {
    if (trace.paths.size() == TraceState::most_paths) return;
    trace.paths.push_back(path);
  }
  if (is_small(value)) seen_[path] = value;
}

void Tracer::mark(internal::TraceMark mark) {
  TraceState& trace = host_.test.trace;
  if (!trace.is_on) return;
  mark.number = trace.marks++;
  if (!mark.is_last && !is_mark_due(mark.number)) return;
  mark.values = std::exchange(seen_, {});
  host_.runtimes.glance(trace.paths, mark);
  write(mark);
}

void Tracer::write(internal::TraceMark& mark) {
  mark.game_ms = std::round(host_.test_ms() * 1000) / 1000;
  mark.frame = host_.test.trace.frames;
  mark.log = host_.timeline.log().size();
  try {
    if (!file_) file_.emplace(fs::path(host_.config.runtime) / internal::trace_file);
    file_->write_line(to_text(mark));
  } catch (const Error&) {
    // A full disk is for the runner to report.
    host_.test.trace.is_on = false;
  }
}

void Tracer::end_frame() {
  TraceState& trace = host_.test.trace;
  ++trace.frames;
  const auto is_due = [&](std::int64_t frame) { return frame <= trace.frames; };
  const Picture* picture = hooks::kept_picture();
  if (trace.film.empty() || !is_due(trace.film.back()) || picture == nullptr || picture->rgb.empty()) return;
  std::erase_if(trace.film, is_due);
  internal::TraceMark shot{
      .picture = unused_picture_file(host_, fmt::format("replay-{}", trace.frames), ".jpg").generic_string()};
  try {
    picture->save(shot.picture);
    write(shot);
  } catch (const Error&) {
    trace.film.clear();
  }
}

void Tracer::prepare_frame() {
  const TraceState& trace = host_.test.trace;
  // As for a capture, the frame before is drawn too.
  if (trace.film.empty() || trace.film.back() > trace.frames + 2) return;
  host_.draw_next_frame = true;
  if (trace.film.back() > trace.frames + 1) return;
  hooks::take_picture();
  host_.keep_next_frame = true;
}

fs::path unused_picture_file(const Host& host, const std::string& name, const char* ending) {
  const fs::path folder = fs::path(host.config.output) / "frames";
  std::string stem = name.substr(0, 80);
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  fs::path file = folder / (stem + ending);
  for (int copy = 2; fs::exists(file); ++copy) file = folder / fmt::format("{}-{}{}", stem, copy, ending);
  return file;
}

}  // namespace modproof::host
