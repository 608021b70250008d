// Tyres warm with speed and skidding, and hot tyres slow the kart.
#include <algorithm>
#include <array>
#include <cmath>
#include <modproof/mod.hpp>
#include <numeric>
#include <string>
#include <vector>

namespace {

using modproof::Value;

constexpr double air_temperature = 20;
constexpr double hot = 100;      // from here, the tyres lose grip
constexpr double melting = 150;  // here, the kart is down to its lowest top speed
constexpr double lowest_speed_share = 0.5;
constexpr double seconds_a_frame = 1.0 / 60;
constexpr int slowdown_slot = 2;  // the game uses it only while a kart is stuck in gum

constexpr std::array<const char*, 4> corners{"fl", "fr", "rl", "rr"};

struct Tyres {
  double kart_id = 0;
  std::array<double, 4> temperatures{air_temperature, air_temperature, air_temperature, air_temperature};
  bool overheated = false;

  double mean() const { return std::accumulate(temperatures.begin(), temperatures.end(), 0.0) / 4; }

  void roll(double speed, bool skidding) {
    for (std::size_t corner = 0; corner < temperatures.size(); ++corner) {
      const bool is_rear = corner >= 2;
      const double heating = 0.15 * std::abs(speed) + (skidding ? (is_rear ? 9 : 5) : 0);
      const double cooling = 0.05 * (temperatures[corner] - air_temperature);
      temperatures[corner] += (heating - cooling) * seconds_a_frame;
    }
  }
};

class TyreHeat {
 public:
  explicit TyreHeat(modproof::Mod& mod) : mod_(mod), is_on_(mod.settings()["thermal_model"].value_or(true)) {
    mod.log(is_on_ ? "thermal model on" : "thermal model off");
    if (is_on_) mod.on_frame([this] { update(); });

    mod.add_event("tyres.overheat", "a kart's tyres have begun to slow it");
    mod.add_value(
        "car[].tyres[fl|fr|rl|rr].temperature", "degrees Celsius",
        [this](const Value& indices) { return temperature(indices); },
        [this](const Value& indices, const Value& degrees) { temperature(indices) = degrees.as<double>(); });
    mod.add_command("tyres.heat", "tyres.heat <car> <degrees>: sets all four tyres, and answers their mean",
                    [this](const Value& args) {
                      Tyres& tyres = tyres_of(args[0]);
                      tyres.temperatures.fill(args[1].as<double>());
                      return Value(tyres.mean());
                    });
  }

 private:
  static std::string path_of(const Value& car) {
    return "car[" + (car.is_text() ? car.as<std::string>() : std::to_string(car.as<int>())) + "]";
  }

  // A kart's id is new in every race, and so are its tyres.
  Tyres& tyres_of(const Value& car) {
    const auto index = mod_.read<std::size_t>(path_of(car) + ".index");
    const auto id = mod_.read<double>(path_of(car) + ".id");
    karts_.resize(std::max(karts_.size(), index + 1));
    if (karts_[index].kart_id != id) karts_[index] = {.kart_id = id};
    return karts_[index];
  }

  double& temperature(const Value& indices) {
    const auto* corner = std::ranges::find(corners, indices[1].as<std::string>());
    return tyres_of(indices[0]).temperatures.at(static_cast<std::size_t>(corner - corners.begin()));
  }

  void update() {
    const int cars = mod_.read<int>("race.cars");
    for (int car = 0; car < cars; ++car) {
      const std::string path = path_of(car);
      Tyres& tyres = tyres_of(car);
      tyres.roll(mod_.read<double>(path + ".speed"), mod_.read<bool>(path + ".skidding"));

      const double excess = std::clamp((tyres.mean() - hot) / (melting - hot), 0.0, 1.0);
      if (excess > 0 || tyres.overheated) {
        mod_.call_as(tyres.kart_id, "kart.set_slowdown", slowdown_slot, 1 - excess * (1 - lowest_speed_share), 0);
      }
      if (excess > 0 && !tyres.overheated) mod_.emit("tyres.overheat", path);
      tyres.overheated = excess > 0;
    }
  }

  modproof::Mod& mod_;
  bool is_on_;
  std::vector<Tyres> karts_;
};

}  // namespace

MODPROOF_MOD(TyreHeat, "tyre-heat", "1.0.0", "supertuxkart")
