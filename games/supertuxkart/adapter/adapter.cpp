// The adapter of the supertuxkart pack: what game.json declares and only code can do.
#include "autopilot.hpp"
#include "content.hpp"
#include "environments.hpp"
#include "kart_values.hpp"
#include "match.hpp"
#include "player.hpp"

namespace supertuxkart {
namespace {

class Adapter {
 public:
  explicit Adapter(Mod& mod)
      : game_(mod), menus_(game_), race_(game_), match_(game_), environments_(game_, menus_, race_) {
    mod.on_frame([this] { watch(); });
    mod.add_command("adapter.env", "", [this](const Value& args) { return environments_.enter(args[0]); });
    mod.add_command("adapter.confirm", "", [this](const Value& args) {
      confirm_loaded(game_, args[0]);
      return Value();
    });

    add_kart_values(game_);
    mod.add_value("career.points", "", [this](const Value&) { return story_points(game_); });

    add_step("route", [this](const Value& name) { menus_.open_route(name.as<std::string>()); });
    add_step("tile", [this](const Value& id) { menus_.activate_tile(id.as<std::string>()); });
    add_step("home", [this](const Value&) { menus_.go_home(); });
    add_step("skip", [this](const Value&) { environments_.skip_race(); });
    add_step("ai_drives_player", [this](const Value& on) { set_autopilot(game_, on.as<bool>()); });
    add_step("save", [this](const Value&) {
      game_.call("players.save", game_.global("players"));
      game_.call("config.save", game_.global("config"));
    });

    mod.add_command("session", "session <time_trial|grand_prix> [box] [track] [key=value...]: starts a session",
                    [&mod](const Value& words) { return mod.run("env", session_words(words)); });
    mod.add_command("career", "career load [slot] [key=value...]: enters story mode with the saves of this game",
                    [&mod](const Value& words) { return mod.run("env", career_words(words)); });
  }

 private:
  using Action = std::function<void(const Value& operand)>;

  void watch() {
    match_.watch();
    race_.watch();
    menus_.watch();
  }

  // A step takes one frame, in which the game acts on it.
  Task<Value> perform(const Action& action, Value operand) {
    action(operand);
    watch();
    co_await modproof::next_frame;
    co_return true;
  }

  void add_step(const std::string& name, Action action) {
    game_.mod().add_command("adapter." + name, "", [this, action = std::move(action)](const Value& args) {
      return perform(action, args[0]);
    });
  }

  static bool is_assignment(const Value& word) {
    return word.is_text() && word.as<std::string>().find('=') != std::string::npos;
  }

  static Value session_words(const Value& words) {
    Value env = Value::list(Value::object("kind", "session"));
    Names plain;
    for (const Value& word : words.items()) {
      if (is_assignment(word)) {
        env.push_back(word);
      } else {
        plain.push_back(word.as<std::string>());
      }
    }
    if (plain.empty() || plain.size() > 3)
      throw modproof::invalid("usage: session <mode> [box] [track] [key=value...]");
    env.push_back("mode=" + plain[0]);
    // A single name is a box for a Grand Prix, and a track for a time trial.
    if (plain.size() == 3 || (plain.size() == 2 && plain[0] == "grand_prix")) env.push_back("box=" + plain[1]);
    if (plain.size() == 3 || (plain.size() == 2 && plain[0] != "grand_prix"))
      env.push_back("track=" + plain.back());
    return env;
  }

  static Value career_words(const Value& words) {
    if (!words[0].is_text() || words[0].as<std::string>() != "load") {
      throw modproof::invalid("usage: career load [slot] [key=value...]");
    }
    Value env = Value::list(Value::object("kind", "career", "fixture", "(this game's saves)"));
    for (std::size_t i = 1; i < words.size(); ++i) {
      env.push_back(is_assignment(words[i]) ? words[i] : Value("slot=" + std::to_string(words[i].as<unsigned>())));
    }
    return env;
  }

  Game game_;
  Menus menus_;
  Race race_;
  Match match_;
  Environments environments_;
};

}  // namespace
}  // namespace supertuxkart

MODPROOF_MOD(supertuxkart::Adapter, "supertuxkart", "1", "supertuxkart")
