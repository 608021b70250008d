#pragma once

#include <memory>

#include "host/commands.hpp"
#include "protocol/value_path.hpp"
#include "steps/internal.hpp"

namespace modproof::host {

struct ModState {
  enum class State : std::uint8_t { running, faulted, not_loaded };

  std::string name;
  std::string addon;  // its id; empty for the game's own code
  std::string version;
  std::string file;
  State state = State::running;
  std::string problem;
  std::string refusal;  // unless it is running: why no test may begin
  bool is_mod = true;   // and not an adapter or a library of tests
};

// A language that a game or its mods are written in. The host has any number at once, which reach it through
// `Services`, and it asks each in turn.
class Runtime {
 public:
  // Ends a watch when it goes.
  using Watch = std::shared_ptr<void>;

  virtual ~Runtime() = default;

  // The mods start once all runtimes have found their part of the game.
  virtual bool is_attached() const { return true; }
  // At each frame until then.
  virtual void look_for_game() {}
  virtual void load_mods() = 0;
  // The game has reached a test's environment, and may be copied next.
  virtual void settle() {}
  virtual void run_frame() = 0;
  // For `--coverage`: writes down the lines that have run since the last call.
  virtual void write_coverage() {}

  // Without an adapter that runs well.
  virtual std::vector<ModState> mods() const = 0;
  // "the mod a faulted: ..." for each that has, and has not been reloaded since.
  virtual Names faults() const = 0;
  // Whether the game may stand still after those.
  virtual bool halts_on_fault() const { return false; }
  // Loads those again that `name` stands for: a mod, an addon or "all". It leaves out the names in `done`, and adds
  // its own.
  virtual void reload(const std::string& name, Names& done) = 0;

  // Runs a script, and answers [{name, line, parts, options}]. Nothing if the file is not of this runtime.
  virtual std::optional<Task<Json>> list_tests(const std::string& /*addon*/, const std::string& /*file*/) {
    return std::nullopt;
  }
  // Likewise, and keeps them, so that no test has to run the script again.
  virtual std::optional<Task<Json>> preload(const std::string& /*addon*/, const std::string& /*file*/) {
    return std::nullopt;
  }
  // Nothing if it cannot have such a test.
  virtual std::optional<Task<Json>> run_test(const internal::FunctionCall& call) = 0;

  // For a path that nobody has declared. Nothing, or false, if it has no paths of its own.
  virtual std::optional<Json> read(const ValuePath& /*path*/) { return std::nullopt; }
  virtual bool write(const ValuePath& /*path*/, const Json& /*value*/) { return false; }

  // For a trace: adds what it can tell without running a mod's code or changing anything.
  virtual void glance(const Names& /*paths*/, internal::TraceMark& /*mark*/) {}
  // [{name, help}]: the paths below its globals that end in a field with this text in its name.
  virtual Json find_fields(const std::string& /*text*/) { return Json::array(); }

  // For another thread, while the game hangs: the lines of its own code, and then what `below` answers.
  virtual Names stack_of_hang(const std::function<Names()>& below) { return below(); }

  // A runtime that cannot tell beforehand says yes, and is asked last.
  virtual bool has_object(const std::string& /*name*/) { return true; }
  virtual bool has_instance(const Json& /*id*/) { return true; }
  virtual bool has_function(const std::string& /*name*/, bool /*builtin*/) { return true; }

  // [{name, help, count, ids}]
  virtual Json objects() = 0;
  virtual Json instance_ids(const std::string& object) = 0;
  // The value path under which a live instance has its variables.
  virtual std::string path_of_instance(const Json& id) = 0;
  // [{name, pattern, help, writable, owner}]: of an object, or for "" the globals that no pack or mod declares.
  virtual Json variables(const std::string& object) = 0;

  // [{name, command, signature, self, help, example}]
  virtual Json functions() = 0;
  // The first argument names the function.
  virtual Json call(const Call& call, bool builtin) = 0;
  // Logs each call. Null if there is no such function.
  virtual Watch watch(const std::string& function) = 0;
};

// Without a mod's name, the fault is the game's own.
inline std::string describe_fault(const std::string& mod, const std::string& problem) {
  return mod.empty() ? "the game's own script failed: " + problem
                     : fmt::format("the mod {} faulted: {}", mod, problem);
}

}  // namespace modproof::host
