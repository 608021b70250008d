#include "steps/step.hpp"
#include "steps/words.hpp"

namespace modproof {
namespace {

class CommandStep : public Action {
 public:
  explicit CommandStep(Form& form)
      : command_(form.text("command", "Any command of the host, or of a mod")),
        as_(form.text("as", "A name for its answer", Form::Need::optional)) {
    if (const auto args = form.key("args", "Its arguments", {{"type", "array"}})) {
      for (const Node& argument : args->items()) args_.push_back(argument.json());
    }
  }

  std::string text() const override {
    Names words{"Run", command_};
    for (const Json& argument : args_) words.push_back(display(argument));
    return join(words, " ");
  }

  void tell(Needs& needs, const Pack& pack) const override {
    needs.ability(command_);
    needs.stored.insert(as_);
    needs.runs_code = true;
    needs.pad = needs.pad || command_ == "pad";
    needs.graphics = needs.graphics || command_ == "capture";
    for (const char* input : {"pad", "key", "mouse", "type", "click"})
      needs.graphics = needs.graphics || (command_ == input && !pack.launch.has_own_input);
  }

  Manner manner() const override { return Manner::acts; }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.expected = command_ + " to answer";
    Task<Json> command = scene.command(command_, args_);
    Json result = co_await std::move(command);
    if (!as_.empty()) scene.record().store(&Gathered::values, as_, result);
    if (as_.empty() && !scene.wants_answers()) require_no_denial(result);
    co_return result;
  }

 private:
  // An answer of false that nobody looks at would pass for a check that held.
  void require_no_denial(const Json& result) const {
    const Json& first =
        result.is_array() && result.size() == 2 && result[1].is_string() ? result[0] : result;  // false, "why"
    if (command_ == "console" && first == false)
      throw CommandError(Mismatch{"console", "no answer of false; to look at one, store it `as` a name", result});
  }

  std::string command_;
  std::string as_;
  std::vector<Json> args_;
};

}  // namespace

StepType command_step() {
  return {"command", "command <name> [args...]: runs another command, and waits for the outcome of an action",
          make_action<CommandStep>, [](const Words& words) {
            expect_words(words, 1, SIZE_MAX);
            if (words[0] == "command") throw invalid_request("command: name the command itself");
            return Json{{"command", words[0]}, {"args", Words(words.begin() + 1, words.end())}};
          }};
}

}  // namespace modproof
