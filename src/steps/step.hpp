// The steps of a test file. Each kind is one file, types/<name>_step.cpp, which both the runner and the host read.
#pragma once

#include "steps/check.hpp"
#include "steps/scene.hpp"

namespace modproof {

constexpr double default_step_timeout_s = 30;
constexpr double default_test_timeout_s = 300;

// What a step is waiting for and what it has seen so far: the mismatch, should its time run out.
using Progress = Mismatch;

struct Limit {
  double ms;
  std::string name;  // whose limit it is: "the step's timeout_s is 5 s of game time"

  static Limit of_step(double ms);
};

// The runner, for what no game can do for itself. Each function acts for the step in hand, and says if that worked.
class Director {
 public:
  virtual ~Director() = default;

  virtual bool leave_to_game() = 0;
  virtual bool judge_now(const Checks& checks) = 0;
  virtual bool restart(bool changes_variant) = 0;
  virtual bool run_function(const std::string& name) = 0;
};

class Action {
 public:
  // What becomes of the step if the game quits or restarts under it.
  enum class Manner : std::uint8_t {
    acts,         // it is done
    watches,      // it begins anew, on what is there then
    awaits_quit,  // likewise, and the test expects that of the game
    restarts,
  };

  virtual ~Action() = default;

  // For the page: "Wait for the event race.start".
  virtual std::string text() const = 0;
  virtual void tell(Needs& /*needs*/, const Pack& /*pack*/) const {}
  // The game time that it is meant to take; 0 for one that waits for something to happen.
  virtual double own_duration_ms(const Pack& /*pack*/) const { return 0; }
  virtual Manner manner() const { return Manner::watches; }

  // In a run, the runner begins here.
  virtual bool direct(Director& director) const { return director.leave_to_game(); }
  // The action and both arguments must outlive the task. Its result is the answer to a script.
  virtual Task<Json> perform(Scene& scene, Progress& progress) const = 0;
};

using Words = std::vector<Json>;

struct StepType {
  std::string verb;
  std::string help;  // for a command of that name: "pad <button> [key=value...]: ...". Empty for no command
  std::function<std::shared_ptr<const Action>(Form&)> read;
  // The step that such a command's words mean. Throws CommandError.
  std::function<Json(const Words&)> from_words;
  bool is_nested = false;  // `read` gets the object under the verb, and not the step's own
  std::string variant;     // where several types share a verb: the key in that object that tells them apart
};

// For a class whose constructor takes the form.
template <class Kind>
std::shared_ptr<const Action> make_action(Form& form) {
  return std::make_shared<Kind>(form);
}

// One whose keys are in an object under its verb. As a command, its first word is the value of `first_key`.
StepType nested_step(const std::string& verb, std::string help, decltype(StepType::read) read,
                     const std::string& first_key);
// {"wait": {<variant>: ...}}
StepType wait_step(const std::string& variant, decltype(StepType::read) read);

// The pack's own come first, and so win over a built-in one that a later release gives the same name.
std::vector<StepType> step_types(const Pack& pack);
Json schema_of_steps();

struct Step {
  std::string verb;
  std::shared_ptr<const Action> action;
  std::optional<double> timeout_s;
  std::string source;        // as JSON on one line
  std::uint32_t offset = 0;  // in its file

  // Game time: `timeout_s`, or else the default on top of its own duration.
  double limit_ms(const Pack& pack) const;

  // Throws what is wrong with it.
  static Step of(const Json& source, const Pack& pack);
};

std::optional<Step> read_step(const Node& node, const Pack& pack);

// Fails once the limit is reached. `progress` must outlive the task.
Task<Json> within(Scene& scene, Task<Json> task, Limit limit, const Progress& progress);
Task<Json> perform(Scene& scene, Step step, Limit limit);

}  // namespace modproof
