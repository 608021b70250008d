#include <algorithm>
#include <cctype>

#include "host/hooks/graphics.hpp"
#include "host/steps.hpp"
#include "os/files/files.hpp"

namespace modproof::host {
namespace {

// A name from a test is text, never a path, and two tests may use the same one.
fs::path unused_file(const fs::path& folder, const std::string& name) {
  std::string stem = name.substr(0, 80);
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-'; }, '_');
  fs::path file = folder / (stem + ".png");
  for (int copy = 2; fs::exists(file); ++copy) file = folder / fmt::format("{}-{}.png", stem, copy);
  return file;
}

}  // namespace

Task<Json> perform(Host& host, const CaptureStep& step, Progress& progress) {
  require_graphics(host, "capture");
  progress.expected = "the game to show a frame";
  // A frame shows textures that the one before drew, such as a menu's preview of a model.
  host.draw_next_frame = true;
  co_await next_frame;
  hooks::take_picture();
  std::optional<Picture> picture;
  while (!picture) {
    host.draw_next_frame = true;
    host.keep_next_frame = true;
    co_await next_frame;
    picture = hooks::take_picture();
  }
  if (picture->rgb.empty())
    throw invalid_request("capture: the game's picture cannot be read: switch HDR off in its settings");
  const std::string file = unused_file(fs::path(host.config.output) / "frames", step.name).generic_string();
  picture->save(file);
  host.test.store(&Gathered::frames, step.name, file);
  co_return file;
}

}  // namespace modproof::host
