// Input that is no step of a test file: text, and the short form of a click.

#include "host/commands/built_in.hpp"
#include "host/live_scene.hpp"

namespace modproof::host {
namespace {

// A game may take only one event of a kind in a frame.
Task<Json> type(const Host& host, std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at++;
    while (at < text.size() && (text[at] & 0xc0) == 0x80) ++at;
    host.controls.type_character(text.substr(start, at - start));
    co_await wait_frames(2);
  }
  co_return true;
}

Task<Json> click(Host& host, Json step) {
  Task<Json> press = run_step(host, step);
  co_await std::move(press);
  co_return true;
}

}  // namespace

void add_input_commands(Host& host) {
  host.commands.add_task(
      "type <text>: types it",
      [&](const Call& call) {
        call.expect(1, 1);
        LiveScene(host).require_graphics("type");
        if (call.args[0].is_number_float()) throw invalid_request("type: put a number with a fraction in quotes");
        return type(host, display(call.args[0]));
      },
      true);
  host.commands.add_task(
      "click <x> <y> [left|middle|right]: moves the mouse to that pixel of the window, and clicks",
      [&](const Call& call) {
        call.expect(2, 3);
        const Json place = Json::array({call.integer(0, {0, 32767}), call.integer(1, {0, 32767})});
        return click(host, {{"mouse", {{"to", place}, {"press", call.args.size() == 3 ? call.text(2) : "left"}}}});
      },
      true);
}

}  // namespace modproof::host
