#pragma once

#include "runner/suite/workspace.hpp"
#include "steps/internal.hpp"

namespace modproof {

// Finds the test functions that steps name: in scripts as they were listed, and in libraries by their symbols.
class FunctionFinder {
 public:
  struct Found {
    internal::FunctionCall call;
    const ScriptTest* declared = nullptr;  // if it is a script's, and listed
    bool uses_graphics = false;
    const Script* script = nullptr;
  };

  explicit FunctionFinder(const Workspace& workspace);

  // In the first of `addons` that has it. Throws Unavailable if none has any, and Error for a wrong name.
  Found find(const std::string& name, const Suite& suite, const std::vector<const Addon*>& addons);

 private:
  struct Holdings {
    std::multimap<std::string, Found> functions;
    bool has_unlisted = false;  // scripts, in which only the game can look
    bool is_complete = false;
  };

  const Holdings& holdings_of(const Addon* addon);

  const Pack& pack_;
  std::map<const Addon*, Holdings> holdings_;
};

}  // namespace modproof
