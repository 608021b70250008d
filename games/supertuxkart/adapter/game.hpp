// Typed access to SuperTuxKart through the rows of rows.json. The game and this adapter share one libstdc++, so
// its strings, vectors and maps are used as they are.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <modproof/mod.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace supertuxkart {

using modproof::Mod;
using modproof::Task;
using modproof::Value;
using Object = void*;
using Names = std::vector<std::string>;
using Karts = std::vector<std::shared_ptr<void>>;

// The game's own numbers.
enum class Phase : int { setup = 1, go = 6, finished = 9, results = 10, paused = 12 };
enum class Mode : int {
  race = 1100,
  time_trial = 1101,
  battle = 2000,
  free_for_all = 2001,
  soccer = 2003,
  overworld = 4000,
  cutscene = 4002
};
enum class State : int { menu, game, menu_over_game };
inline constexpr std::array teams{"red", "blue"};

class Game {
 public:
  explicit Game(Mod& mod) : mod_(mod) {}
  Mod& mod() const { return mod_; }

  // `row` must be a literal: its address is the key of the cache.
  std::uintptr_t row(const char* row) const {
    const auto cached = rows_.find(row);
    return cached != rows_.end() ? cached->second : rows_[row] = mod_.row(row);
  }

  template <class T = Object>
  T& global(const char* name) const {
    return *reinterpret_cast<T*>(row(name));
  }

  template <class T = Object>
  T& field(Object object, const char* name) const {
    return *reinterpret_cast<T*>(static_cast<char*>(object) + row(name));
  }

  // Arguments keep their types: pass std::cref for a reference.
  template <class Result = void, class... Args>
  Result call(const char* name, Args... args) const {
    using Function = Result(std::unwrap_reference_t<Args>...);
    return reinterpret_cast<Function*>(row(name))(std::move(args)...);
  }

  // An object's first word points two words into its class's table.
  bool is_a(Object object, const char* table) const {
    return object != nullptr && *static_cast<std::uintptr_t*>(object) == row(table) + 2 * sizeof(void*);
  }

  Object world() const { return global("world"); }
  Object race() const { return global("race"); }
  Object profile() const { return field(global("players"), "players.current"); }
  const std::vector<Object>& profiles() const { return *static_cast<std::vector<Object>*>(global("players")); }
  Object state_manager() const { return call<Object>("state"); }
  State state() const { return call<State>("state.mode", state_manager()); }
  Mode mode() const { return field<Mode>(race(), "race.minor_mode"); }
  Phase& phase() const { return field<Phase>(running_world(), "world.phase"); }
  bool has_laps() const { return static_cast<int>(mode()) / 1000 == 1; }
  bool is_in_race() const { return world() != nullptr && mode() != Mode::overworld && mode() != Mode::cutscene; }

  // Call before ending a world that may not have shown a frame yet: threads are then still loading its textures.
  void finish_loading() const {
    if (Object textures = global("textures")) call("textures.finish", textures, true);
  }

  Object running_world() const {
    if (world() == nullptr) throw modproof::absent("no race is running");
    return world();
  }
  const Karts& karts() const { return field<Karts>(running_world(), "world.karts"); }
  Object player_kart() const { return call<Object>("world.player_kart", running_world(), 0U); }
  const Names& rounds() const { return field<Names>(race(), "race.tracks"); }
  int& round() const { return field<int>(race(), "race.track_number"); }
  const std::string& track() const { return rounds().at(static_cast<std::size_t>(round())); }
  Object track_named(const std::string& id) const {
    return call<Object>("tracks.find", global("tracks"), std::cref(id));
  }

 private:
  Mod& mod_;
  mutable std::unordered_map<const char*, std::uintptr_t> rows_;
};

// Throws the host's message for a name that is not among `known`, with the near miss.
[[noreturn]] inline void refuse(const Game& game, const char* what, const std::string& name, const Names& known,
                                const std::string& context = {}) {
  throw modproof::invalid(context + game.mod().command("adapter.unknown", what, name, known).as<std::string>());
}

}  // namespace supertuxkart
