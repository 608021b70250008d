#include "host/hooks/frame.hpp"
#include "host/hooks/viewing.hpp"
#include "host/hooks/windows/imports_windows.hpp"

namespace modproof::host::hooks {
namespace {

using Word = std::uintptr_t;

HMODULE opengl() { return GetModuleHandleW(L"opengl32.dll"); }

void* look_up_extension(const char* name) {
  return os::function_in<void*(const char*)>(opengl(), "wglGetProcAddress")(name);
}

// The functions of OpenGL 1.1 are the library's exports, and all later ones the driver's.
void* look_up_by_wgl(const char* name) {
  auto* exported = os::function_in<void()>(opengl(), name);
  return exported != nullptr ? reinterpret_cast<void*>(exported) : look_up_extension(name);
}

void* WINAPI get_proc_address(const char* name) { return substitute_gl(name, look_up_extension); }

template <int Variant>
BOOL WINAPI swap_buffers(HDC surface) {
  auto* current = os::function_in<void*()>(opengl(), "wglGetCurrentContext");
  if (!is_game_thread() || current == nullptr || current() == nullptr) return real<swap_buffers<Variant>>(surface);
  note_gl_picture("OpenGL through WGL", look_up_by_wgl, [surface] {
    RECT area{};
    GetClientRect(WindowFromDC(surface), &area);
    return std::pair<int, int>(area.right, area.bottom);
  });
  const BOOL worked = !viewing().is_hooked || viewing().on_display ? real<swap_buffers<Variant>>(surface) : TRUE;
  notice_picture();
  return worked;
}

template <int Variant>
void WINAPI draw(Word a, Word b, Word c, Word d) {
  if (is_gl_drawing_seen()) real<draw<Variant>>(a, b, c, d);
}

template <bool Begins>
void WINAPI mark_list(Word list, Word mode) {
  note_gl_list(Begins);
  real<mark_list<Begins>>(list, mode);
}

}  // namespace

Hooks opengl_hooks() {
  return {hook<swap_buffers<0>>("SwapBuffers"),
          hook<swap_buffers<1>>("wglSwapBuffers"),
          hook<get_proc_address>("wglGetProcAddress"),
          hook<draw<0>>("glClear"),
          hook<draw<1>>("glDrawArrays"),
          hook<draw<2>>("glDrawElements"),
          hook<mark_list<true>>("glNewList"),
          hook<mark_list<false>>("glEndList")};
}

}  // namespace modproof::host::hooks
