#include "runner/report/page.hpp"

#include <fstream>

#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "runner/report/plot.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

constexpr std::string_view page_start =
    R"(<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="modproof">)";
constexpr const char* page_style =
#include "page_style.inc"
    ;
constexpr std::array statuses_by_urgency{Status::fail, Status::error, Status::not_run, Status::pass,
                                         Status::skipped};

// What is already HTML. Any other text that goes into the page is escaped.
struct Markup {
  std::string html;
};

class Page {
 public:
  Page(const Report& report, const fs::path& folder) : report_(report), folder_(folder) {
    for (const TestResult& test : report.tests) {
      for (const std::string& tag : test.tags) tags_.try_emplace(tag, tags_.size());
    }
  }

  std::string write() && {
    add_head();
    if (report_.coverage) add_coverage(*report_.coverage);
    add_filters();
    add("<main>");
    for (const Status status : statuses_by_urgency) {
      for (const TestResult& test : report_.tests) {
        if (test.status == status) add_test(test);
      }
    }
    add("</main></html>\n");
    return std::move(html_);
  }

 private:
  template <class Part>
  static auto safe(const Part& part) {
    if constexpr (std::is_same_v<Part, Markup>)
      return part.html;
    else if constexpr (std::is_arithmetic_v<Part>)
      return part;
    else
      return markup_text(part);
  }

  template <class... Parts>
  void add(std::string_view pattern, const Parts&... parts) {
    html_ += fmt::format(fmt::runtime(pattern), safe(parts)...);
  }

  void add_lines(const char* title, const Names& lines) {
    if (!lines.empty()) add("<h3>{}</h3><pre>{}</pre>", title, join(lines, "\n"));
  }

  void add_head() {
    html_ = page_start;
    add(R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src * data: file:">)"
        R"(<meta name="viewport" content="width=device-width"><title>modproof: {}</title><style>{})",
        report_.summary(), Markup{page_style});
    const auto hide_others = [&](const std::string& choice) {
      add("#{0}:checked~main>:not(.{0}){{display:none}}\n", choice);
    };
    for (const Status status : statuses_by_urgency) hide_others(name_of(status));
    for (const auto& [tag, number] : tags_) hide_others(fmt::format("tag{}", number));
    add(R"(</style><header><h1 class="{}">{}{}</h1><p>{} {} · seed {} · {} · {} · {}</p>)",
        report_.exit_code() == 0 ? "pass" : "fail", report_.interrupted ? "interrupted: " : "", report_.summary(),
        report_.game, report_.game_build, report_.seed, count_of(report_.batches.size(), "game start"),
        format_duration(report_.ms), report_.started);
    for (const std::string& error : report_.errors) add(R"(<pre class="reason fail">{}</pre>)", error);
    for (const std::string& note : report_.notes) add("<p>note: {}</p>", note);
    add("</header>");
  }

  void add_coverage(const Coverage& coverage) {
    add(R"(<details class="coverage"><summary><span class="id">Coverage</span> {}</summary>)"
        "<table><tr><th>File<th>Has run<th>Lines that never ran",
        coverage.share().text());
    for (const auto& [file, lines] : coverage.files)
      add("<tr><td>{}<td>{}<td>{}", file, Coverage::share_of(lines).text(), Coverage::missed_in(lines));
    add(R"(</table><p><a href="{0}">{0}</a></p></details>)", lcov_name);
  }

  void add_filters() {
    const auto choice = [&](const char* group, const std::string& id, const std::string& label) {
      add(R"(<input type="radio" name="{0}" id="{1}"{2}><label for="{1}">{3}</label>)", group, id,
          id.starts_with("any") ? " checked" : "", label);
    };
    choice("status", "any-status", fmt::format("all {}", report_.tests.size()));
    for (const Status status : statuses_by_urgency) {
      if (report_.count(status) > 0)
        choice("status", name_of(status), fmt::format("{} {}", name_of(status), report_.count(status)));
    }
    if (tags_.empty()) return;
    add("<br>");
    choice("tag", "any-tag", "any tag");
    for (const auto& [tag, number] : tags_) choice("tag", fmt::format("tag{}", number), tag);
  }

  void add_test(const TestResult& test) {
    constexpr std::size_t opened_at_first = 10;
    const bool is_bad = test.status == Status::fail || test.status == Status::error;
    std::string classes = name_of(test.status);
    for (const std::string& tag : test.tags) classes += fmt::format(" tag{}", tags_.at(tag));
    add(R"(<details class="{}"{}><summary><b>{}</b> <span class="id">{}/{}</span> <small>{} · {} for {} of game time{}</small></summary>)",
        classes, is_bad && opened_++ < opened_at_first ? " open" : "",
        test.is_flaky() ? "flaky" : name_of(test.status), test.suite, test.title(), test.env,
        format_duration(test.ms), format_duration(test.game_ms),
        test.warnings.empty() ? "" : " · " + count_of(test.warnings.size(), "warning"));
    if (!test.reason.empty()) add(R"(<pre class="reason">{}</pre>)", test.reason);
    add_failures(test);
    add_lines("Warnings", test.warnings);
    add_steps(test);
    add_evidence(test);
    if (test.crash) add_lines("Stack", test.crash->stack);
    add_lines("Earlier attempts", test.earlier_failures);
    add_lines("End of the log", test.log_tail);
    if (test.batch) add(R"(<p><a href="batches/{}/loader.log">The whole log</a></p>)", *test.batch);
    if (!test.command.empty()) add(R"(<h3>Run it again</h3><pre class="command">{}</pre>)", test.command);
    add("</details>\n");
  }

  void add_failures(const TestResult& test) {
    if (test.failures.empty()) return;
    add("<table><tr><th>Check<th>Expected<th>Actual");
    for (const Mismatch& failure : test.failures) {
      add("<tr><td>{}<td>{}<td>{}", failure.check, failure.expected, display(failure.actual));
      if (!failure.differences.empty()) add("<pre>{}</pre>", join(failure.differences, "\n"));
    }
    add("</table>");
  }

  void add_steps(const TestResult& test) {
    if (test.steps.empty()) return;
    const double percent_per_ms = 100 / std::max(test.game_ms, 1.0);
    add("<h3>Steps, in game time</h3><ol>");
    for (const StepResult& step : test.steps) {
      add(R"(<li class="{}"><span>{}<br><code>{}</code></span><span class="line"><i style="left:{:.1f}%;width:{:.1f}%"></i></span><small>{}</small>)",
          name_of(step.status), step.text, step.source, step.at_game_ms * percent_per_ms,
          step.game_ms * percent_per_ms,
          step.status == Status::not_run
              ? "not run"
              : fmt::format("{:.2f} to {:.2f} s", step.at_game_ms / 1000, (step.at_game_ms + step.game_ms) / 1000));
      if (!step.log.empty()) add("<pre>{}</pre>", join(step.log, "\n"));
    }
    add("</ol>");
  }

  void add_evidence(const TestResult& test) {
    Names values;
    for (const auto& [name, value] : test.gathered.values)
      values.push_back(fmt::format("{} = {}", name, to_text(value)));
    add_lines("Values", values);
    if (test.map)
      add("<figure>{}<figcaption>{}</figcaption></figure>", Markup{test.map->to_svg()}, test.map->caption);
    for (const auto& [name, series] : test.gathered.series) {
      const auto bounds = test.bounds.find(name);
      add("<figure>{}<figcaption>{}: {}</figcaption></figure>",
          Markup{to_plot(series, bounds != test.bounds.end() ? bounds->second : std::map<std::string, double>())},
          name, count_of(series.size(), "sample"));
    }
    for (const auto& [name, file] : test.gathered.frames) {
      add(R"(<figure><img loading="lazy" alt="{0}" src="{1}"><figcaption>{0}</figcaption></figure>)", name,
          source_of(file));
    }
  }

  // Failures come first, and so get the room.
  Markup source_of(const std::string& file) {
    constexpr std::uintmax_t most_embedded = 16 << 20;
    const fs::path path = os::normal_path(folder_ / file);
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(path, missing);
    if (missing || !os::is_within(path, os::normal_path(folder_))) return {};
    embedded_ += size;
    return {embedded_ <= most_embedded ? "data:image/png;base64," + to_base64(os::read_file(path))
                                       : "./" + markup_text(file)};
  }

  const Report& report_;
  const fs::path& folder_;
  std::map<std::string, std::size_t> tags_;
  std::string html_;
  std::size_t opened_ = 0;
  std::uintmax_t embedded_ = 0;
};

}  // namespace

std::string to_page(const Report& report, const fs::path& folder) { return Page(report, folder).write(); }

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
