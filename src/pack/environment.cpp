#include "pack/environment.hpp"

#include <algorithm>

namespace modproof {

namespace {

std::optional<Environment> read_fields(Fields& fields, const Pack& pack) {
  const auto named = fields.require("kind");
  const EnvironmentKind* written =
      named ? find_named(pack.vocabulary.environments, named->one_of(names_of(pack.vocabulary.environments)))
            : nullptr;
  if (written == nullptr) {
    fields.ignore_unknown();
    return std::nullopt;
  }
  Environment environment;
  environment.kind =
      written->same_as.empty() ? written : find_named(pack.vocabulary.environments, written->same_as);
  Json given = written->fixed;
  read_parameters(environment.kind->keys, fields, given);
  environment.settings["kind"] = environment.kind->name;
  for (const Parameter& key : environment.kind->keys) {
    if (given.contains(key.name)) environment.settings[key.name] = given[key.name];
  }
  return environment;
}

}  // namespace

std::optional<Environment> Environment::read(const Node& node, const Pack& pack,
                                             const std::vector<std::pair<std::string, Node>>& overrides) {
  Fields fields(node);
  for (const auto& [key, value] : overrides) fields.replace(key, value);
  return read_fields(fields, pack);
}

void Environment::check_partial(const Node& node, const Pack& pack) {
  Fields fields(node);
  read_fields(fields, pack);
  fields.forgive_missing();
}

std::string Environment::label() const {
  Names words{kind->name};
  for (const Parameter& key : kind->keys) {
    if (!settings.contains(key.name)) continue;
    const Json& value = settings[key.name];
    const bool is_list = key.type == Parameter::Type::list && key.refused.empty();
    const std::string text = is_list ? join(value.get<Names>(), " > ") : display(value);
    if (const std::size_t hole = key.label.find("{}"); hole != std::string::npos) {
      words.push_back(std::string(key.label).replace(hole, 2, text));
      if (value == 1 && key.label.ends_with('s')) words.back().pop_back();
    } else if (value != key.fallback) {
      words.push_back(fmt::format("{}={}", key.name, text));
    }
  }
  return join(words, " ");
}

std::string Environment::fixture() const {
  const auto key = std::ranges::find(kind->keys, Parameter::Type::fixture, &Parameter::type);
  return key == kind->keys.end() ? "" : settings.value(key->name, "");
}

std::optional<std::string> Environment::refusal() const {
  for (const Parameter& key : kind->keys) {
    if (!key.refused.empty() && settings.contains(key.name)) {
      return fmt::format("refused: env.{}: {}: remove the key", key.name, key.refused);
    }
  }
  return std::nullopt;
}

bool Environment::needs_graphics() const {
  return std::ranges::any_of(kind->keys, [&](const Parameter& key) {
    return key.needs_graphics && settings.contains(key.name) && settings[key.name] != false;
  });
}

bool Environment::wants_pad() const { return settings.contains("pad") && settings["pad"] == true; }

std::pair<int, int> Environment::window() const {
  const Parameter* key = kind != nullptr ? find_named(kind->keys, "window") : nullptr;
  return key != nullptr && key->type == Parameter::Type::size ? settings.value("window", std::pair(0, 0))
                                                              : std::pair(0, 0);
}

Names Environment::needs(const Pack& pack) const {
  Names rows = pack.needs;
  rows.insert(rows.end(), kind->needs.begin(), kind->needs.end());
  for (const Parameter& key : kind->keys) {
    if (!settings.contains(key.name)) continue;
    const Names more = pack.needs_of(key, settings[key.name]);
    rows.insert(rows.end(), more.begin(), more.end());
  }
  return rows;
}

}  // namespace modproof
