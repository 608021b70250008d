#include "runner/addon/settings_file.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "protocol/pattern.hpp"

namespace modproof {

std::map<std::string, std::string> read_settings(const std::string& text) {
  const std::string quotes = R"(""")";
  std::map<std::string, std::string> settings;
  std::istringstream lines(text);
  int depth = 0;
  for (std::string line; std::getline(lines, line);) {
    boost::trim(line);
    if (line == "}" && depth > 0) --depth;
    const std::size_t sign = line.find('=');
    if (line.starts_with('#') || sign == std::string::npos) continue;
    const std::string name = boost::trim_copy(line.substr(0, sign));
    std::string value = boost::trim_copy(line.substr(sign + 1));
    if (value == "{") {
      ++depth;
      continue;
    }
    if (value == quotes) {
      Names parts;
      while (std::getline(lines, line) && line != quotes) parts.push_back(line);
      value = join(parts, "\n");
    }
    if (depth == 0) settings[name] = value;
  }
  return settings;
}

Names names_in_setting(const std::string& value) {
  Names names(1);
  for (const char character : value) {
    if (character == ',') names.emplace_back();
    if (character != ',' && std::isspace(static_cast<unsigned char>(character)) == 0) names.back() += character;
  }
  std::erase(names, "");
  return names;
}

bool is_vector(const Json& value) {
  const auto has = [&](const char* axis) { return value.contains(axis) && value[axis].is_number(); };
  return value.size() == 3 && has("x") && has("y") && has("z");
}

std::string write_setting(const std::string& name, const Json& value) {
  static const Pattern plain_name(R"(\A[\w.:-]+\z)");
  static const Pattern needs_quotes(R"(\A\s|\s\z|\n|\A\{\z)");
  if (!plain_name.found_in(name))
    throw Error("the game can have no setting \"{}\": use only letters, digits and _ . : - in its name", name);
  if (is_vector(value))
    return fmt::format("{} = ({},{},{})\n", name, display(value["x"]), display(value["y"]), display(value["z"]));
  if (value.is_structured()) throw Error("the setting {} must be a text, a number, a boolean or a vector", name);
  const std::string text = display(value);
  if (text.find(R"(""")") != std::string::npos || text.find('\0') != std::string::npos)
    throw Error("the setting {} can hold neither three quotes in a row nor the character 0", name);
  if (needs_quotes.found_in(text)) return fmt::format("{} = \"\"\"\n{}\n\"\"\"\n", name, text);
  return fmt::format("{} = {}\n", name, text);
}

Names names_in_list(const std::string& text, bool are_optional) {
  Names names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t end = line.find_last_of("abcdefghijklmnopqrstuvwxyz0123456789_") + 1;
    if (end > 0 && (line.find('?', end) != std::string::npos) == are_optional)
      names.push_back(boost::trim_copy(line.substr(0, end)));
  }
  return names;
}

}  // namespace modproof
