// OpenTTD logs nothing of a NewGRF that it has disabled, and shows a window instead.
#include <modproof/mod.hpp>

namespace openttd {
namespace {

class Adapter {
 public:
  explicit Adapter(modproof::Mod& mod) : mod_(mod) {
    mod.add_command("adapter.env", "", [this](const modproof::Value&) { return await_first_day(); });
  }

 private:
  modproof::Task<modproof::Value> await_first_day() {
    constexpr int error_window = 9;
    co_await modproof::next_frame;
    co_await modproof::next_frame;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a row is an address
    auto* const find_window = reinterpret_cast<void* (*)(int, int)>(mod_.row("find_window"));
    if (find_window(error_window, 0) != nullptr) {
      mod_.log(
          "fault: the game begins with an error window, as it does for a NewGRF that it cannot read or has "
          "disabled");
    }
    co_return true;
  }

  modproof::Mod& mod_;
};

}  // namespace
}  // namespace openttd

MODPROOF_MOD(openttd::Adapter, "openttd", "1", "openttd")
