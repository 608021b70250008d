#include <modproof/test.hpp>

MODPROOF_TEST(skidding_warms_the_rear_more)(modproof::test::Context& t)->modproof::test::Task {
  co_await t.wait("race.start");
  while (!t.read<bool>("car[player].skidding")) co_await t.frames(1);
  co_await t.frames(10);
  t.expect(
      t.read<double>("car[player].tyres[rl].temperature") > t.read<double>("car[player].tyres[fl].temperature"),
      "the rear tyres are warmer than the front ones");
}

MODPROOF_TEST(cooled_tyres_give_the_speed_back)(modproof::test::Context& t)->modproof::test::Task {
  co_await t.log("thermal model on");
  co_await t.wait("race.start");
  const modproof::Value kart = t.read("car[player].id");
  const auto top_speed = [&] { return t.mod().call_as(kart, "kart.get_max_speed").as<double>(); };

  co_await t.command("tyres.heat", "player", 200);
  co_await t.wait("tyres.overheat", 1);
  co_await t.frames(2);
  const double while_hot = top_speed();

  co_await t.command("tyres.heat", "player", 20);
  co_await t.frames(2);
  t.expect(top_speed() > 1.5 * while_hot, "the top speed is back");
}

MODPROOF_TESTS()
