#include "runner/sandbox/switching_on.hpp"

#include <boost/algorithm/string/erase.hpp>

#include "os/files/files.hpp"

namespace modproof {
namespace {

std::string name_for_game(const Addon::Item& item, const SwitchOn& how) {
  std::string name = item.name.generic_string();
  if (how.named_in) {
    const fs::path file = item.source / how.named_in->name;
    const Names found = how.named_in->holds.value().groups_in(os::read_file(file));
    if (found.empty())
      throw Error("{} does not give its name as plain text, by which the game is told to use it", file.string());
    name = found[0];
  }
  // It goes into the game's settings and onto its command line.
  if (!Pattern(R"(\A\w[\w .,:'+()&!-]*\z)").found_in(name))
    throw Error("the name \"{}\" of {} may have only letters, digits, spaces and _ . , : ' + - ( ) & !",
                shortened(name, 100), item.source.string());
  return name;
}

void for_each_thing(const Pack& pack, const std::vector<const Addon*>& addons, Placeholders placeholders,
                    const std::function<void(const SwitchOn&, const Placeholders&)>& visit) {
  for (const Addon* addon : addons) {
    for (const AddonFolder& kind : pack.addons.folders) {
      if (kind.switch_on.lines.empty() && kind.switch_on.arguments.empty()) continue;
      for (const Addon::Item& item : addon->items_for(kind, pack)) {
        placeholders["name"] = name_for_game(item, kind.switch_on);
        placeholders["path"] = (expand(kind.to, placeholders) / item.name).string();
        visit(kind.switch_on, placeholders);
      }
    }
  }
}

// After those that are there already, so that the game has the addons in their order.
std::string with_line(const std::string& content, const SwitchOn::Line& line, const std::string& text,
                      const std::string& previous) {
  const std::size_t after = previous.empty() ? std::string::npos : content.find(previous);
  if (after != std::string::npos) return std::string(content).insert(after + previous.size(), text);
  return (line.at ? line.at->with_group(content, text) : std::nullopt)
      .value_or(content + (content.empty() || content.ends_with('\n') ? "" : "\n") + text);
}

}  // namespace

void switch_addons(const Pack& pack, const std::vector<const Addon*>& addons, const Placeholders& placeholders,
                   const os::Territory& sandbox, bool on) {
  std::map<const SwitchOn::Line*, std::string> latest;
  for_each_thing(pack, addons, placeholders, [&](const SwitchOn& how, const Placeholders& own) {
    for (const SwitchOn::Line& line : how.lines) {
      const fs::path file = expand(line.file, own);
      const std::string content = os::stamp_of(file).is_file() ? os::read_file(file) : "";
      const std::string text = expand(line.text, own);
      if (!on) sandbox.write(file, boost::erase_first_copy(content, text));
      if (on && content.find(text) == std::string::npos)
        sandbox.write(file, with_line(content, line, text, latest[&line]));
      latest[&line] = text;
    }
  });
}

Names arguments_for_addons(const Pack& pack, const std::vector<const Addon*>& addons,
                           const Placeholders& placeholders) {
  Names arguments;
  for_each_thing(pack, addons, placeholders, [&](const SwitchOn& how, const Placeholders& own) {
    for (const std::string& word : how.arguments) arguments.push_back(expand(word, own));
  });
  return arguments;
}

}  // namespace modproof
