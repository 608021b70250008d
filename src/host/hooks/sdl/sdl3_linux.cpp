#include <set>

#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {
namespace {

using Floats = std::array<float, 2>;

// The beginnings of SDL's own structures.
struct Surface {
  unsigned flags, format;
  int width, height, pitch;
  const void* pixels;
};
struct Header {
  std::uint32_t type;
  std::uint32_t reserved = 0;
  std::array<std::uint32_t, 2> timestamp{};
  std::uint32_t window = sdl_window_id();
};
struct KeyEvent {
  Header header;
  std::uint32_t keyboard;
  int scancode, keycode;
  std::uint16_t modifiers, raw;
  bool is_down;
  bool is_repeated = false;
};
struct TextEvent {
  Header header;
  const char* text;
};
struct ButtonEvent {
  Header header;
  std::uint32_t mouse;
  std::uint8_t button;
  bool is_down;
  std::uint16_t clicks;
  Floats place;
};
struct MotionEvent {
  Header header;
  std::uint32_t mouse, buttons;
  Floats place, moved;
};
struct WheelEvent {
  Header header;
  std::uint32_t mouse;
  Floats exactly;
  std::uint32_t is_flipped;
  Floats place;
  Point notches;
};
struct VirtualJoystick {
  std::uint32_t size = sizeof(VirtualJoystick);
  std::uint16_t type = 1;  // a gamepad
  std::array<std::uint16_t, 3> padding_vendor_and_product{};
  std::uint16_t axes, buttons;
  std::array<std::uint16_t, 6> other_parts{};
  std::array<std::uint32_t, 2> masks{};
  std::array<void*, 12> name_and_callbacks{};
};

Floats as_floats(Point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

Picture picture_of(const Surface* surface) {
  if (surface == nullptr) return {};
  return convert_sdl_pixels(surface->width, surface->height, surface->format, surface->pixels, surface->pitch);
}

class Sdl3 : public Sdl {
 public:
  int version() const override { return 3; }
  int success() const override { return 1; }
  // A bool fills only the lowest byte.
  bool is_yes(int answer) const override { return (answer & 0xff) != 0; }

  void* window() const override {
    int count = 0;
    void** all = sdl_call<void**(int*)>("SDL_GetWindows")(&count);
    void* newest = count > 0 ? all[0] : nullptr;
    sdl_call<void(void*)>("SDL_free")(static_cast<void*>(all));
    return newest;
  }

  std::pair<int, int> size_in_pixels(void* window) const override {
    std::pair<int, int> size;
    sdl_call<bool(void*, int*, int*)>("SDL_GetWindowSizeInPixels")(window, &size.first, &size.second);
    return size;
  }

  std::string name_of_renderer(void* renderer) const override {
    const char* name = sdl_call<const char*(void*)>("SDL_GetRendererName")(renderer);
    return name != nullptr ? name : "";
  }

  void flush(void* renderer) const override {
    auto* const real = MODPROOF_ONCE(sdl_call<bool(void*)>("SDL_FlushRenderer"));
    real(renderer);
  }

  Picture read_renderer(void* renderer) const override {
    Surface* surface = sdl_call<Surface*(void*, const void*)>("SDL_RenderReadPixels")(renderer, nullptr);
    Picture picture = picture_of(surface);
    sdl_call<void(Surface*)>("SDL_DestroySurface")(surface);
    return picture;
  }

  Picture read_window(void* window) const override {
    return picture_of(sdl_call<Surface*(void*)>("SDL_GetWindowSurface")(window));
  }

  int keycode_of(int scancode) const override {
    return sdl_call<int(int, std::uint16_t, bool)>("SDL_GetKeyFromScancode")(scancode, 0, true);
  }
  bool takes_text() const override { return sdl_call<bool(void*)>("SDL_TextInputActive")(window()); }

  void push_key(const Key& key) const override {
    push_sdl_event(KeyEvent{{key.is_down ? sdl_key_down : sdl_key_up},
                            0,
                            key.scancode,
                            key.keycode,
                            static_cast<std::uint16_t>(key.modifiers),
                            0,
                            key.is_down});
  }

  // The event only points to its text.
  void push_text(const std::string& character) const override {
    static auto* const typed = new std::set<std::string>;
    push_sdl_event(TextEvent{{sdl_text_input}, typed->insert(character).first->c_str()});
  }

  void push_motion(Point place, Point moved, unsigned buttons) const override {
    push_sdl_event(MotionEvent{{sdl_motion}, 0, buttons, as_floats(place), as_floats(moved)});
  }

  void push_mouse_button(int button, bool is_down, int clicks, Point place) const override {
    push_sdl_event(ButtonEvent{{is_down ? sdl_button_down : sdl_button_up},
                               0,
                               static_cast<std::uint8_t>(button),
                               is_down,
                               static_cast<std::uint16_t>(clicks),
                               as_floats(place)});
  }

  void push_wheel(Point notches, Point place) const override {
    push_sdl_event(WheelEvent{{sdl_wheel}, 0, as_floats(notches), 0, as_floats(place), notches});
  }

  // It tells of a new size by itself.
  void push_news(News news, Point /*size*/) const override {
    constexpr std::array<std::uint32_t, 11> types{0x204, 0x210, 0,     0x209, 0x20a, 0x20b,
                                                  0x20c, 0x20e, 0x20f, 0x217, 0x218};
    if (news != News::resized) push_sdl_event(Header{types.at(static_cast<std::size_t>(news))});
  }

  void* open_pad(int axes, int buttons) const override {
    const VirtualJoystick pad{.axes = static_cast<std::uint16_t>(axes),
                              .buttons = static_cast<std::uint16_t>(buttons)};
    return sdl_call<void*(unsigned)>("SDL_OpenJoystick")(
        sdl_call<unsigned(const void*)>("SDL_AttachVirtualJoystick")(&pad));
  }

  void set_axis(void* pad, int axis, std::int16_t value) const override {
    sdl_call<bool(void*, int, std::int16_t)>("SDL_SetJoystickVirtualAxis")(pad, axis, value);
  }

  void set_button(void* pad, int button, bool is_down) const override {
    sdl_call<bool(void*, int, bool)>("SDL_SetJoystickVirtualButton")(pad, button, is_down);
  }
};

}  // namespace

const Sdl& sdl3() {
  static const auto* const only = new Sdl3;
  return *only;
}

}  // namespace modproof::host::hooks
