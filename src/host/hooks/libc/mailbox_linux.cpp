#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/mailbox.hpp"

// Keeps the registers that a call must, and goes on from where `to` has left off. swapcontext would also make two
// system calls a frame.
extern "C" void modproof_switch_stack(void** from, void* to);
asm(R"(
  .text
  .type modproof_switch_stack, @function
modproof_switch_stack:
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .endr
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .endr
  ret
)");

namespace modproof::host::hooks {
namespace {

struct Mailbox {
  std::function<void(std::string_view)> serve;
  void* scripts_stack = nullptr;
  void* own_stack = nullptr;
  bool is_serving = false;
  char digit = 0;
  const char* letter = nullptr;
  std::string value;
};

Mailbox* mailbox = nullptr;

[[noreturn]] void serve_for_ever() {
  mailbox->serve(mailbox->letter);
  while (true) reply("");
}

char* deliver(char digit, const char* letter) {
  if (std::exchange(mailbox->digit, digit) != digit) {
    mailbox->letter = letter;
    mailbox->is_serving = true;
    modproof_switch_stack(&mailbox->scripts_stack, mailbox->own_stack);
    mailbox->is_serving = false;
  }
  return mailbox->value.data();
}

}  // namespace

void open_mailbox(std::function<void(std::string_view)> serve) {
  constexpr std::size_t stack_words = 1 << 20;
  constexpr std::size_t kept_registers = 6;
  void* const memory = mmap(nullptr, stack_words * sizeof(void*), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // As if it had been called, from nowhere.
  void** const entry = static_cast<void**>(memory) + stack_words - 2;
  *entry = reinterpret_cast<void*>(serve_for_ever);
  mailbox = new Mailbox{std::move(serve), nullptr, static_cast<void*>(entry - kept_registers)};
}

bool can_reply() { return mailbox != nullptr && mailbox->is_serving && is_game_thread(); }

std::string_view reply(std::string value) {
  mailbox->value = std::move(value);
  modproof_switch_stack(&mailbox->own_stack, mailbox->scripts_stack);
  return mailbox->letter;
}

// It looks for itself, as the loader asks for variables before anything can be looked up.
MODPROOF_HOOK char* getenv(const char* name) noexcept {
  constexpr std::string_view address = "modproof";
  const std::size_t length = std::strlen(name);
  if (mailbox != nullptr && length > address.size() + 1 && std::string_view(name, length).starts_with(address) &&
      name[address.size() + 1] == ':' && is_game_thread())
    return deliver(name[address.size()], name + address.size() + 2);
  for (char** entry = environ; entry != nullptr && *entry != nullptr && length > 0; ++entry) {
    if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') return *entry + length + 1;
  }
  return nullptr;
}

}  // namespace modproof::host::hooks
