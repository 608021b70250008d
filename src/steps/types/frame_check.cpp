#include "os/files/files.hpp"
#include "steps/check.hpp"

namespace modproof {
namespace {

class LikeAPicture : public Check {
 public:
  explicit LikeAPicture(Form& form) {
    check_.capture = form.text("frame", "The name of a capture");
    check_.max_diff = form.number("max_diff", "The share of the pixels that may differ", {0, 1}).value_or(0);
    if (const auto picture =
            form.key("matches", "A PNG beside the suite", {{"type", "string"}}, Form::Need::required)) {
      check_.matches = picture->text();
      if (!check_.matches.empty() && !os::stays_inside(check_.matches))
        picture->error("the picture must be in the suite's folder or below it");
    }
    const Json pixel{{"type", "integer"}, {"minimum", 0}, {"maximum", 65535}};
    const auto region = form.key("region", "[x, y, width, height]",
                                 {{"type", "array"}, {"items", pixel}, {"minItems", 4}, {"maxItems", 4}});
    if (!region) return;
    std::vector<int> numbers;
    for (const Node& item : region->items()) numbers.push_back(static_cast<int>(item.integer({0, 65535})));
    if (numbers.size() == 4) {
      check_.region = {numbers[0], numbers[1], numbers[2], numbers[3]};
    } else if (region->json().is_array()) {
      region->error("expected [x, y, width, height]");
    }
  }

  std::string text() const override { return "frame " + check_.capture; }
  void tell(Needs& needs) const override { needs.ability("capture"); }

  std::optional<std::string> flaw() const override {
    if (check_.max_diff < 1) return std::nullopt;
    return "this check cannot fail, as a max_diff of 1 lets every pixel differ: lower it";
  }

  Mismatches judge(Evidence& evidence) const override {
    const std::optional<Mismatch> mismatch = evidence.compare(check_);
    return mismatch ? Mismatches{*mismatch} : Mismatches();
  }

 private:
  FrameCheck check_;
};

}  // namespace

CheckType frame_check() { return check_type<LikeAPicture>("frame"); }

}  // namespace modproof
