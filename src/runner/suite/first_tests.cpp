#include "runner/suite/first_tests.hpp"

#include <set>

#include "os/files/files.hpp"

namespace modproof {

Json usual_env(const Pack& pack, const Addon* addon) {
  const Json& first = pack.addons.first_test;
  Json env = first.contains("env") ? first["env"] : Json{{"kind", "boot"}};
  if (addon == nullptr || addon->env.is_null()) return env;
  if (addon->env.contains("kind")) return addon->env;
  env.update(addon->env);
  return env;
}

std::vector<Json> tests_of_things(const Addon& addon, const Pack& pack) {
  std::vector<Json> tests;
  std::set<std::string> written;
  for (const AddonFolder& kind : pack.addons.folders) {
    for (const Addon::Item& item : addon.items_for(kind, pack)) {
      Json test = kind.first_test;
      std::string name = item.name.generic_string();
      for (const FirstTest& other : kind.first_tests) {
        const Names found = other.path.groups_in(name);
        const fs::path file = other.file.empty() ? item.source : item.source / other.file;
        if (found.empty() || (other.holds && !(fs::exists(file) && other.holds->found_in(os::read_file(file)))))
          continue;
        test = other.test;
        name = found[0];
        break;
      }
      if (test.is_null()) continue;
      Json leaves = test.flatten();
      std::replace(leaves.begin(), leaves.end(), Json("{name}"), Json(name));
      test = leaves.unflatten();
      if (!written.insert(to_text(test)).second) continue;
      if (std::ranges::count(tests, test["id"], [](const Json& earlier) { return earlier["id"]; }) > 0)
        test["id"] = fmt::format("{}_{}", display(test["id"]), name);
      tests.push_back(std::move(test));
    }
  }
  return tests;
}

}  // namespace modproof
