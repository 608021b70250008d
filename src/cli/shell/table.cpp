#include "cli/shell/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/names.hpp"

namespace modproof::cli {
namespace {

constexpr std::size_t widest_line = 110;
constexpr std::size_t widest_column = 40;

std::string align(const std::vector<Names>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Names& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::clamp(row[i].size(), widths[i], widest_column);
  }
  Names lines;
  for (const Names& row : rows) {
    std::string& line = lines.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("{:<{}}  ", row[i], widths[i]);
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return join(lines, "\n");
}

std::string table_of(const Json& objects) {
  Json columns = Json::object();
  for (const Json& object : objects) columns.update(object);
  std::vector<Names> rows(1);
  for (const auto& column : columns.items()) rows.front().push_back(column.key());
  for (const Json& object : objects) {
    Names row;
    for (const std::string& key : rows.front())
      row.push_back(object.value(key, Json()).is_null() ? "" : display(object[key]));
    rows.push_back(std::move(row));
  }
  return align(rows);
}

bool is_list_of_objects(const Json& value) {
  return value.is_array() && !value.empty() && std::all_of(value.begin(), value.end(), [](const Json& item) {
           return item.is_object() && !item.empty();
         });
}

}  // namespace

std::string lay_out(const Json& result) {
  if (is_list_of_objects(result)) return table_of(result);
  std::string line = to_text(result);
  if (!result.is_structured() || line.size() <= widest_line) return line;
  std::vector<Names> rows;
  for (const auto& item : result.items()) {
    const Json& value = item.value();
    if (result.is_array()) {
      rows.push_back({display(value)});
    } else if (value.is_array() && to_text(value).size() > widest_line - widest_column) {
      for (const Json& part : value) rows.push_back({&part == &value.front() ? item.key() : "", display(part)});
    } else {
      rows.push_back({item.key(), display(value)});
    }
  }
  return align(rows);
}

}  // namespace modproof::cli
