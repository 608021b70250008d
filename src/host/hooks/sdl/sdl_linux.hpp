// SDL 2 and SDL 3 have many of the same names, with other layouts and meanings. This is all in which they differ.
#pragma once

#include <array>
#include <cstdint>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/viewing.hpp"
#include "os/error.hpp"

namespace modproof::host::hooks {

class Sdl {
 public:
  struct Key {
    int scancode;
    int keycode;
    int modifiers;
    bool is_down;
  };

  // Of a window.
  enum class News : std::uint8_t {
    exposed,
    closing,
    resized,
    minimised,
    maximised,
    restored,
    entered,
    focus_gained,
    focus_lost,
    entered_full_screen,
    left_full_screen
  };

  virtual ~Sdl() = default;

  virtual int version() const = 0;
  // What its functions return when they have worked.
  virtual int success() const = 0;
  virtual bool is_yes(int answer) const = 0;

  virtual void* window() const = 0;
  virtual std::pair<int, int> size_in_pixels(void* window) const = 0;
  virtual std::string name_of_renderer(void* renderer) const = 0;
  virtual void flush(void* renderer) const = 0;
  virtual Picture read_renderer(void* renderer) const = 0;
  virtual Picture read_window(void* window) const = 0;

  virtual int keycode_of(int scancode) const = 0;
  virtual bool takes_text() const = 0;
  virtual void push_key(const Key& key) const = 0;
  virtual void push_text(const std::string& character) const = 0;
  virtual void push_motion(Point place, Point moved, unsigned buttons) const = 0;
  virtual void push_mouse_button(int button, bool is_down, int clicks, Point place) const = 0;
  virtual void push_wheel(Point notches, Point place) const = 0;
  virtual void push_news(News news, Point size = {}) const = 0;
  // For an event that the game has taken from the queue.
  virtual void hand_out(void* /*event*/) const {}

  // Null if that fails.
  virtual void* open_pad(int axes, int buttons) const = 0;
  virtual void set_axis(void* pad, int axis, std::int16_t value) const = 0;
  virtual void set_button(void* pad, int button, bool is_down) const = 0;
};

// The one that the game calls, which is the first that it has loaded. Null while there is none.
const Sdl* loaded_sdl();
// Throws for none.
const Sdl& sdl();
const Sdl& sdl2();
const Sdl& sdl3();

// Null if that SDL lacks it.
void* sdl_function(const char* name);

template <class Function>
Function* sdl_call(const char* name) {
  void* function = sdl_function(name);
  if (function == nullptr) throw Error("this needs a game that uses SDL 2.0.14 or later: it has no {}", name);
  return reinterpret_cast<Function*>(function);
}

// The one that the game has made last through SDL_CreateWindow.
void* last_sdl_window();
std::uint32_t sdl_window_id();

// The same in both.
constexpr unsigned sdl_rgba_bytes = 0x16762004;  // SDL_PIXELFORMAT_ABGR8888
constexpr std::uint32_t sdl_quit = 0x100;
constexpr std::uint32_t sdl_key_down = 0x300;
constexpr std::uint32_t sdl_key_up = 0x301;
constexpr std::uint32_t sdl_text_input = 0x303;
constexpr std::uint32_t sdl_motion = 0x400;
constexpr std::uint32_t sdl_button_down = 0x401;
constexpr std::uint32_t sdl_button_up = 0x402;
constexpr std::uint32_t sdl_wheel = 0x403;

// With the room of the largest SDL_Event.
template <class Event>
void push_sdl_event(const Event& event) {
  struct {
    Event event;
    std::array<char, 128> rest;
  } whole{event, {}};
  sdl_call<int(void*)>("SDL_PushEvent")(&whole);
}

// What SDL gets in the place of eglCreatePbufferSurface.
void* roomy_buffers(void* real);

Picture convert_sdl_pixels(int width, int height, unsigned format, const void* pixels, int pitch);

}  // namespace modproof::host::hooks
