#include "runner/addon/setting_types.hpp"

#include <algorithm>
#include <locale>
#include <sstream>

#include "protocol/pattern.hpp"
#include "runner/addon/settings_file.hpp"

namespace modproof {
namespace {

// `declaration` is the type and what follows it: the default, and then the bounds or the choices.
SettingType read_type(const std::string& declaration) {
  static const Pattern word(R"((\S+))");
  const Names words = word.groups_in(declaration);
  SettingType type{words.at(0)};
  const auto read_bound = [&](std::size_t position, double& bound) {
    std::istringstream text(position < words.size() ? words[position] : "");
    text.imbue(std::locale::classic());
    if (double number = 0; text >> number && text.eof()) bound = number;
  };
  if (type.name == "int" || type.name == "float") {
    read_bound(2, type.range.min);
    read_bound(3, type.range.max);
  } else if ((type.name == "enum" || type.name == "flags") && words.size() > 1) {
    // The default may be left out, and some authors put spaces after their commas.
    const bool has_default = words.size() > 2 && !words[1].ends_with(',');
    const std::string list = join({words.begin() + (has_default ? 2 : 1), words.end()}, "");
    type.choices = names_in_setting(list);
    if (type.name == "enum" && (!has_default || list.starts_with(','))) type.choices.emplace_back();
  }
  return type;
}

void check_flags(const Node& value, const Names& known) {
  if (!value.json().is_string()) return value.expected("flags between commas, in quotes");
  for (const std::string& flag : names_in_setting(value.json().get<std::string>())) {
    const bool is_off = flag.starts_with("no") && std::ranges::count(known, flag.substr(2)) > 0;
    if (!is_off && std::ranges::count(known, flag) == 0) value.error(unknown_name("flag", flag, known));
  }
}

// In `shape`, N is a number and a space is any white space.
bool has_shape(const Json& value, std::string_view shape) {
  std::string source = R"(\A\s*)";
  for (const char sign : shape)
    source += sign == 'N'   ? R"(\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*)"
              : sign == ' ' ? R"(\s*)"
                            : std::string(1, sign);
  return value.is_string() && Pattern(source + R"(\s*\z)").found_in(value.get<std::string>());
}

}  // namespace

void SettingType::check(const Node& value) const {
  const Json& given = value.json();
  if (name == "bool") {
    value.boolean();
  } else if (name == "int") {
    value.integer(range);
  } else if (name == "float") {
    value.number(range);
  } else if (name == "enum") {
    if (std::ranges::count(choices, display(given)) == 0)
      value.error(unknown_name("value", display(given), choices));
  } else if (name == "flags") {
    check_flags(value, choices);
  } else if (name == "v3f") {
    if (!is_vector(given) && !has_shape(given, R"(\(N,N,N\))")) value.expected(R"x(a vector such as "(1, 2, 3)")x");
  } else if (name.starts_with("noise_params_")) {
    if (!has_shape(given, R"(N,N, \(N,N,N\) ,N,N,N(,N)?(, \w+)*)"))
      value.expected(R"x("offset, scale, (x, y, z), seed, octaves, persistence, lacunarity", with numbers)x");
  } else if (name == "string" || name == "path" || name == "filepath" || name == "key") {
    if (!given.is_string()) value.expected("text in quotes");
  }
}

SettingTypes read_setting_types(const std::string& text) {
  static const Pattern name(R"(\A(?:\x{FEFF})?([\w.:-]+)[ \t]*\()");
  static const Pattern declaration(R"(\A[^(]*\([^)]*\)[ \t]*(?:\[[^\]]*\][ \t]*)?([\w.-].*))");
  SettingTypes types;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const Names names = name.groups_in(line);
    const Names found = names.empty() ? Names() : declaration.groups_in(line);
    if (!found.empty()) types.try_emplace(names[0], read_type(found[0]));
  }
  return types;
}

}  // namespace modproof
