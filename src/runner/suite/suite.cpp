#include "runner/suite/suite.hpp"

#include <set>

#include "os/system.hpp"
#include "runner/suite/settings.hpp"

namespace modproof {
namespace {

constexpr std::size_t max_combinations = 10'000;
constexpr std::string_view env_prefix = "env.";
constexpr std::string_view settings_prefix = "settings.";

// One value for each key of a matrix.
using Combination = std::vector<std::pair<std::string, Node>>;

std::vector<Combination> read_matrix(const Node& matrix) {
  std::vector<Combination> combinations(1);
  for (const Node& axis : matrix.members()) {
    if (!axis.key().starts_with(env_prefix) && !axis.key().starts_with(settings_prefix)) {
      axis.key_error(fmt::format(
          R"(a matrix varies "env.<key>" or "settings.<addon>.<option>": did you mean "env.{}"?)", axis.key()));
      continue;
    }
    const std::vector<Node> values = axis.items();
    if (axis.json() == Json::array()) axis.error("the list is empty, so the test would never run");
    if (values.empty()) continue;
    if (combinations.size() * values.size() > max_combinations) {
      matrix.error(fmt::format("more than the limit of {} combinations", max_combinations));
      return std::vector<Combination>(1);
    }
    std::vector<Combination> wider;
    for (const Combination& combination : combinations) {
      for (const Node& value : values) wider.emplace_back(combination).emplace_back(axis.key(), value);
    }
    combinations = std::move(wider);
  }
  return combinations;
}

std::string suffix_of(const Combination& combination) {
  Names parts;
  for (const auto& [key, value] : combination)
    parts.push_back(key.substr(key.rfind('.') + 1) + "=" + display(value.json()));
  return parts.empty() ? "" : fmt::format("[{}]", join(parts, ","));
}

class SuiteReader {
 public:
  SuiteReader(const fs::path& file, const Pack& pack, AddonCatalog& catalog, const Addon* addon)
      : pack_(pack), catalog_(catalog) {
    suite_.file = file;
    suite_.addon = addon;
    if (addon != nullptr) defaults_.addons = {addon->id};
  }

  Suite read(const Node& root) && {
    if (root.json().is_object() && !root.json().contains("tests") && !root.json().contains("suite") &&
        !root.json().contains("schema")) {
      root.error(R"(this is no test suite: a suite has the keys "schema", "suite" and "tests")");
      return std::move(suite_);
    }
    Fields fields(root);
    fields.require_schema();
    suite_.name = fields.required_text("suite");
    if (const auto defaults = fields.find("defaults")) read_defaults(*defaults);
    if (const auto tests = fields.require("tests")) {
      for (const Node& node : tests->items()) {
        os::heed_interrupt();
        if (suite_.tests.size() > max_tests) break;
        const bool has_id = node.json().contains("id") && node.json()["id"].is_string();
        read_test(has_id ? node.labelled(node.json()["id"].get<std::string>()) : node);
      }
    }
    return std::move(suite_);
  }

 private:
  void read_steps(Fields& fields, const std::string& key, std::vector<Step>& steps) const {
    for (const Node& node : fields.items(key)) {
      if (auto step = read_step(node, pack_)) steps.push_back(std::move(*step));
    }
  }

  static void read_allowed_lines(Fields& fields, TestBody& body) {
    for (const Node& node : fields.items("allow_log")) {
      body.allowed_lines.push_back(Pattern::read(node));
      if (const auto flaw = body.allowed_lines.back().flaw()) node.error(*flaw);
    }
  }

  void read_defaults(const Node& node) {
    Fields fields(node);
    defaults_.timeout_s = fields.number("timeout_s", timeout_range).value_or(defaults_.timeout_s);
    if (const auto addons = fields.find("addons"))
      defaults_.addons = read_addon_list(*addons, suite_.file.parent_path(), catalog_);
    if (const auto settings = fields.find("settings")) {
      SettingsReader(catalog_, defaults_.addons, true).read_all(*settings, default_settings_);
    }
    default_env_ = fields.find("env");
    if (default_env_) Environment::check_partial(*default_env_, pack_);
    read_steps(fields, "setup", defaults_.steps);
    defaults_.setup_steps = defaults_.steps.size();
    read_allowed_lines(fields, defaults_);
  }

  std::shared_ptr<const TestBody> read_body(const Node& node, Fields& fields) const {
    auto body = std::make_shared<TestBody>(defaults_);
    body->id = fields.required_text("id");
    body->tags = fields.texts("tags");
    body->offset = node.offset();
    body->timeout_s = fields.number("timeout_s", timeout_range).value_or(body->timeout_s);
    body->fresh = fields.boolean("fresh");
    body->is_lenient = fields.boolean("lenient");
    if (const auto graphics = fields.find("graphics")) body->graphics = graphics->boolean();
    if (const auto addons = fields.find("addons"))
      body->addons = read_addon_list(*addons, suite_.file.parent_path(), catalog_);
    body->skip = fields.text("skip");
    body->expect_fail = fields.text("expect_fail");
    read_allowed_lines(fields, *body);
    read_steps(fields, "steps", body->steps);
    if (const std::string function = fields.text("fn"); !function.empty())
      body->steps.push_back(Step::of({{"fn", function}}, pack_));
    if (const auto checks = fields.find("assert")) body->checks = read_checks(*checks);
    for (const Step& step : body->steps) {
      body->needs.ability(step.verb);
      if (step.action) step.action->tell(body->needs, pack_);
    }
    tell_needs(body->checks, body->needs);

    const auto has = [&](const char* key) {
      return node.json().contains(key) && node.json()[key] != Json::array();
    };
    if (node.json().is_object() && !has("steps") && !has("assert") && !has("fn") && !fields.has_unknown()) {
      node.error("this test does nothing: add steps, assert or fn");
    }
    return body;
  }

  // An `env` without a kind changes keys of the suite's default one.
  std::optional<Environment> read_environment(const std::optional<Node>& own,
                                              const Combination& combination) const {
    const bool extends_default = default_env_ && (!own || !own->json().contains("kind"));
    Combination overrides;
    if (extends_default && own) {
      for (const Node& member : own->members()) overrides.emplace_back(member.key(), member);
    }
    for (const auto& [key, value] : combination) {
      if (key.starts_with(env_prefix)) overrides.emplace_back(key.substr(env_prefix.size()), value);
    }
    const std::optional<Node>& base = extends_default ? default_env_ : own;
    return base ? Environment::read(*base, pack_, overrides) : std::nullopt;
  }

  void read_test(const Node& node) {
    Fields fields(node);
    const auto env = default_env_ ? fields.find("env") : fields.require("env");
    const auto own_settings = fields.find("settings");
    const auto matrix = fields.find("matrix");
    const std::shared_ptr<const TestBody> body = read_body(node, fields);

    const SettingsReader settings_reader(catalog_, body->addons, false);
    Json settings = default_settings_;
    if (own_settings) settings_reader.read_all(*own_settings, settings);

    for (const Combination& combination : matrix ? read_matrix(*matrix) : std::vector<Combination>(1)) {
      Test test{body->id + suffix_of(combination), body, {}, settings};
      for (const auto& [key, value] : combination) {
        if (key.starts_with(settings_prefix)) {
          settings_reader.read_one(key.substr(settings_prefix.size()), value, test.settings);
        }
      }
      if (!body->id.empty() && !ids_.insert(test.id).second) {
        node.error(fmt::format("another test has the id \"{}\": rename one", test.id));
      }
      if (auto environment = read_environment(env, combination)) {
        test.environment = std::move(*environment);
        suite_.tests.push_back(std::move(test));
      }
    }
  }

  const Pack& pack_;
  AddonCatalog& catalog_;
  Suite suite_;
  TestBody defaults_;
  Json default_settings_ = Json::object();
  std::optional<Node> default_env_;
  std::set<std::string> ids_;
};

}  // namespace

Suite Suite::read(const Document& document, const fs::path& file, const Pack& pack, AddonCatalog& catalog,
                  const Addon* addon) {
  return document.has_root() ? SuiteReader(file, pack, catalog, addon).read(document.root()) : Suite{.file = file};
}

}  // namespace modproof
