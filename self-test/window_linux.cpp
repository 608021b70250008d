// Xlib and OpenGL are loaded by name, so that modproof's package does not depend on them.

#include <X11/Xlib.h>
#include <X11/keysym.h>
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "window.hpp"

#define MODPROOF_X(name) function<decltype(name)>(#name)

namespace {

Display* display = nullptr;
Window window = 0;

template <class Function>
Function* function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

// The start of an XVisualInfo.
struct VisualChoice {
  Visual* visual;
  VisualID id;
  int screen;
  int depth;
};

}  // namespace

void open_window() {
  constexpr int glx_rgba = 4;
  constexpr int glx_double_buffer = 5;
  for (const char* library : {"libX11.so.6", "libGL.so.1"}) {
    if (dlopen(library, RTLD_NOW | RTLD_GLOBAL) == nullptr) throw std::runtime_error(dlerror());
  }
  display = MODPROOF_X(XOpenDisplay)(nullptr);
  if (display == nullptr) throw std::runtime_error("there is no X server");
  std::array wishes{glx_rgba, glx_double_buffer, 0};
  VisualChoice* choice = function<VisualChoice*(Display*, int, int*)>("glXChooseVisual")(display, 0, wishes.data());
  if (choice == nullptr) throw std::runtime_error("OpenGL has no driver");
  const Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes{};
  attributes.colormap = MODPROOF_X(XCreateColormap)(display, root, choice->visual, AllocNone);
  attributes.event_mask = KeyPressMask;
  window = MODPROOF_X(XCreateWindow)(display, root, 0, 0, 160, 120, 0, choice->depth, InputOutput, choice->visual,
                                     CWColormap | CWEventMask, &attributes);
  MODPROOF_X(XMapWindow)(display, window);
  void* context =
      function<void*(Display*, VisualChoice*, void*, int)>("glXCreateContext")(display, choice, nullptr, True);
  function<int(Display*, Window, void*)>("glXMakeCurrent")(display, window, context);
}

bool was_space_pressed() {
  bool was_pressed = false;
  for (XEvent event{}; MODPROOF_X(XPending)(display) > 0;) {
    MODPROOF_X(XNextEvent)(display, &event);
    was_pressed = was_pressed || (event.type == KeyPress && MODPROOF_X(XLookupKeysym)(&event.xkey, 0) == XK_space);
  }
  return was_pressed;
}

void show_blue() {
  constexpr unsigned gl_color_buffer_bit = 0x4000;
  function<void(float, float, float, float)>("glClearColor")(0, 0, 1, 1);
  function<void(unsigned)>("glClear")(gl_color_buffer_bit);
  function<void(Display*, Window)>("glXSwapBuffers")(display, window);
}

void hang_with_child() {
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("a child cannot be started");
  if (child == 0) setsid();
  while (true) pause();
}
