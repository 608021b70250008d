#include "runner/suite/script_suites.hpp"

#include <algorithm>

#include "runner/installation/installation.hpp"
#include "runner/suite/first_tests.hpp"

namespace modproof {
namespace {

Json defaults_of(const Script& script, const Pack& pack) {
  Json defaults{{"env", usual_env(pack, script.addon)}};
  if (script.addon != nullptr && !script.addon->settings.is_null()) defaults["settings"] = script.addon->settings;
  if (script.addon == nullptr || script.framework == nullptr) return defaults;
  const Framework& framework = *script.framework;
  defaults["addons"] = Names{script.addon->id, framework.name};
  Json own = framework.settings;
  for (Json& value : own) {
    if (value.is_string()) value = expand(value.get<std::string>(), {{"mods", join(script.addon->members, ",")}});
  }
  Json settings{{framework.name, std::move(own)}};
  if (defaults.contains("settings")) settings.update(defaults["settings"], true);
  defaults["settings"] = std::move(settings);
  return defaults;
}

// A script's tests are read as a suite's are, so that both mean the same by a key.
Suite read_as_suite(Workspace& workspace, const Script& script, Json tests, Names& errors) {
  const std::string file = script.file.filename().string();
  Json suite{{"schema", 1},
             {"suite", file.substr(0, file.rfind(".test."))},
             {"defaults", defaults_of(script, workspace.pack)},
             {"tests", std::move(tests)}};
  const Document document(file, to_text(suite));
  Suite read = Suite::read(document, script.file, workspace.pack, workspace.catalog, script.addon);
  read.is_of_framework = script.framework != nullptr;
  for (const Problem& problem : document.problems()) {
    const std::size_t label_end = problem.path.rfind(").");  // of "tests[0] (id).env"
    errors.push_back(fmt::format("{}: {}", problem.path.substr(label_end == std::string::npos ? 0 : label_end + 2),
                                 problem.message));
  }
  return read;
}

Json test_of(const ScriptTest& declared) {
  Json test = declared.options.is_object() ? declared.options : Json::object();
  test["id"] = declared.name;
  test["steps"] = Json::array({{{"fn", declared.name}}});
  const Json quits = test.value("quits", Json(false));
  if (quits.is_object()) test["steps"].push_back(quits);
  if (quits != false) test["steps"].push_back({{"wait", {{"event", quit_event}}}});
  for (const char* own : {"quits", "restart"}) test.erase(own);
  // Lua has one kind of empty table.
  for (const char* key : {"env", "settings"}) {
    if (test.value(key, Json()) == Json::array()) test.erase(key);
  }
  return test;
}

Test unrunnable(const Test& model, const std::string& id, std::size_t line, const std::string& why,
                bool is_unavailable) {
  auto body = std::make_shared<TestBody>(TestBody{
      .id = id, .addons = model.body->addons, .line = line, .unlisted = why, .is_unavailable = is_unavailable});
  return {id, std::move(body), model.environment, Json::object()};
}

Suite suite_of(Workspace& workspace, const Script& script, const std::set<std::string>& named) {
  Suite suite = usual_suite(workspace, script);
  const Test model = std::exchange(suite.tests, {}).at(0);
  if (!script.problem.empty())
    suite.tests.push_back(
        unrunnable(model, script.file.filename().string(), 1, script.problem, script.is_unavailable));
  for (const ScriptTest& declared : script.tests) {
    if (named.contains(declared.name)) continue;
    Names errors;
    Suite one = read_as_suite(workspace, script, Json::array({test_of(declared)}), errors);
    if (!errors.empty()) {
      const std::string why = fmt::format("{}:{}: in its options, {}", script.file.filename().string(),
                                          declared.line, join(errors, "; "));
      one.tests = {unrunnable(model, declared.name, declared.line, why, false)};
    }
    for (Test& test : one.tests) {
      auto body = std::make_shared<TestBody>(*test.body);
      body->line = declared.line;
      test.body = std::move(body);
      suite.tests.push_back(std::move(test));
    }
  }
  return suite;
}

// The functions that suites name, by the addon that has them: the suite's own, or else one of the test's.
class NamedFunctions {
 public:
  explicit NamedFunctions(Workspace& workspace) : catalog_(workspace.catalog) {
    for (const Script& script : workspace.scripts) {
      if (script.framework != nullptr) continue;
      for (const ScriptTest& test : script.tests) scripts_.try_emplace({script.addon, test.name}, &script);
    }
  }

  // Returns whether the test names one of a script that is wanted.
  bool note(const Suite& suite, const Test& test) {
    bool is_wanted = false;
    for (const Needs::Break& own : test.body->needs.breaks) {
      auto found = scripts_.find({suite.addon, own.function});
      for (const std::string& id : test.body->addons) {
        if (found == scripts_.end()) found = scripts_.find({catalog_.find(id), own.function});
      }
      if (found == scripts_.end()) continue;
      names_[found->second].insert(own.function);
      is_wanted = is_wanted || found->second->is_wanted;
    }
    return is_wanted;
  }

  const std::set<std::string>& of(const Script& script) { return names_[&script]; }

 private:
  AddonCatalog& catalog_;
  std::map<std::pair<const Addon*, std::string>, const Script*> scripts_;
  std::map<const Script*, std::set<std::string>> names_;
};

}  // namespace

Suite usual_suite(Workspace& workspace, const Script& script) {
  Names errors;
  Suite suite =
      read_as_suite(workspace, script, Json::parse(R"([{"id": "t", "assert": [{"no_crash": true}]}])"), errors);
  if (!errors.empty())
    throw Error("{} has no environment to run in: {}; set \"{}\" in the addon's modproof.json",
                suite.place().string(), errors[0], errors[0].starts_with("defaults.settings") ? "settings" : "env");
  return suite;
}

void add_script_suites(Workspace& workspace) {
  NamedFunctions named(workspace);
  for (const Suite& suite : workspace.suites) {
    for (const Test& test : suite.tests) named.note(suite, test);
  }
  for (Suite& suite : std::exchange(workspace.other_suites, {})) {
    std::erase_if(suite.tests, [&](const Test& test) { return !named.note(suite, test); });
    if (!suite.tests.empty()) workspace.suites.push_back(std::move(suite));
  }
  for (const Script& script : workspace.scripts) {
    if (script.is_wanted) workspace.suites.push_back(suite_of(workspace, script, named.of(script)));
  }
  make_names_unique(workspace.suites);
}

}  // namespace modproof
