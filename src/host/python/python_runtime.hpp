// The game's CPython. The runtime's logic is the package in scripts/; requests pass between the two as JSON.
#pragma once

#include "host/script/script_runtime.hpp"

namespace modproof::host {

class PythonRuntime : public ScriptRuntime {
 public:
  // A process has one at most.
  PythonRuntime(Host& host, const ScriptLanguage& language);

  static bool is_in_process();

  bool is_attached() const override { return dispatcher_ != nullptr; }
  void look_for_game() override;
  void write_coverage() override;
  Names stack_of_hang(const std::function<Names()>& below) override;

 private:
  static int hear_of_event(const char* event, void* arguments, void* data);
  static void* serve_python(void* self, void* message);
  void attach();
  std::optional<Json> exchange(const std::string& request, const std::vector<Json>& args) override;

  void* dispatcher_ = nullptr;
  bool has_tried_ = false;
};

}  // namespace modproof::host
