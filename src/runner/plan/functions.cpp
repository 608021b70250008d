#include "runner/plan/functions.hpp"

#include "os/code/image.hpp"

namespace modproof {

FunctionFinder::FunctionFinder(const Workspace& workspace) : pack_(workspace.pack) {
  for (const Script& script : workspace.scripts) {
    Holdings& holdings = holdings_[script.addon];
    holdings.has_unlisted = holdings.has_unlisted || !script.problem.empty();
    for (const ScriptTest& test : script.tests) {
      const bool uses_graphics = test.options.contains("graphics") && test.options["graphics"] == true;
      holdings.functions.emplace(test.name, Found{{test.name, script.addon != nullptr ? script.addon->id : "",
                                                   script.source(pack_).string(), script.tests.size()},
                                                  &test,
                                                  uses_graphics,
                                                  &script});
    }
  }
}

const FunctionFinder::Holdings& FunctionFinder::holdings_of(const Addon* addon) {
  const auto [entry, is_unlisted] = holdings_.try_emplace(addon);
  Holdings& holdings = entry->second;
  if (std::exchange(holdings.is_complete, true) || addon == nullptr) return holdings;
  if (is_unlisted) holdings.has_unlisted = pack_.language && !addon->test_scripts().empty();
  const std::string_view prefix = internal::test_symbol_prefix;
  for (const fs::path& file : addon->test_libraries(pack_)) {
    const os::Image image(file);
    const bool uses_graphics = find_named(image.exports(), "modproof_uses_graphics") != nullptr;
    for (const os::Image::Symbol& symbol : image.exports()) {
      if (!symbol.name.starts_with(prefix)) continue;
      const std::string name(symbol.name.substr(prefix.size()));
      holdings.functions.emplace(name, Found{{name, addon->id}, nullptr, uses_graphics});
    }
  }
  return holdings;
}

FunctionFinder::Found FunctionFinder::find(const std::string& name, const Suite& suite,
                                           const std::vector<const Addon*>& addons) {
  for (const Addon* addon : addons) {
    const Holdings& holdings = holdings_of(addon);
    std::vector<const Found*> all;
    for (auto [entry, end] = holdings.functions.equal_range(name); entry != end; ++entry) {
      const Script* script = entry->second.script;
      if (script != nullptr && script->file == suite.file) return entry->second;
      if (script == nullptr || script->framework == nullptr) all.push_back(&entry->second);
    }
    if (all.size() > 1)
      throw Error("fn {}: both {} and {} have a test of that name: rename one", name, all[0]->call.file,
                  all[1]->call.file);
    if (!all.empty()) return *all[0];
  }
  Names known;
  for (const Addon* addon : addons) {
    if (holdings_of(addon).has_unlisted) return {{name}};
    for (const auto& entry : holdings_of(addon).functions) known.push_back(entry.first);
  }
  if (!known.empty()) throw Error(unknown_name("fn", name, known));
  if (pack_.language)
    throw Unavailable("unavailable: fn: needs a test \"{}\" in a file tests/*{} of the addon", name,
                      pack_.language->ending);
  throw Unavailable("unavailable: fn: needs a test library with {} in the addon's tests/native/ (build it)", name);
}

}  // namespace modproof
