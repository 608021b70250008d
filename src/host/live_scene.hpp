#pragma once

#include "host/host.hpp"
#include "protocol/picture.hpp"
#include "steps/step.hpp"

namespace modproof::host {

// The game that the host is in, as steps and checks see it.
class LiveScene : public Scene {
 public:
  // The runner asks with `wants_answers` false.
  explicit LiveScene(Host& host, bool wants_answers = true) : host_(host), wants_answers_(wants_answers) {}

  const Gathered& gathered() const override { return host_.test.gathered; }
  Json read(const std::string& path) override;
  std::size_t count_events(const std::string& name) override;
  std::size_t count_lines(const Pattern& pattern) override { return host_.test.lines.count(log(), pattern); }
  std::vector<double> frame_costs_ms() override { return host_.test.frame_costs_ms; }
  Names faults() override { return host_.runtimes.all_faults(); }

  const Pack& pack() const override { return host_.pack; }
  TestRecord& record() override { return host_.test; }
  const LogFile& log() const override { return host_.timeline.log(); }
  double now_ms() override { return host_.test_ms(); }
  std::int64_t frame() override { return host_.timeline.frame(); }
  const std::vector<TestRecord::Event>& events(const std::string& wanted) override;
  Task<bool> fetch(const Names& paths) override;
  Task<Json> write(const ValuePath& path, const Json& value) override;
  Task<Json> command(const std::string& name, const std::vector<Json>& args) override;
  Task<Json> pack_step(const StepKind& kind, const Json& operand, const Json& keys) override;
  void require_rows(const std::string& user, const Names& rows) override;
  void require_graphics(const std::string& verb) override;
  std::string screen() override { return host_.timeline.screen(); }
  double ms_on_screen() override { return host_.timeline.ms_on_screen(); }
  Task<Picture> look();
  Task<std::string> capture(std::string name) override;
  void require_input(const Input& input) override { press_for(input); }
  void hold(const Input& input) override { host_.controls.hold(press_for(input)); }
  void release(const Input& input) override { host_.controls.release(press_for(input)); }
  void release_all() override { host_.controls.release_all(); }
  Task<> plug_in_pad() override;
  Point window_size() override { return host_.controls.window_size(); }
  Point pointer() override { return host_.controls.pointer(); }
  void move_mouse(Point by) override { host_.controls.move_mouse(by); }
  void turn_wheel(Point notches) override { host_.controls.turn_wheel(notches); }
  bool wants_answers() const override { return wants_answers_; }

 private:
  Controls::Press press_for(const Input& input) const;

  Host& host_;
  bool wants_answers_;
};

Task<> wait_frames(std::int64_t frames);

// These fail once the limit is reached, or a mod faults.
Task<Json> run_limited(Host& host, Task<Json> task, Limit limit, Progress progress);
Task<Json> run_step(Host& host, Step step, Limit limit, bool wants_answers);
Task<Json> run_step(Host& host, const Json& step);

}  // namespace modproof::host
