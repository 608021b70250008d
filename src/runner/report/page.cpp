#include "runner/report/page.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <set>

#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "os/sha256.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

constexpr std::string_view page_start =
    R"(<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="modproof">)";
constexpr const char* page_style =
#include "page_style.inc"
    ;
constexpr const char* page_script =
#include "page_script.inc"
    ;

std::string allowed_by_hash(const char* text) {
  return fmt::format("'sha256-{}'", to_base64(boost::algorithm::unhex(os::sha256(text))));
}

// Values become text here, as JavaScript's numbers would round a large integer.
void prepare_for_page(TestResult& test) {
  for (Mismatch& failure : test.failures) failure.actual = display(failure.actual);
  for (StepResult& step : test.steps) step.source = to_text(step.source);
  for (auto& value : test.gathered.values) value.second = to_text(value.second);
  for (auto& series : test.gathered.series) series.second = thinned(std::move(series.second));
  for (std::size_t i = 0; test.trace && i < test.trace->moments.size(); ++i) {
    for (Json& value : test.trace->moments[i].values) value = to_text(value);
  }
}

Json describe_coverage(const Coverage& coverage) {
  Json files = Json::array();
  for (const auto& [file, lines] : coverage.files)
    files.push_back(Json::array({file, Coverage::share_of(lines).text(), Coverage::missed_in(lines)}));
  return {{"share", coverage.share().text()}, {"files", std::move(files)}};
}

// Where each picture is to be had. Failures get the room in the page first, and their films last of those.
Json gather_pictures(const Report& report, const fs::path& folder) {
  Json::object_t sources;
  std::set<std::string> seen;
  std::uintmax_t embedded = 0;
  const auto add = [&](const std::string& file) {
    const fs::path path = os::normal_path(folder / file);
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(path, missing);
    if (missing || !os::is_within(path, os::normal_path(folder)) || !seen.insert(file).second) return;
    sources.emplace_back(file, source_of_picture(path, "./" + file, embedded += size));
  };
  const auto add_frames = [&](bool of_passed) {
    for (const TestResult& test : report.tests) {
      if ((test.status == Status::pass) != of_passed) continue;
      for (const auto& frame : test.gathered.frames) add(frame.second);
    }
  };
  add_frames(false);
  for (const TestResult& test : report.tests) {
    for (std::size_t i = 0; test.trace && i < test.trace->film.size(); ++i) add(test.trace->film[i].file);
  }
  add_frames(true);
  return sources;
}

// All that a reader without scripts gets, besides the head.
std::string list_of_failures(const Report& report) {
  constexpr std::size_t most_listed = 50;
  std::string html = "<noscript><p>This page needs its script to show more. report.json has everything.</p>";
  std::size_t listed = 0;
  for (const TestResult& test : report.tests) {
    if ((test.status == Status::fail || test.status == Status::error) && listed++ < most_listed)
      html += fmt::format("<h3>{}/{}</h3><pre>{}</pre>", markup_text(test.suite), markup_text(test.title()),
                          markup_text(shortened(test.reason, longest_reason)));
  }
  return html + "</noscript>";
}

}  // namespace

std::string as_data(const char* id, std::string json) {
  boost::replace_all(json, "<", "\\u003c");
  return fmt::format(R"(<script type="application/json" id="{}">{}</script>)", id, json);
}

Series thinned(Series all) {
  constexpr std::size_t stretches = 150;
  if (all.size() <= 2 * stretches) return all;
  Series kept{all.front()};
  for (std::size_t i = 0; i < stretches; ++i) {
    const auto at = [&](std::size_t stretch) {
      return all.begin() + static_cast<std::ptrdiff_t>(all.size() * stretch / stretches);
    };
    const auto [low, high] = std::ranges::minmax_element(at(i), at(i + 1), {}, &Series::value_type::second);
    kept.insert(kept.end(), {*std::min(low, high), *std::max(low, high)});
  }
  kept.push_back(all.back());
  return kept;
}

std::string source_of_picture(const fs::path& file, const std::string& link, std::uintmax_t bytes_so_far) {
  constexpr std::uintmax_t most_embedded = 16 << 20;
  if (bytes_so_far > most_embedded) return link;
  return fmt::format("data:image/{};base64,{}", file.extension() == ".jpg" ? "jpeg" : "png",
                     to_base64(os::read_file(file)));
}

std::string page_head(const std::string& title) {
  return fmt::format(
      R"({}<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; )"
      R"(img-src 'self' data: file:; require-trusted-types-for 'script'; style-src {}; script-src {}">)"
      R"(<meta name="viewport" content="width=device-width"><title>modproof: {}</title><style>{}</style>)",
      page_start, allowed_by_hash(page_style), allowed_by_hash(page_script), markup_text(title), page_style);
}

std::string to_page(Report report, const fs::path& folder) {
  const std::string headline = report.headline.empty() ? report.summary() : report.headline;
  std::string html = page_head(headline);
  html += fmt::format(R"(<header><h1 class="{}">{}{}</h1><p>{} {} · seed {} · {} · {} · {}</p>)",
                      report.exit_code() == 0 ? "pass" : "fail", report.interrupted ? "interrupted: " : "",
                      markup_text(headline), markup_text(report.game), markup_text(report.game_build), report.seed,
                      count_of(report.batches.size(), "game start"), format_duration(report.ms),
                      markup_text(report.started));
  for (const std::string& error : report.errors)
    html += fmt::format(R"(<pre class="reason fail">{}</pre>)", markup_text(error));
  for (const std::string& note : report.notes) html += fmt::format("<p>note: {}</p>", markup_text(note));
  for (const auto& [title, lines] : report.lists) {
    if (!lines.empty())
      html += fmt::format(R"(<details><summary><b>{}</b> {}</summary><pre tabindex="0">{}</pre></details>)", title,
                          lines.size(), markup_text(join(lines, "\n")));
  }
  html += "</header>" + list_of_failures(report);

  const std::optional<Coverage> coverage = std::exchange(report.coverage, std::nullopt);
  html += as_data("coverage", to_text(coverage ? describe_coverage(*coverage) : Json()));
  html += as_data("pictures", to_text(gather_pictures(report, folder)));
  std::ranges::for_each(report.tests, prepare_for_page);
  return html + page_end("report", report.to_json_text());
}

std::string page_end(const char* id, std::string json) {
  return fmt::format("{}<script>{}</script></html>\n", as_data(id, std::move(json)), page_script);
}

fs::path page_file(const fs::path& folder) {
  for (int taken = 0;; ++taken) {
    fs::path file = folder / (taken == 0 ? "index.html"
                                         : fmt::format("modproof{}.html", taken == 1 ? "" : std::to_string(taken)));
    if (fs::is_symlink(file) || fs::is_directory(file)) continue;
    std::string start(page_start.size(), '\0');
    std::ifstream page(file, std::ios::binary);
    page.read(start.data(), std::ssize(start));
    if (!fs::exists(file) || start == page_start) return file;
  }
}

}  // namespace modproof
