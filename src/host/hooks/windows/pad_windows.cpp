// The first pad of XInput. The player's own pads are hidden, so that they cannot disturb a test.

#include "host/hooks/windows/pad_windows.hpp"

#include <array>
#include <cmath>

#include "host/hooks/windows/imports_windows.hpp"
// After windows.h.
#include <xinput.h>

namespace modproof::host::hooks {
namespace {

using Kind = Control::Kind;

XINPUT_STATE pad{};

DWORD WINAPI get_state(DWORD player, XINPUT_STATE* state) {
  if (player != 0) return ERROR_DEVICE_NOT_CONNECTED;
  *state = pad;
  return ERROR_SUCCESS;
}

DWORD WINAPI get_capabilities(DWORD player, DWORD /*flags*/, XINPUT_CAPABILITIES* capabilities) {
  if (player != 0) return ERROR_DEVICE_NOT_CONNECTED;
  *capabilities = {XINPUT_DEVTYPE_GAMEPAD, XINPUT_DEVSUBTYPE_GAMEPAD, 0, {0xf3ff, 0xff, 0xff, -1, -1, -1, -1}, {}};
  return ERROR_SUCCESS;
}

DWORD WINAPI rumble(DWORD player, XINPUT_VIBRATION* /*strength*/) {
  return player == 0 ? ERROR_SUCCESS : ERROR_DEVICE_NOT_CONNECTED;
}

}  // namespace

Hooks pad_hooks() {
  return {hook<get_state>("XInputGetState"), hook<get_capabilities>("XInputGetCapabilities"),
          hook<rumble>("XInputSetState")};
}

// It is there from the start, as games look for pads only once in a while.
bool plug_in_pad() {
  if (!reads_pads()) throw Error("no pad: the game has not asked XInput for any");
  return false;
}

void want_pad() {}

bool reads_pads() { return real<get_state> != nullptr; }

// The axes have the numbers that they have on Linux.
const std::vector<Control>& pad_controls() {
  static const auto* all = new std::vector<Control>{{"a", Kind::button, XINPUT_GAMEPAD_A},
                                                    {"b", Kind::button, XINPUT_GAMEPAD_B},
                                                    {"x", Kind::button, XINPUT_GAMEPAD_X},
                                                    {"y", Kind::button, XINPUT_GAMEPAD_Y},
                                                    {"lb", Kind::button, XINPUT_GAMEPAD_LEFT_SHOULDER},
                                                    {"rb", Kind::button, XINPUT_GAMEPAD_RIGHT_SHOULDER},
                                                    {"lt", Kind::trigger, 4},
                                                    {"rt", Kind::trigger, 5},
                                                    {"ls", Kind::button, XINPUT_GAMEPAD_LEFT_THUMB},
                                                    {"rs", Kind::button, XINPUT_GAMEPAD_RIGHT_THUMB},
                                                    {"start", Kind::button, XINPUT_GAMEPAD_START},
                                                    {"back", Kind::button, XINPUT_GAMEPAD_BACK},
                                                    {"up", Kind::button, XINPUT_GAMEPAD_DPAD_UP},
                                                    {"down", Kind::button, XINPUT_GAMEPAD_DPAD_DOWN},
                                                    {"left", Kind::button, XINPUT_GAMEPAD_DPAD_LEFT},
                                                    {"right", Kind::button, XINPUT_GAMEPAD_DPAD_RIGHT},
                                                    {"left_x", Kind::stick, 0},
                                                    {"left_y", Kind::stick, 1},
                                                    {"right_x", Kind::stick, 2},
                                                    {"right_y", Kind::stick, 3}};
  return *all;
}

void move_pad_control(const Control& control, double value) {
  if (!reads_pads()) throw Error("the pad is not plugged in: the game has not asked XInput for any");
  XINPUT_GAMEPAD& state = pad.Gamepad;
  ++pad.dwPacketNumber;
  if (control.kind == Kind::button) {
    state.wButtons =
        static_cast<WORD>(value != 0 ? state.wButtons | control.number : state.wButtons & ~control.number);
  } else if (control.kind == Kind::trigger) {
    (control.number == 4 ? state.bLeftTrigger : state.bRightTrigger) =
        static_cast<BYTE>(std::lround(std::abs(value) * 255));
  } else {
    // In a test, down is positive.
    const std::array sticks{&state.sThumbLX, &state.sThumbLY, &state.sThumbRX, &state.sThumbRY};
    *sticks.at(static_cast<std::size_t>(control.number)) =
        static_cast<SHORT>(std::lround(value * (control.number % 2 == 0 ? 32767 : -32767)));
  }
}

}  // namespace modproof::host::hooks
