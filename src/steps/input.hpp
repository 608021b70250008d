#pragma once

#include "steps/step.hpp"

namespace modproof {

// The game gets this long to see a release, so that the same button pressed next is a new press.
constexpr double pause_after_release_ms = 150;

using Inputs = std::vector<Input>;

// Lets go also when the step is cut short.
class Holding {
 public:
  Holding(Scene& scene, Inputs inputs);
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;
  ~Holding();

  void keep() { inputs_.clear(); }

 private:
  Scene& scene_;
  Inputs inputs_;
};

// The key `release` of a step.
struct Release {
  bool keeps_held = false;
  bool is_of_all = false;
  Inputs inputs;

  // `named` makes inputs of the names that it has.
  static Release read(Form& form, const std::function<Inputs(const Node&)>& named);
  bool lets_go() const { return is_of_all || !inputs.empty(); }
  std::string text() const { return "Let go of " + (is_of_all ? "all" : join(names_of(inputs))); }
  Task<> perform(Scene& scene) const;
};

// What `pad` and `key` have in common.
class InputStep : public Action {
 public:
  InputStep(Form& form, Input::Device device);

  std::string text() const override;
  void tell(Needs& needs, const Pack& pack) const override {
    needs.graphics = needs.graphics || !pack.launch.has_own_input;
    needs.pad = needs.pad || is_of_pad_;
  }
  double own_duration_ms(const Pack& pack) const override;
  Manner manner() const override { return Manner::acts; }
  Task<Json> perform(Scene& scene, Progress& progress) const override;

 private:
  void read_axis(Form& form);
  Task<> press_until_heeded(Scene& scene, const Progress& progress) const;

  Inputs press_;  // together
  Inputs then_;   // one after the other
  Release release_;
  bool is_of_pad_;
  double ms_;
  double settle_ms_;
  std::int64_t retries_;
  double retry_after_ms_;
};

}  // namespace modproof
