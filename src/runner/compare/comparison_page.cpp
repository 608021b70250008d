#include "os/files/files.hpp"
#include "runner/compare/compare.hpp"
#include "runner/report/page.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

std::string cell_of(const Json& value) {
  if (value.is_null()) return "nothing";
  const bool has_lines = value.is_array() && std::ranges::all_of(value, &Json::is_string);
  return has_lines ? join(value.get<Names>(), "\n") : display(value);
}

}  // namespace

fs::path write_page(const Comparison& comparison, const fs::path& folder) {
  std::string html = page_head(comparison.summary());
  html += fmt::format(R"(<header><h1 class="{}">{}</h1><p><b>a</b> is {}, and <b>b</b> is {}.</p>)",
                      comparison.exit_code() == 0 ? "pass" : "fail", comparison.summary(),
                      markup_text(comparison.labels[0]), markup_text(comparison.labels[1]));
  for (const std::string& error : comparison.errors)
    html += fmt::format(R"(<pre class="reason fail">{}</pre>)", markup_text(error));
  html += "</header><noscript><p>This page needs its script to show more.</p></noscript>";

  Json listed = comparison.to_json()["differences"];
  Json::object_t sources;
  std::uintmax_t embedded = 0;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const Difference& difference = comparison.differences[i];
    for (const char* side : {"a", "b"}) listed[i][side] = cell_of(listed[i][side]);
    for (const Series& curve : difference.curves) listed[i]["curves"].push_back(thinned(curve));
    for (const char* side = "ab"; const fs::path& file : difference.pictures) {
      const std::string key = std::to_string(sources.size());
      const std::string link =
          percent_escaped(file.lexically_relative(os::normal_path(folder)).generic_string(), "%#?");
      sources.emplace_back(key, source_of_picture(file, "./" + link, embedded += fs::file_size(file)));
      listed[i]["pictures"].push_back({{"name", std::string(1, *side++)}, {"file", key}});
    }
  }
  fs::path file = page_file(folder);
  os::replace_file(file, html + as_data("pictures", to_text(sources)) + page_end("differences", to_text(listed)));
  return file;
}

}  // namespace modproof
