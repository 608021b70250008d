// Messages for names that are not known.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace modproof {

using Names = std::vector<std::string>;

// The one of `known` that `name` is most likely a slip for.
std::optional<std::string> near_miss(std::string_view name, const Names& known);

// Why a text from somebody's file cannot be the name of a folder, if it cannot.
std::optional<std::string> fault_of_name(std::string_view name);

// At the end, unless it is there already.
void add_once(Names& names, const std::string& name);

// "a, b, c"
std::string join(const Names& names, std::string_view separator = ", ");

// `unknown track "hacinda": did you mean "hacienda"? (one of: abyss, hacienda)`
std::string unknown_name(std::string_view what, std::string_view name, const Names& known);

// The text, or if it has more bytes than that, its start and how long it is.
std::string shortened(std::string_view text, std::size_t most_bytes);

// With %XX for each of the `special` characters, which are ASCII.
std::string percent_escaped(std::string_view text, std::string_view special);

// "1 test", "2 tests"
std::string count_of(std::size_t count, std::string_view noun);

// The names of things that have a `name`.
template <class Items>
Names names_of(const Items& items) {
  Names names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

template <class Items>
auto* find_named(Items& items, std::string_view name) {
  for (auto& item : items) {
    if (item.name == name) return &item;
  }
  return static_cast<decltype(&*items.begin())>(nullptr);
}

}  // namespace modproof
