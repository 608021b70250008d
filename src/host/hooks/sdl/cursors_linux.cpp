// Nobody sees a cursor, so one is only an address.

#include <list>

#include "host/hooks/sdl/desktop_linux.hpp"

namespace modproof::host::hooks {
namespace {

std::array<char, 32> system_cursors{};
void* current_cursor = system_cursors.data();

// SDL frees only what is on its list, and games rely on that.
std::list<char>& own_cursors() {
  static auto* const all = new std::list<char>;
  return *all;
}

void* new_cursor() { return &own_cursors().emplace_back(); }

void free_cursor(void* cursor) {
  if (current_cursor == cursor) current_cursor = system_cursors.data();
  own_cursors().remove_if([&](const char& own) { return &own == cursor; });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK void* SDL_CreateSystemCursor(unsigned kind) {
  if (!has_own_desktop() || kind + 1 >= system_cursors.size()) return MODPROOF_REAL(SDL_CreateSystemCursor)(kind);
  return &system_cursors[kind + 1];
}

MODPROOF_HOOK void* SDL_CreateColorCursor(void* picture, int x, int y) {
  return has_own_desktop() && picture != nullptr ? new_cursor()
                                                 : MODPROOF_REAL(SDL_CreateColorCursor)(picture, x, y);
}

MODPROOF_HOOK void* SDL_CreateCursor(void* bits, void* mask, int width, int height, int x, int y) {
  return has_own_desktop() ? new_cursor() : MODPROOF_REAL(SDL_CreateCursor)(bits, mask, width, height, x, y);
}

MODPROOF_HOOK void* SDL_GetDefaultCursor() {
  return has_own_desktop() ? system_cursors.data() : MODPROOF_REAL(SDL_GetDefaultCursor)();
}

MODPROOF_HOOK void* SDL_GetCursor() { return has_own_desktop() ? current_cursor : MODPROOF_REAL(SDL_GetCursor)(); }

MODPROOF_HOOK int SDL_SetCursor(void* cursor) {
  if (!has_own_desktop()) return MODPROOF_REAL(SDL_SetCursor)(cursor);
  if (cursor != nullptr) current_cursor = cursor;
  return 1;
}

MODPROOF_HOOK void SDL_FreeCursor(void* cursor) {
  has_own_desktop() ? free_cursor(cursor) : MODPROOF_REAL(SDL_FreeCursor)(cursor);
}

MODPROOF_HOOK void SDL_DestroyCursor(void* cursor) {
  has_own_desktop() ? free_cursor(cursor) : MODPROOF_REAL(SDL_DestroyCursor)(cursor);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
