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

Names required_in_list(const std::string& text) {
  Names names;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t end = line.find_last_of("abcdefghijklmnopqrstuvwxyz0123456789_") + 1;
    if (end > 0 && line.find('?', end) == std::string::npos) names.push_back(boost::trim_copy(line.substr(0, end)));
  }
  return names;
}

Names declared_settings(const std::string& text) {
  static const Pattern declaration(R"(^([\w.:-]+)[ \t]*\([^)\n]*\)[ \t]*[\w.-])");
  return declaration.groups_in(text);
}

}  // namespace modproof
