#include <cstring>

#include "host/hooks/sdl/desktop_linux.hpp"
#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {
namespace {

// The beginnings of SDL's own structures.
struct Surface {
  unsigned flags;
  const unsigned* format;
  int width, height, pitch;
  const void* pixels;
};
struct RendererInfo {
  const char* name;
  std::array<unsigned, 32> rest;
};
struct Header {
  std::uint32_t type;
  std::uint32_t timestamp = 0;  // SDL sets it
  std::uint32_t window = sdl_window_id();
};
struct WindowEvent {
  Header header;
  std::uint32_t what;
  Point size;
};
struct KeyEvent {
  Header header;
  std::uint32_t is_down;
  int scancode, keycode, modifiers;
};
struct TextEvent {
  Header header;
  std::array<char, 32> text{};
};
struct ButtonEvent {
  Header header;
  std::uint32_t mouse;
  std::uint8_t button, is_down;
  std::uint16_t clicks;
  Point place;
};
struct MotionEvent {
  Header header;
  std::uint32_t mouse, buttons;
  Point place, moved;
};
struct WheelEvent {
  Header header;
  std::uint32_t mouse;
  Point notches;
  std::uint32_t is_flipped;
  std::array<float, 2> exactly;
  Point place;
};
constexpr std::uint32_t window_event = 0x200;
// sdl2-compat drops the text of an event that is pushed, so that goes as the code of the last of the user's events.
constexpr std::uint32_t text_in_disguise = 0xfffe;
constexpr std::uint32_t no_event = 0;
constexpr std::uint32_t our_mouse = 1;

bool is_compat() { return library_function("SDL_FlushRenderer") != nullptr; }

class Sdl2 : public Sdl {
 public:
  int version() const override { return 2; }
  int success() const override { return 0; }
  bool is_yes(int answer) const override { return answer != 0; }

  void* window() const override { return last_sdl_window(); }

  std::pair<int, int> size_in_pixels(void* window) const override {
    std::pair<int, int> size;
    sdl_call<void(void*, int*, int*)>("SDL_GL_GetDrawableSize")(window, &size.first, &size.second);
    return size;
  }

  std::string name_of_renderer(void* renderer) const override {
    RendererInfo info{"", {}};
    sdl_call<int(void*, RendererInfo*)>("SDL_GetRendererInfo")(renderer, &info);
    return info.name;
  }

  void flush(void* renderer) const override {
    auto* const real = MODPROOF_ONCE(sdl_call<int(void*)>("SDL_RenderFlush"));
    real(renderer);
  }

  Picture read_renderer(void* renderer) const override {
    std::array<int, 4> whole{};
    auto& [x, y, width, height] = whole;
    sdl_call<int(void*, int*, int*)>("SDL_GetRendererOutputSize")(renderer, &width, &height);
    std::vector<unsigned char> rgba(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 4);
    sdl_call<int(void*, const int*, unsigned, void*, int)>("SDL_RenderReadPixels")(
        renderer, whole.data(), sdl_rgba_bytes, rgba.data(), width * 4);
    return from_rgba(width, height, rgba, false);
  }

  Picture read_window(void* window) const override {
    const Surface& surface = *sdl_call<Surface*(void*)>("SDL_GetWindowSurface")(window);
    return convert_sdl_pixels(surface.width, surface.height, *surface.format, surface.pixels, surface.pitch);
  }

  int keycode_of(int scancode) const override { return sdl_call<int(int)>("SDL_GetKeyFromScancode")(scancode); }
  bool takes_text() const override { return sdl_call<int()>("SDL_IsTextInputActive")() != 0; }

  void push_key(const Key& key) const override {
    push_sdl_event(
        KeyEvent{{key.is_down ? sdl_key_down : sdl_key_up}, key.is_down, key.scancode, key.keycode, key.modifiers});
  }

  void push_text(const std::string& character) const override {
    TextEvent event{{is_compat() ? text_in_disguise : sdl_text_input}};
    character.copy(event.text.data(), 4);
    push_sdl_event(event);
  }

  void hand_out(void* event) const override {
    if (std::memcmp(event, &text_in_disguise, sizeof text_in_disguise) == 0)
      std::memcpy(event, &sdl_text_input, sizeof sdl_text_input);
    // sdl2-compat keeps only the exact turn of a wheel.
    if (auto& wheel = *static_cast<WheelEvent*>(event);
        wheel.header.type == sdl_wheel && wheel.notches == Point() && is_compat())
      wheel.notches = {static_cast<int>(wheel.exactly[0]), static_cast<int>(wheel.exactly[1])};
    // An X server that nobody sees has a pointer of its own, over which a window may open.
    if (auto& motion = *static_cast<MotionEvent*>(event);
        motion.header.type == sdl_motion && motion.mouse != our_mouse && has_own_desktop() && !is_compat())
      motion.header.type = no_event;
  }

  void push_motion(Point place, Point moved, unsigned buttons) const override {
    push_sdl_event(MotionEvent{{sdl_motion}, our_mouse, buttons, place, moved});
  }

  void push_mouse_button(int button, bool is_down, int clicks, Point place) const override {
    push_sdl_event(ButtonEvent{{is_down ? sdl_button_down : sdl_button_up},
                               0,
                               static_cast<std::uint8_t>(button),
                               is_down,
                               static_cast<std::uint16_t>(clicks),
                               place});
  }

  void push_wheel(Point notches, Point place) const override {
    push_sdl_event(WheelEvent{
        {sdl_wheel}, 0, notches, 0, {static_cast<float>(notches.x), static_cast<float>(notches.y)}, place});
  }

  // It has no events for full screen.
  void push_news(News news, Point size) const override {
    constexpr std::array<std::uint32_t, 9> numbers{3, 14, 5, 7, 8, 9, 10, 12, 13};
    if (const auto at = static_cast<std::size_t>(news); at < numbers.size())
      push_sdl_event(WindowEvent{{window_event}, numbers[at], size});
  }

  void* open_pad(int axes, int buttons) const override {
    constexpr int game_controller = 1;
    const int device =
        sdl_call<int(int, int, int, int)>("SDL_JoystickAttachVirtual")(game_controller, axes, buttons, 0);
    return sdl_call<void*(int)>("SDL_JoystickOpen")(device);
  }

  void set_axis(void* pad, int axis, std::int16_t value) const override {
    sdl_call<int(void*, int, std::int16_t)>("SDL_JoystickSetVirtualAxis")(pad, axis, value);
  }

  void set_button(void* pad, int button, bool is_down) const override {
    sdl_call<int(void*, int, std::uint8_t)>("SDL_JoystickSetVirtualButton")(pad, button, is_down ? 1 : 0);
  }
};

}  // namespace

const Sdl& sdl2() {
  static const auto* const only = new Sdl2;
  return *only;
}

}  // namespace modproof::host::hooks
