// A way in for a script that can call no native code, but can ask for an environment variable.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace modproof::host::hooks {

// From now on, the variable "modproof<digit>:<letter>" is a letter to the host. The digit differs from that of the
// last letter, as an engine may ask twice. `serve` runs on a stack of its own, so that it can `reply` in the middle
// of its work, and go on with the next letter.
void open_mailbox(std::function<void(std::string_view first_letter)> serve);

// Whether the caller is within `serve`.
bool can_reply();

// Makes that the variable's value, and returns the next letter, which lasts until the next reply.
std::string_view reply(std::string value);

}  // namespace modproof::host::hooks
