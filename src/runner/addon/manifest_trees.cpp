#include "runner/addon/manifest_trees.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "os/error.hpp"
#include "os/files/files.hpp"

namespace modproof {
namespace {

void gather(const Json& tree, std::string_view path, Names& texts) {
  const std::string_view key = path.substr(0, path.find('.'));
  if (tree.is_string() && path.empty()) texts.push_back(tree.get<std::string>());
  if (!tree.is_structured()) return;
  for (const auto& [name, member] : tree.items()) {
    if (tree.is_array()) gather(member, path, texts);
    if (tree.is_object() && !key.empty() &&
        (key == "*" || fmt::format("|{}|", key).find("|" + name + "|") != std::string::npos))
      gather(member, path.substr(std::min(key.size() + 1, path.size())), texts);
  }
}

}  // namespace

Json read_json_tree(const fs::path& file) {
  constexpr int deepest = 100;
  try {
    return Json::parse(os::read_file(file),
                       [&](int depth, auto /*event*/, auto& /*value*/) { return depth < deepest; });
  } catch (const Json::exception& mistake) {
    throw Error("{} is not JSON, so the game would leave the addon out: {}", file.string(), mistake.what());
  }
}

Json read_toml_tree(const fs::path& file) {
  try {
    std::stringstream text;
    text << toml::json_formatter(toml::parse(os::read_file(file)));
    return Json::parse(text.str());
  } catch (const toml::parse_error& mistake) {
    throw Error("{}:{}:{}: {}", file.string(), mistake.source().begin.line, mistake.source().begin.column,
                mistake.description());
  }
}

Names texts_at(const Json& tree, const std::string& path) {
  Names texts;
  gather(tree, path, texts);
  return texts;
}

}  // namespace modproof
