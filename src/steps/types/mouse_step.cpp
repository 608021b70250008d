#include "steps/input.hpp"

namespace modproof {
namespace {

class MouseStep : public Action {
 public:
  explicit MouseStep(Form& form)
      : to_(read_pair(form, "to", "Moves the pointer there first: [x, y] in the window", {0, 32767})),
        way_(read_pair(form, "move_by", "Moves the mouse by [dx, dy], over `ms`", {-1e6, 1e6})),
        drag_to_(read_pair(form, "drag_to", "Moves to [x, y] over `ms`, with a button held", {0, 32767})) {
    const Json button{{"enum", buttons()}};
    if (const auto press = form.key("press", "A button, or several",
                                    {{"anyOf", Json::array({button, {{"type", "array"}, {"items", button}}})}}))
      press_ = read_buttons(*press);
    if (drag_to_ && press_.empty()) press_.push_back({Input::Device::key, "mouse_left"});
    read_wheel(form);
    release_ = Release::read(form, read_buttons);
    ms_ = form.number("ms", "How long to hold, move or hover (120)", duration_range).value_or(120);
    form.refuse_if(way_ && drag_to_, "a mouse has one way to go: remove move_by or drag_to");
    form.refuse_if(!acts() && !release_.lets_go(), "add to, move_by, press, drag_to, wheel or release");
  }

  std::string text() const override {
    const auto shown = [](Point point) { return fmt::format("{}, {}", point.x, point.y); };
    Names parts;
    if (to_) parts.push_back("to " + shown(*to_));
    if (!press_.empty())
      parts.push_back((release_.keeps_held ? "hold " : "press ") + join(names_of(press_), " + "));
    if (wheel_ != Point())
      parts.push_back("turn the wheel by " + (wheel_.x == 0 ? std::to_string(wheel_.y) : shown(wheel_)));
    if (way_) parts.push_back("move by " + shown(*way_));
    if (drag_to_) parts.push_back("drag to " + shown(*drag_to_));
    return parts.empty() ? release_.text() : "Mouse: " + join(parts, "; ");
  }

  void tell(Needs& needs, const Pack& pack) const override {
    needs.graphics = needs.graphics || !pack.launch.has_own_input;
  }

  double own_duration_ms(const Pack& pack) const override {
    return ms_ + 2 * pause_after_release_ms + pack.timing.to_ms(2 + std::abs(wheel_.x) + std::abs(wheel_.y));
  }

  Manner manner() const override { return Manner::acts; }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    scene.require_graphics(progress.check);
    progress.expected = "the mouse to finish";
    for (const std::optional<Point>& place : {to_, drag_to_}) {
      const Point size = scene.window_size();
      if (place && (place->x >= size.x || place->y >= size.y))
        throw invalid_request("mouse: {}, {} is outside the window, which is {} by {}", place->x, place->y, size.x,
                              size.y);
    }
    if (to_) {
      scene.move_mouse(way_to(*to_, scene));
      // A game finds what is under the pointer in one frame, and may take the click in the next.
      co_await next_frame;
      co_await next_frame;
    }
    if (acts()) co_await hold_and_move(scene);
    if (!press_.empty() && !release_.keeps_held) co_await scene.pass(pause_after_release_ms);
    co_await release_.perform(scene);
    co_return Json::array({scene.pointer().x, scene.pointer().y});
  }

 private:
  static Names buttons() { return {"left", "right", "middle"}; }

  static Inputs read_buttons(const Node& node) {
    Inputs inputs;
    for (const Node& name : node.json().is_array() ? node.items() : std::vector{node})
      inputs.push_back({Input::Device::key, "mouse_" + name.one_of(buttons())});
    return inputs;
  }

  static Json pair_schema(Range range) {
    const Json number{
        {"type", "integer"}, {"minimum", json_number(range.min)}, {"maximum", json_number(range.max)}};
    return {{"type", "array"}, {"items", number}, {"minItems", 2}, {"maxItems", 2}};
  }

  static Point pair_in(const Node& node, Range range) {
    if (node.json().is_array() && node.json().size() == 2)
      return {static_cast<int>(node.items()[0].integer(range)), static_cast<int>(node.items()[1].integer(range))};
    node.expected("two whole numbers, as [x, y]");
    return {};
  }

  static std::optional<Point> read_pair(Form& form, const char* name, const char* help, Range range) {
    const auto node = form.key(name, help, pair_schema(range));
    return node ? std::optional(pair_in(*node, range)) : std::nullopt;
  }

  void read_wheel(Form& form) {
    constexpr Range notches{-1000, 1000};
    const auto node = form.key("wheel", "Notches up, or down if negative; [right, up] for both ways",
                               {{"anyOf", Json::array({pair_schema(notches)["items"], pair_schema(notches)})}});
    if (node)
      wheel_ =
          node->json().is_array() ? pair_in(*node, notches) : Point{0, static_cast<int>(node->integer(notches))};
  }

  static Point way_to(Point place, Scene& scene) {
    return {place.x - scene.pointer().x, place.y - scene.pointer().y};
  }

  bool acts() const { return to_ || way_ || !press_.empty() || wheel_ != Point(); }

  Task<> hold_and_move(Scene& scene) const {
    Holding holding(scene, press_);
    const bool moves = way_ || drag_to_;
    // The game sees the press where the pointer was.
    if (moves && !press_.empty()) co_await next_frame;
    for (Point left = wheel_; left != Point();) {
      const Point notch = left.y != 0 ? Point{0, left.y > 0 ? 1 : -1} : Point{left.x > 0 ? 1 : -1, 0};
      scene.turn_wheel(notch);
      left = {left.x - notch.x, left.y - notch.y};
      co_await next_frame;
    }
    const double frame_ms = scene.pack().timing.to_ms(1);
    const double ms = std::max(ms_, frame_ms);
    const Point way = drag_to_ ? way_to(*drag_to_, scene) : way_.value_or(Point());
    const double begun_ms = scene.now_ms();
    for (Point gone; gone != way || !scene.has_reached(begun_ms + ms);) {
      const double share = std::min((scene.now_ms() - begun_ms + frame_ms) / ms, 1.0);
      const Point due{static_cast<int>(std::lround(way.x * share)), static_cast<int>(std::lround(way.y * share))};
      if (due != gone) scene.move_mouse({due.x - gone.x, due.y - gone.y});
      gone = due;
      co_await next_frame;
    }
    if (release_.keeps_held) holding.keep();
  }

  std::optional<Point> to_;
  std::optional<Point> way_;
  std::optional<Point> drag_to_;
  Inputs press_;
  Point wheel_;
  Release release_;
  double ms_;
};

}  // namespace

StepType mouse_step() {
  return nested_step("mouse", "mouse [button] [key=value...]: moves, presses, drags or scrolls, as in to=[10,20]",
                     make_action<MouseStep>, "press");
}

}  // namespace modproof
