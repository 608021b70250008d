#include "runner/run/excerpts.hpp"

#include <algorithm>
#include <sstream>

#include "os/files/files.hpp"
#include "protocol/pattern.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

// What a mod has put in a message leads to no file but a source file of the test's addons.
class SourceFiles {
 public:
  explicit SourceFiles(const PlannedTest& planned) {
    if (planned.suite->addon != nullptr) addons_.push_back(planned.suite->addon);
    addons_.insert(addons_.end(), planned.spec->addons.rbegin(), planned.spec->addons.rend());
    suite_folder_ = os::normal_path(planned.suite->file.parent_path());
  }

  // `text` ends with a file's name, which may have spaces only where it begins with an addon's folder.
  std::optional<fs::path> at_end_of(const std::string& text) const {
    const std::string word = text.substr(text.find_last_of(" \t\"'(<[") + 1);
    for (const Addon* addon : addons_) {
      const std::size_t start = text.rfind(addon->folder.generic_string() + "/");
      if (auto file = start == std::string::npos ? std::nullopt : within(addon->folder, text.substr(start)))
        return file;
    }
    // Lua cuts the start off a long path. A file's bare name would be that of any mod.
    for (std::size_t slash = word.find('/'); word.starts_with("...") && slash < word.rfind('/');
         slash = word.find('/', slash + 1)) {
      for (const Addon* addon : addons_) {
        for (const fs::path& above : {addon->root, addon->root.parent_path()}) {
          if (auto file = within(addon->folder, above / word.substr(slash + 1))) return file;
        }
      }
    }
    if (!os::stays_inside(word)) return std::nullopt;
    if (auto file = within(suite_folder_, suite_folder_ / word)) return file;
    for (const Addon* addon : addons_) {
      const std::string rest = word.starts_with(addon->id + "/") ? word.substr(addon->id.size() + 1) : word;
      for (const fs::path& folder : {addon->folder / "tests", addon->root, addon->folder}) {
        if (auto file = within(addon->folder, folder / rest)) return file;
      }
    }
    return std::nullopt;
  }

  std::optional<Excerpt> excerpt(const fs::path& file, std::size_t line, std::size_t around) {
    constexpr std::size_t widest = 300;
    const auto [entry, is_new] = lines_.try_emplace(file);
    std::istringstream text(is_new ? os::read_file(file, max_document_bytes) : "");
    for (std::string one; std::getline(text, one);) {
      if (one.ends_with('\r')) one.pop_back();
      entry->second.push_back(shortened(one, widest));
    }
    const Names& lines = entry->second;
    if (line == 0 || line > lines.size()) return std::nullopt;
    Excerpt excerpt{file.generic_string(), line, line - std::min(line - 1, around)};
    for (std::size_t at = excerpt.first_line; at <= std::min(line + around, lines.size()); ++at)
      excerpt.lines.push_back(lines[at - 1]);
    return excerpt;
  }

  // Of each file:line in the text, but for the <file:line> by which Lua names a function.
  std::vector<Excerpt> named_in(const std::string& text, std::size_t around) {
    static const Pattern place(
        R"re((?:^|\G)(.{0,1000}?\.(?:lua|as|nut|gd|py|rpy|[ch]pp|[ch])"?\]?:\d{1,7})(?![\d>]))re");
    std::vector<Excerpt> found;
    for (const std::string& named : place.groups_in(text)) {
      const std::size_t colon = named.rfind(':');
      const auto file = at_end_of(named.substr(0, named.find_last_not_of("\"]", colon - 1) + 1));
      if (auto one = file ? excerpt(*file, std::stoul(named.substr(colon + 1)), around) : std::nullopt)
        found.push_back(std::move(*one));
    }
    return found;
  }

 private:
  static std::optional<fs::path> within(const fs::path& folder, const fs::path& file) {
    std::error_code no_such_name;
    if (!fs::is_regular_file(file, no_such_name)) return std::nullopt;
    const fs::path real = os::normal_path(file);
    return os::is_within(real, folder) && real.extension() == file.extension() ? std::optional(real) : std::nullopt;
  }

  std::vector<const Addon*> addons_;
  fs::path suite_folder_;
  std::map<fs::path, Names> lines_;
};

std::string with_stack(const TestResult& result) {
  return printable(result.crash ? result.reason + "\n" + join(result.crash->stack, "\n") : result.reason);
}

void find_excerpts(const PlannedTest& planned, std::uint32_t offset, TestResult& result) {
  constexpr std::size_t around = 4;
  constexpr std::size_t most_excerpts = 4;
  SourceFiles files(planned);
  const Suite& suite = *planned.suite;
  std::vector<Excerpt> found = files.named_in(with_stack(result), around);

  std::optional<Excerpt> latest_step;
  for (std::size_t i = 0; result.trace && i < result.trace->moments.size(); ++i) {
    Trace::Moment& moment = result.trace->moments[i];
    for (const Excerpt& line : files.named_in(moment.place, 0)) {
      moment.code = line.lines.at(0);
      latest_step = files.excerpt(line.file, line.line, around);
    }
  }

  const std::string own_file = os::normal_path(suite.file).generic_string();
  const auto is_own = [&](const Excerpt& excerpt) { return excerpt.file == own_file; };
  if (std::ranges::none_of(found, is_own) && !suite.is_of_framework) {
    const TestBody& body = *planned.test->body;
    std::size_t line = body.line;
    if (!suite.is_script()) {
      const std::string before =
          os::read_file(suite.file, max_document_bytes).substr(0, offset > 0 ? offset : body.offset);
      line = 1 + static_cast<std::size_t>(std::ranges::count(before, '\n'));
    }
    if (auto own = latest_step && is_own(*latest_step) ? latest_step : files.excerpt(own_file, line, around))
      found.push_back(std::move(*own));
  }
  std::ranges::stable_partition(found, is_own);
  for (Excerpt& excerpt : found) {
    const auto is_same = [&](const Excerpt& other) {
      return other.file == excerpt.file && other.line == excerpt.line;
    };
    if (result.sources.size() < most_excerpts && std::ranges::none_of(result.sources, is_same))
      result.sources.push_back(std::move(excerpt));
  }
}

}  // namespace

std::vector<Excerpt> lines_to_blame(const PlannedTest& planned, const TestResult& result) {
  return SourceFiles(planned).named_in(with_stack(result), 0);
}

void add_excerpts(const PlannedTest& planned, std::uint32_t offset, TestResult& result) {
  try {
    find_excerpts(planned, offset, result);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a file has gone, and the verdict stands
  }
}

}  // namespace modproof
