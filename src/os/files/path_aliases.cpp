#include "os/files/path_aliases.hpp"

#include <algorithm>
#include <cctype>

#include "os/files/files.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

bool is_in_name(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || byte == '_' || byte == '-' || byte >= 0x80;
}

// A folder with a single name, such as /home, may as well be a chat command.
bool ends_path(std::string_view rest, std::string_view folder) {
  if (rest.starts_with('/') || rest.starts_with('\\')) return true;
  if (rest.starts_with('.')) rest.remove_prefix(1);
  return folder.find_last_of("/\\") > 0 && (rest.empty() || !is_in_name(rest[0]));
}

// `length_at` tells how much to replace of a text that starts with `sign`; 0 for nothing.
template <class Measure>
void replace_each(std::string& text, std::string_view sign, const std::string& alias, const Measure& length_at) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(sign, at)) != std::string::npos;) {
    const std::size_t length = length_at(at);
    if (length > 0) {
      result.append(text, done, at - done).append(alias);
      done = at + length;
    }
    at += std::max<std::size_t>(length, 1);
  }
  if (done > 0) text = result.append(text, done);
}

// Lua cuts the start off a long path, and puts three dots there.
std::size_t length_of_rest(std::string_view text, std::string_view folder) {
  constexpr std::size_t shortest_rest = 11;
  for (std::size_t cut = 1; !text.empty() && (cut = folder.find(text[0], cut)) != std::string_view::npos; ++cut) {
    const std::string_view rest = folder.substr(cut);
    if (!text.starts_with(rest) || !ends_path(text.substr(rest.size()), folder)) continue;
    if (rest.size() > shortest_rest || (rest.size() > 2 && text.find_first_of("/\\", rest.size()) == rest.size()))
      return rest.size();
  }
  return 0;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> steady_names(const std::vector<fs::path>& folders) {
  std::vector<std::pair<std::string, std::string>> names;
  for (std::size_t place = 0; place < folders.size(); ++place) {
    if (folders[place].has_relative_path()) names.emplace_back(folders[place].string(), steady_name(place));
  }
  std::ranges::stable_sort(names, std::greater(), [](const auto& pair) { return pair.first.size(); });
  return names;
}

const PathAliases& PathAliases::of_user() {
  static const PathAliases aliases = [] {
    PathAliases all;
    all.add(fs::current_path(), ".");
    all.add(normal_path(user_home_folder()), "~");
    all.add((user_home_folder() / "").parent_path(), "~");
    std::ranges::stable_sort(all.pairs, std::greater(), [](const auto& pair) { return pair.first.size(); });
    return all;
  }();
  return aliases;
}

void PathAliases::add(const fs::path& folder, const std::string& alias) {
  if (!folder.has_relative_path() || !folder.is_absolute()) return;
  for (const std::string& spelling : {windows_path(folder), folder.string(), folder.generic_string()}) {
    if (std::ranges::count(pairs, std::pair(spelling, alias)) == 0) pairs.emplace_back(spelling, alias);
  }
}

std::string PathAliases::in(std::string text) const {
  constexpr std::string_view dots = "...";
  for (const auto& pair : pairs) {
    const std::string& folder = pair.first;
    replace_each(text, folder, pair.second, [&](std::size_t at) {
      // It may follow a flag or a colour's code. Only a short one is likely to be the end of another path.
      const bool starts = at == 0 || !is_in_name(text[at - 1]) || folder.find_last_of("/\\") > 0;
      return starts && ends_path(std::string_view(text).substr(at + folder.size()), folder) ? folder.size() : 0;
    });
    replace_each(text, dots, pair.second, [&](std::size_t at) {
      const std::size_t length = length_of_rest(std::string_view(text).substr(at + dots.size()), folder);
      return length > 0 ? dots.size() + length : 0;
    });
  }
  return text;
}

}  // namespace modproof::os
