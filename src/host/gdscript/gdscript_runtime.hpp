// A game in GDScript. All the logic is in the pack's adapter, which becomes the game's first autoload. As that can
// call the host, and not the other way round, each request is the reply to its last letter.
#pragma once

#include "host/script/script_runtime.hpp"

namespace modproof::host {

class GdScriptRuntime : public ScriptRuntime {
 public:
  // Call before the engine starts. Throws if that cannot run the game, or modproof cannot.
  GdScriptRuntime(Host& host, const ScriptLanguage& language);

  bool is_attached() const override { return is_attached_; }

 private:
  // Serves letters until one is the answer to a request.
  Answer serve_from(std::string_view letter);
  std::optional<Json> exchange(const std::string& request, const std::vector<Json>& args) override;

  bool is_attached_ = false;
  bool draws_ = false;
};

}  // namespace modproof::host
