#include "host/live_scene.hpp"

#include <algorithm>

#include "host/hooks/clock.hpp"
#include "host/hooks/graphics.hpp"

namespace modproof::host {
namespace {

Task<Json> until_fault(const Host& host, Task<Json> task) {
  const Names earlier = host.runtimes.faults();
  while (!task.poll()) {
    // Then a wait would prove nothing.
    if (const auto fault = host.runtimes.halting_fault()) throw CommandError(Cause::failed, *fault);
    for (const std::string& fault : host.runtimes.faults()) {
      if (std::ranges::count(earlier, fault) == 0) throw CommandError(Cause::failed, fault);
    }
    co_await next_frame;
  }
  co_return task.take();
}

}  // namespace

std::size_t LiveScene::count_events(const std::string& name) {
  host_.timeline.require_event(name);
  return host_.test.count_events(name);
}

const std::vector<TestRecord::Event>& LiveScene::events(const std::string& wanted) {
  if (!host_.timeline.has_late_events()) host_.timeline.require_event(wanted);
  return host_.test.events;
}

Json LiveScene::read(const std::string& path) {
  const ValuePath parsed = Values::parse(path);
  Json value = host_.foreign && !host_.values.declares(parsed) ? host_.foreign->values.fetched(parsed)
                                                               : host_.values.read(parsed);
  host_.tracer.saw(path, value);
  return value;
}

Task<bool> LiveScene::fetch(const Names& paths) {
  if (!host_.foreign) co_return false;
  const std::int64_t first_frame = frame();
  for (const std::string& path : paths) {
    const std::optional<ValuePath> parsed = ValuePath::parse(path);
    if (!parsed || host_.values.declares(*parsed)) continue;
    Task<> fetching = host_.foreign->values.fetch(*parsed);
    co_await std::move(fetching);
  }
  co_return frame() != first_frame;
}

Task<Json> LiveScene::write(const ValuePath& path, const Json& value) {
  if (host_.foreign && !host_.values.declares(path)) return host_.foreign->values.write(path, value);
  Json read_back = host_.values.write(path, value);
  host_.tracer.saw(path.text, read_back);
  return ready(std::move(read_back));
}

Task<Json> LiveScene::command(const std::string& name, const std::vector<Json>& args) {
  if (host_.foreign && host_.commands.find(name) == nullptr) return host_.foreign->run_to_end(name, args);
  return host_.actions.run_to_end(name, {args, nullptr});
}

Task<Json> LiveScene::pack_step(const StepKind& kind, const Json& operand, const Json& keys) {
  Call call;
  call.args.push_back(operand);
  if (!kind.keys.empty()) call.args.push_back(keys);
  Task<Json> task = host_.commands.run(std::string(adapter_prefix) + kind.name, std::move(call));
  while (!task.poll()) {
    const std::int64_t before_ns = hooks::virtual_clock_ns();
    co_await next_frame;
    if (kind.jumps) host_.clock.first_ns += hooks::virtual_clock_ns() - before_ns;
  }
  co_return task.take();
}

void LiveScene::require_rows(const std::string& user, const Names& rows) {
  if (const auto lost = host_.bindings.unavailable(user, rows)) throw CommandError(Cause::invalid, *lost);
}

void LiveScene::require_graphics(const std::string& verb) {
  if (const auto lack = host_.pack.lack_of(verb)) throw CommandError(Cause::invalid, *lack);
  if (host_.config.graphics || (host_.pack.launch.has_own_input && verb != "capture")) return;
  host_.test.lacked |= {.graphics = true, .pad = verb == "pad"};
  throw invalid_request(
      "{} needs graphics, and this game has none: give the test \"graphics\": true, or start without --headless",
      verb);
}

Task<Picture> LiveScene::look() {
  // A frame shows textures that the one before drew, such as a menu's preview of a model.
  host_.draw_next_frame = true;
  co_await next_frame;
  hooks::take_picture();

  std::optional<Picture> picture;
  if (const std::string own = std::string(adapter_prefix) + "picture"; host_.commands.find(own) != nullptr) {
    host_.draw_next_frame = true;
    co_await next_frame;
    const fs::path file = fs::path(host_.config.runtime) / "picture.png";
    host_.commands.run_now(own, {std::vector<Json>(1, file.string()), nullptr});
    picture = Picture::load(file);
  }
  while (!picture) {
    host_.draw_next_frame = true;
    host_.keep_next_frame = true;
    co_await next_frame;
    picture = hooks::take_picture();
  }
  if (picture->rgb.empty())
    throw invalid_request("capture: the game's picture cannot be read: switch HDR off in its settings");
  co_return std::move(*picture);
}

Task<std::string> LiveScene::capture(std::string name) {
  Task<Picture> looking = look();
  const Picture picture = co_await std::move(looking);
  const fs::path file = unused_picture_file(host_, name, ".png");
  picture.save(file);
  co_return file.generic_string();
}

Task<> LiveScene::plug_in_pad() {
  if (host_.pack.launch.has_own_input) co_return;
  if (!host_.config.pad && !host_.config.pad_may_come_late && hooks::reads_pads()) {
    host_.test.lacked.pad = true;
    throw invalid_request("this game was started without a pad");
  }
  if (!hooks::plug_in_pad()) co_return;
  // The game opens it when it hears of it, and then reads where its sticks rest.
  co_await wait_frames(3);
}

Controls::Press LiveScene::press_for(const Input& input) const {
  if (input.device == Input::Device::axis) return Controls::axis(input.name, input.value);
  return input.device == Input::Device::key ? host_.controls.key(input.name) : host_.controls.button(input.name);
}

Task<> wait_frames(std::int64_t frames) {
  for (; frames > 0; --frames) co_await next_frame;
}

Task<Json> run_limited(Host& host, Task<Json> task, Limit limit, Progress progress) {
  LiveScene scene(host);
  Task<Json> watched = until_fault(host, within(scene, std::move(task), std::move(limit), progress));
  co_return co_await std::move(watched);
}

Task<Json> run_step(Host& host, Step step, Limit limit, bool wants_answers) {
  LiveScene scene(host, wants_answers);
  Task<Json> watched = until_fault(host, perform(scene, std::move(step), std::move(limit)));
  co_return co_await std::move(watched);
}

Task<Json> run_step(Host& host, const Json& step) {
  Step parsed = Step::of(step, host.pack);
  host.tracer.mark_within_function(parsed.action->text());
  Limit limit = Limit::of_step(parsed.limit_ms(host.pack));
  return run_step(host, std::move(parsed), std::move(limit), true);
}

}  // namespace modproof::host
