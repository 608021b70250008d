// The calls of OpenGL 1.1, which a game may link to rather than look up.

#include <cstdint>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/viewing.hpp"

namespace modproof::host::hooks {

using Word = std::uintptr_t;

#define MODPROOF_DRAW_HOOK(name)                                                     \
  MODPROOF_HOOK void name(Word a, Word b, Word c, Word d) {                          \
    auto* const real = MODPROOF_ONCE(original<void(Word, Word, Word, Word)>(#name)); \
    if (is_gl_drawing_seen()) real(a, b, c, d);                                      \
  }

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_DRAW_HOOK(glClear)
MODPROOF_DRAW_HOOK(glDrawArrays)
MODPROOF_DRAW_HOOK(glDrawElements)

MODPROOF_HOOK void glReadPixels(Word a, Word b, Word c, Word d, Word e, Word f, Word g) {
  note_look();
  original<decltype(glReadPixels)>("glReadPixels")(a, b, c, d, e, f, g);
}

MODPROOF_HOOK void glNewList(unsigned list, unsigned mode) {
  auto* const real = MODPROOF_REAL(glNewList);
  note_gl_list(true);
  real(list, mode);
}

MODPROOF_HOOK void glEndList() {
  auto* const real = MODPROOF_REAL(glEndList);
  note_gl_list(false);
  real();
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
