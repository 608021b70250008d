// A mod that misbehaves on demand.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <modproof/mod.hpp>
#include <thread>

namespace {

using modproof::Value;

[[gnu::noinline]] void write_through_null() {
  volatile int* volatile nowhere = nullptr;
  *nowhere = 1;
}

Value misbehave(const std::string& how) {
  // Outside the host's call, so that it is the game that goes down, and not just this mod.
  if (how == "crash") std::thread(write_through_null).join();
  if (how == "fault") write_through_null();
  if (how == "abort") std::abort();
  if (how == "throw") throw std::runtime_error("thrown on purpose");
  if (how == "quit") _exit(0);
  if (how == "crash_at_exit") {
    std::atexit(write_through_null);
    std::thread([] { std::exit(0); }).join();
  }
  if (how == "hang") {
    std::signal(SIGTERM, SIG_IGN);
    if (fork() == 0) setsid();
    while (true) pause();
  }
  while (how == "flood") std::puts(std::string(1 << 20, 'x').c_str());
  return {};
}

bool can_connect(int port) {
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
  const bool connected = connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(connection);
  return connected;
}

Value nested(int depth) { return depth == 0 ? Value(0) : Value::list(nested(depth - 1)); }

class Probe {
 public:
  explicit Probe(modproof::Mod& mod) {
    mod.log(mod.test_host_on() ? "loaded with the test host" : "loaded without the test host");
    if (mod.settings()["fail_to_load"].value_or(false)) throw std::runtime_error("told not to load");
    if (mod.settings()["worker"].value_or(false))
      std::thread([] {
        while (true) pause();
      }).detach();
    journal_.open(mod.storage() / "journal");
    mod.on_frame([this, &mod] {
      if (++frames_ == 3) mod.log("cars: " + std::to_string(mod.read<int>("race.cars")));
      if (frames_ == trouble_frame_) misbehave(trouble_);
    });
    mod.add_event("probe.ping", "asked for");
    mod.add_value("probe.count", "", [this](const Value&) { return count_; });
    mod.add_value("probe.greeting", "", [&mod](const Value&) { return mod.settings()["greeting"]; });

    const auto add = [&](const std::string& name, auto handler) {
      mod.add_command("probe." + name, "probe." + name, handler);
    };
    add("now", [](const Value& args) { return misbehave(args[0].as<std::string>()); });
    add("soon", [this](const Value& args) {
      trouble_ = args[0].as<std::string>();
      return trouble_frame_ = frames_ + 5;
    });
    add("add", [this](const Value&) { return ++count_; });
    add("echo", [](const Value& args) { return args; });
    add("emit", [&mod](const Value&) { return mod.emit("probe.ping"), true; });
    add("print", [](const Value& args) { return std::puts(args[0].as<std::string>().c_str()); });
    add("print_garbage",
        [](const Value&) { return std::puts("\x1b[31mred\x1b[0m \xff\xfe\x01 ]]> <&\" \xef\xbf\xbf end"); });
    add("freeze", [](const Value& args) {
      // The game's own sleeps are skipped, so another thread does the sleeping.
      std::thread([&] { std::this_thread::sleep_for(std::chrono::milliseconds(args[0].as<int>())); }).join();
      return true;
    });
    add("write",
        [](const Value& args) { return (std::ofstream(args[0].as<std::string>()) << "overwritten").good(); });
    add("connect", [](const Value& args) { return can_connect(args[0].as<int>()); });
    add("store", [&mod](const Value& args) {
      return (std::ofstream(mod.storage() / "note") << args[0].as<std::string>()).good();
    });
    add("stored", [&mod](const Value&) {
      std::string note;
      std::ifstream(mod.storage() / "note") >> note;
      return note;
    });
    add("rotate", [this, &mod](const Value&) {
      journal_ << "entry" << std::flush;
      const auto size = std::filesystem::file_size(mod.storage() / "journal");
      std::filesystem::rename(mod.storage() / "journal", mod.storage() / "journal.old");
      return size;
    });
    mod.add_action("probe.slow", "", [&mod](const Value& args) -> modproof::Task<Value> {
      Value outcome = args[0];
      co_await modproof::next_frame;
      if (outcome.is_text()) mod.command("probe.cancel");
      co_await modproof::next_frame;
      co_return std::move(outcome);
    });
    mod.add_action("outer.slow", "", [&mod](const Value& args) { return mod.run("probe.slow", args); });
    add("first", [](const Value& args) { return args[0]; });
    add("recurse", [&mod](const Value&) { return mod.command("probe.recurse"); });
    add("nested", [](const Value& args) { return nested(args[0].as<int>()); });
    add("list", [](const Value& args) { return std::vector<int>(args[0].as<std::size_t>()); });
    add("claim", [&mod](const Value& args) {
      mod.add_command(args[0].as<std::string>(), "", [](const Value&) { return true; });
      return true;
    });
  }

 private:
  int frames_ = 0;
  int count_ = 0;
  int trouble_frame_ = 0;
  std::string trouble_;
  std::ofstream journal_;
};

}  // namespace

MODPROOF_MOD(Probe, "probe", "2.1", "supertuxkart")
