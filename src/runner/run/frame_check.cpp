#include "runner/run/frame_check.hpp"

#include "os/files/files.hpp"
#include "protocol/picture.hpp"

namespace modproof {
namespace {

// Turns `picture` into the difference: red where the two differ within the region, and pale elsewhere.
std::size_t mark_differences(Picture& picture, const Picture& other, const FrameCheck::Region& region) {
  std::size_t count = 0;
  auto pixel = picture.rgb.begin();
  auto others = other.rgb.begin();
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x, pixel += Picture::channels, others += Picture::channels) {
      const bool is_within =
          x >= region.x && x < region.x + region.width && y >= region.y && y < region.y + region.height;
      const bool differs = is_within && !std::equal(pixel, pixel + Picture::channels, others);
      const auto pale = static_cast<unsigned char>((is_within ? 191 : 96) + (pixel[0] + pixel[1] + pixel[2]) / 12);
      pixel[0] = differs ? 255 : pale;
      pixel[1] = pixel[2] = differs ? 0 : pale;
      count += differs ? 1 : 0;
    }
  }
  return count;
}

std::optional<Mismatch> find_difference(const FrameCheck& check, const fs::path& golden,
                                        std::map<std::string, std::string>& frames) {
  const fs::path capture = frames.at(check.capture);
  const std::string label = "frame " + check.capture;
  if (!fs::exists(golden))
    return Mismatch{label, "the picture " + check.matches,
                    "no such file: look at the capture, then run with --update-frames"};
  const auto keep = [&](const Picture& picture, const char* role) {
    const fs::path file = capture.parent_path() / fmt::format("{}.{}.png", capture.stem().string(), role);
    picture.save(file);
    frames[fmt::format("{} ({})", check.capture, role)] = file.generic_string();
  };
  const Picture expected = Picture::load(golden);
  Picture actual = Picture::load(capture);
  if (expected.width != actual.width || expected.height != actual.height) {
    keep(expected, "expected");
    return Mismatch{label, fmt::format("{}x{} pixels, as {} has", expected.width, expected.height, check.matches),
                    fmt::format("{}x{}", actual.width, actual.height)};
  }
  const FrameCheck::Region region = check.region.value_or(FrameCheck::Region{0, 0, actual.width, actual.height});
  if (region.width == 0 || region.height == 0 || region.x + region.width > actual.width ||
      region.y + region.height > actual.height) {
    throw invalid_request("{}: the region must have an area, and lie within the frame of {}x{} pixels", label,
                          actual.width, actual.height);
  }
  const std::size_t differing = mark_differences(actual, expected, region);
  const double share = static_cast<double>(differing) / region.width / region.height;
  if (share <= check.max_diff) return std::nullopt;
  keep(expected, "expected");
  keep(actual, "difference");
  return Mismatch{label, fmt::format("{} with a max_diff of {}", check.matches, check.max_diff),
                  fmt::format("a difference of {:.3g} ({})", share, count_of(differing, "pixel"))};
}

}  // namespace

std::optional<Mismatch> FrameJudge::compare(const FrameCheck& check) {
  Names captured;
  for (const auto& entry : frames_) captured.push_back(entry.first);
  if (!frames_.contains(check.capture))
    throw CommandError(Cause::invalid, unknown_name("capture", check.capture, captured));
  try {
    const fs::path golden = os::normal_path(folder_ / check.matches);
    if (updates_ == nullptr) return find_difference(check, golden, frames_);
    if (const auto due = due_.find(golden); due != due_.end())
      return find_difference(check, due->second.capture, frames_);
    const std::lock_guard lock(updates_->mutex);
    if (updates_->settled.contains(golden)) return find_difference(check, golden, frames_);
    if (!os::is_within(golden, os::normal_path(folder_)) || golden.extension() != ".png") {
      throw invalid_request("refused: {} is no .png in the suite's folder, and is not written", golden.string());
    }
    try {
      if (auto unused = frames_; !find_difference(check, golden, unused)) {
        updates_->settled.insert(golden);
        return std::nullopt;
      }
    } catch (const CommandError&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a damaged picture is replaced too
    }
    due_[golden] = {check, frames_.at(check.capture)};
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    throw CommandError(Cause::invalid, os::describe(error));
  }
}

std::optional<Mismatch> FrameJudge::write_updates() {
  if (due_.empty()) return std::nullopt;
  const std::lock_guard lock(updates_->mutex);
  for (const auto& [golden, update] : due_) {
    if (!updates_->settled.contains(golden)) continue;
    frames_[update.check.capture] = update.capture;
    if (auto mismatch = find_difference(update.check, golden, frames_)) return mismatch;
  }
  for (const auto& [golden, update] : due_) {
    if (!updates_->settled.insert(golden).second) continue;
    os::replace_file(golden, os::read_file(update.capture));
    updates_->written.push_back(golden.string());
  }
  return std::nullopt;
}

}  // namespace modproof
