#include <modproof/test.hpp>

using modproof::test::Context;
using modproof::test::Task;

MODPROOF_TEST(passes)(Context& t)->Task {
  co_await t.at("main_menu");
  co_await t.route("help1");
  t.expect(t.read<std::string>("ui.screen") == "help1");
  const modproof::Value count = co_await t.command("probe.add");
  t.expect(count.as<int>() == 1);
  co_await t.log("screen help1", 1);
  t.set("race.difficulty", 1);
  t.expect(t.read<int>("race.difficulty") == 1);
}

MODPROOF_TEST(presses_and_captures)(Context& t)->Task {
  co_await t.pad("right");
  co_await t.key("enter");
  co_await t.at("karts");
  co_await t.capture("karts");
}

MODPROOF_TEST(expects_wrongly)(Context& t)->Task {
  t.expect(false, "the first thing");
  co_await t.frames(1);
  t.expect(false, "the second thing");
}

MODPROOF_TEST(throws)(Context& t)->Task {
  co_await t.frames(2);
  throw std::runtime_error("a reason of its own");
}

MODPROOF_TEST(never_ends)(Context& t)->Task {
  while (true) co_await t.frames(1);
}

MODPROOF_TEST(waits_in_vain)(Context& t)->Task { co_await t.wait("race.start", 1); }

MODPROOF_TEST(misspells_a_path)(Context& t)->Task {
  t.read("race.carz");
  co_return;
}

MODPROOF_TEST(forgets_to_await)(Context& t)->Task {
  static_cast<void>(t.wait("race.start", 1));
  co_return;
}

MODPROOF_TEST(covers_up_a_fault)(Context& t)->Task {
  try {
    t.mod().command("probe.now", "fault");
  } catch (const modproof::Failure&) {
    t.mod().command("reload", "probe");
  }
  co_return;
}

MODPROOF_TESTS()
