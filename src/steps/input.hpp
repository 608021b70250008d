#pragma once

#include "steps/step.hpp"

namespace modproof {

// What `pad` and `key` have in common.
class InputStep : public Action {
 public:
  InputStep(Form& form, Input::Device device);

  std::string text() const override;
  void tell(Needs& needs, const Pack& /*pack*/) const override { needs.graphics = true; }
  double own_duration_ms(const Pack& pack) const override;
  Manner manner() const override { return Manner::acts; }
  Task<Json> perform(Scene& scene, Progress& progress) const override;

 private:
  using Inputs = std::vector<Input>;

  void read_axis(Form& form);
  Task<> press_until_heeded(Scene& scene, const Progress& progress) const;

  Inputs press_;  // together
  Inputs then_;   // one after the other
  Inputs release_;
  bool keeps_held_ = false;
  bool releases_all_ = false;
  double ms_;
  double settle_ms_;
  std::int64_t retries_;
  double retry_after_ms_;
};

}  // namespace modproof
