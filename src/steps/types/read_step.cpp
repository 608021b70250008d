#include "steps/step.hpp"

namespace modproof {
namespace {

class ReadStep : public Action {
 public:
  explicit ReadStep(Form& form)
      : path_(form.path("read", "Stores this live value")), as_(form.text("as", "Under this name")) {}

  std::string text() const override { return fmt::format("Read {} as {}", path_.text, as_); }

  void tell(Needs& needs, const Pack& /*pack*/) const override {
    needs.value("read", path_.text);
    needs.stored.insert(as_);
  }

  Task<Json> perform(Scene& scene, Progress& /*progress*/) const override {
    Task<Json> reading = scene.read_anew(path_.text);
    Json value = co_await std::move(reading);
    scene.record().store(&Gathered::values, as_, value);
    co_return value;
  }

 private:
  ValuePath path_;
  std::string as_;
};

}  // namespace

StepType read_step() { return {"read", "", make_action<ReadStep>}; }

}  // namespace modproof
