// A mod that is built several times over, and written against the C interface alone.
#include <modproof/abi.h>

namespace {

modproof_status answer_edition(void* /*context*/, modproof_call* call) {
  static int calls = 0;
  const modproof_value number{MODPROOF_NUMBER, EDITION * 1000.0 + ++calls};
  call->reply.put(call->reply.context, &number);
  return MODPROOF_OK;
}

modproof_status load(const modproof_host* host, void** /*state*/, modproof_sink error) {
  return host->add_command(host, "edition.number", "edition.number: 1000 times the edition, plus the calls so far",
                           answer_edition, nullptr, error);
}

}  // namespace

const modproof_mod* modproof_mod_entry() {
  static const modproof_mod description{MODPROOF_ABI, "edition", "1", GAME, load, [](void*) {}};
  return &description;
}
