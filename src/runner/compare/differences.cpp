#include "runner/compare/differences.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fstream>
#include <set>

#include "os/files/files.hpp"
#include "protocol/pattern.hpp"
#include "protocol/picture.hpp"
#include "steps/internal.hpp"

namespace modproof {
namespace {

constexpr std::string_view event_mark = "[test] ";

// Lines of the one that the other lacks, in their order.
Names only_in(const Names& one, const Names& other) {
  constexpr std::size_t most_shown = 20;
  std::multiset<std::string_view> left(other.begin(), other.end());
  Names lines;
  std::size_t count = 0;
  for (const std::string& line : one) {
    if (left.extract(line).empty() && ++count <= most_shown) lines.push_back(shortened(line, 500));
  }
  if (count > most_shown) lines.push_back(fmt::format("and {} more", count - most_shown));
  return lines;
}

// Without the lines of events, which are compared by themselves, the time that a line begins with, and addresses.
Names comparable(const Names& log, const os::PathAliases& aliases) {
  static const Pattern stamp(R"(\A(\[?[\d/ -]*\d\d:\d\d:\d\d[.\d]*\]?:? *))");
  static const Pattern address(R"(\b0x([0-9a-f]{7,}))");
  Names lines;
  for (const std::string& line : log) {
    const Names time = stamp.groups_in(line);
    if (line.starts_with(event_mark)) continue;
    std::string& text = lines.emplace_back(aliases.in(line.substr(time.empty() ? 0 : time[0].size())));
    while (const auto changed = address.with_group(text, "...")) text = *changed;
  }
  return lines;
}

// One run, with the log of each of its tests.
class Side {
 public:
  Side(const Report& report, os::PathAliases same_folders)
      : folder(report.folder), aliases(std::move(same_folders)) {
    constexpr std::string_view begins = "[modproof] test ";
    for (const BatchResult& batch : report.batches) {
      std::ifstream file(batch_folder(folder, batch.index) / internal::log_name, std::ios::binary);
      Names* lines = nullptr;
      for (std::string line; std::getline(file, line);) {
        if (line.starts_with("[modproof] replay ")) lines = nullptr;
        if (line.starts_with(begins)) {
          (lines = &logs_[{batch.index, line.substr(begins.size())}])->clear();
        } else if (lines != nullptr && !line.starts_with("[modproof] ")) {
          lines->push_back(std::move(line));
        }
      }
    }
    for (TestResult test : report.tests) {
      test.put_in(aliases);
      const std::string key = test.suite + "/" + test.title();
      order.push_back(key);
      tests.emplace(key, std::move(test));
    }
  }

  Names log_of(const std::string& key) const { return comparable(lines_of(key), aliases); }

  Names logged_events_of(const std::string& key) const {
    Names events;
    for (const std::string& line : lines_of(key)) {
      if (line.starts_with(event_mark)) events.push_back(aliases.in(line.substr(event_mark.size())));
    }
    return events;
  }

  fs::path picture(const std::string& file) const {
    const fs::path path = os::normal_path(folder / file);
    if (!os::is_within(path, os::normal_path(folder)))
      throw Error("{} names a picture outside its folder", folder.string());
    return path;
  }

  fs::path folder;
  os::PathAliases aliases;
  Names order;
  std::map<std::string, TestResult> tests;

 private:
  const Names& lines_of(const std::string& key) const {
    static const Names none;
    const auto found = logs_.find({tests.at(key).batch.value_or(0), key});
    return found == logs_.end() ? none : found->second;
  }

  std::map<std::pair<std::size_t, std::string>, Names> logs_;
};

template <class Map>
std::set<std::string> keys_of_both(const Map& a, const Map& b) {
  std::set<std::string> keys;
  for (const Map* map : {&a, &b}) {
    for (const auto& entry : *map) keys.insert(entry.first);
  }
  return keys;
}

template <class Map>
typename Map::mapped_type or_empty(const Map& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

class TestComparer {
 public:
  TestComparer(const std::string& key, const Side& a, const Side& b)
      : key_(key), sides_{&a, &b}, a_(a.tests.at(key)), b_(b.tests.at(key)) {}

  std::vector<Difference> all() && {
    compare_watched();
    compare_stored();
    // A game that was lost has not told of its last events.
    if (a_.tells_events && b_.tells_events && !a_.crash && !b_.crash) compare_events();
    compare_frames();
    compare_logs();
    compare_steps();
    const auto verdict = [](const TestResult& test) {
      const std::string first_line = test.reason.substr(0, test.reason.find('\n'));
      return name_of(test.status) + (first_line.empty() ? "" : ": " + shortened(first_line, 1000));
    };
    if (verdict(a_) != verdict(b_)) add("verdict", verdict(a_), verdict(b_), std::min(a_.game_ms, b_.game_ms));
    std::ranges::stable_sort(found_, {}, [](const Difference& one) { return one.game_ms.value_or(HUGE_VAL); });
    return std::move(found_);
  }

 private:
  Difference& add(std::string what, Json a, Json b, std::optional<double> game_ms) {
    return found_.emplace_back(Difference{key_, std::move(what), std::move(a), std::move(b), game_ms});
  }

  // The end of the step that has stored or captured under that name.
  std::optional<double> time_of(const std::string& name) const {
    for (const StepResult& step : a_.steps) {
      const Json source = Json::parse(step.source);
      if (source.value("as", Json()) == name || source.value("name", source.value("capture", Json())) == name)
        return step.at_game_ms + step.game_ms;
    }
    return std::nullopt;
  }

  void compare_watched() {
    std::set<std::string> parted;
    for (std::size_t i = 0;
         a_.trace && b_.trace && i < std::min(a_.trace->moments.size(), b_.trace->moments.size()); ++i) {
      const Trace::Moment& ours = a_.trace->moments[i];
      const Trace::Moment& theirs = b_.trace->moments[i];
      if (ours.text != theirs.text) return;
      for (const auto& [path, value] : ours.values.items()) {
        if (theirs.values.contains(path) && theirs.values[path] != value && parted.insert(path).second)
          add("value " + path, value, theirs.values[path], std::min(ours.game_ms, theirs.game_ms));
      }
    }
  }

  void compare_stored() {
    for (const std::string& name : keys_of_both(a_.gathered.values, b_.gathered.values)) {
      const Json ours = or_empty(a_.gathered.values, name);
      const Json theirs = or_empty(b_.gathered.values, name);
      // A table's keys have no order.
      if (nlohmann::json(ours) != nlohmann::json(theirs)) add("value " + name, ours, theirs, time_of(name));
    }
    for (const std::string& name : keys_of_both(a_.gathered.series, b_.gathered.series)) {
      const Series ours = or_empty(a_.gathered.series, name);
      const Series theirs = or_empty(b_.gathered.series, name);
      if (Difference* difference = add_first("series " + name, ours, theirs, false))
        difference->curves = {ours, theirs};
    }
  }

  // Where two lists of times and values first part.
  template <class List>
  Difference* add_first(const std::string& what, const List& ours, const List& theirs, bool tells_times) {
    const auto [own, other] = std::ranges::mismatch(ours, theirs);
    if (own == ours.end() && other == theirs.end()) return nullptr;
    double game_ms = HUGE_VAL;
    tells_times = tells_times || (own != ours.end() && other != theirs.end() && own->first != other->first);
    const auto shown = [&](const auto& item, const List& list) {
      if (item == list.end()) return Json();
      game_ms = std::min(game_ms, item->first);
      return tells_times ? Json(fmt::format("{} at {:g} ms", display(item->second), item->first))
                         : Json(item->second);
    };
    Json a = shown(own, ours);
    Json b = shown(other, theirs);
    return &add(what, std::move(a), std::move(b), game_ms);
  }

  void compare_events() {
    if (add_first("events", a_.gathered.events, b_.gathered.events, true) != nullptr ||
        a_.gathered.events.size() < Gathered::most_events)
      return;
    // The later ones are only in the log, and have no time.
    const Names ours = sides_[0]->logged_events_of(key_);
    const Names theirs = sides_[1]->logged_events_of(key_);
    const auto [own, other] = std::ranges::mismatch(ours, theirs);
    if (ours != theirs)
      add("events", own == ours.end() ? Json() : Json(*own), other == theirs.end() ? Json() : Json(*other), {});
  }

  void compare_frames() {
    for (const auto& [name, file] : a_.gathered.frames) {
      if (!b_.gathered.frames.contains(name) || name == "last frame" || name.ends_with(" (expected)") ||
          name.ends_with(" (difference)"))
        continue;
      const std::vector<fs::path> files{sides_[0]->picture(file), sides_[1]->picture(b_.gathered.frames.at(name))};
      const Picture ours = Picture::load(files[0]);
      const Picture theirs = Picture::load(files[1]);
      if (ours.width == theirs.width && ours.rgb == theirs.rgb) continue;
      std::size_t differing = 0;
      const bool has_one_size = ours.width == theirs.width && ours.height == theirs.height;
      for (std::size_t i = 0; has_one_size && i < ours.rgb.size(); i += Picture::channels)
        differing += std::memcmp(&ours.rgb[i], &theirs.rgb[i], Picture::channels) != 0 ? 1 : 0;
      const auto size = [](const Picture& picture) {
        return fmt::format("{}x{} pixels", picture.width, picture.height);
      };
      add("frame " + name, size(ours), has_one_size ? fmt::format("{} of them differ", differing) : size(theirs),
          time_of(name))
          .pictures = files;
    }
  }

  void compare_logs() {
    const Names ours = sides_[0]->log_of(key_);
    const Names theirs = sides_[1]->log_of(key_);
    const Names only_ours = only_in(ours, theirs);
    const Names only_theirs = only_in(theirs, ours);
    if (only_ours.empty() && only_theirs.empty()) return;
    const auto step =
        std::ranges::mismatch(a_.steps, b_.steps, [&](const StepResult& one, const StepResult& other) {
          return comparable(one.log, {}) == comparable(other.log, {});
        }).in1;
    add("log", only_ours, only_theirs,
        step == a_.steps.end() ? std::nullopt : std::optional(step->at_game_ms + step->game_ms));
  }

  void compare_steps() {
    const auto [own, other] =
        std::ranges::mismatch(a_.steps, b_.steps, [](const StepResult& one, const StepResult& two) {
          return one.status != Status::pass || two.status != Status::pass ||
                 std::abs(one.game_ms - two.game_ms) < 0.01;
        });
    if (own != a_.steps.end() && other != b_.steps.end())
      add("milliseconds of the step: " + own->text, json_number(own->game_ms), json_number(other->game_ms),
          own->at_game_ms + std::min(own->game_ms, other->game_ms));
  }

  const std::string& key_;
  std::array<const Side*, 2> sides_;
  const TestResult& a_;
  const TestResult& b_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> find_differences(const Report& a, const Report& b, const os::PathAliases& same_folders) {
  const Side ours(a, {});
  const Side theirs(b, same_folders);
  std::vector<Difference> all;
  for (const std::string& key : ours.order) {
    const TestResult& test = ours.tests.at(key);
    if (!theirs.tests.contains(key)) {
      all.push_back({key, "verdict", name_of(test.status), nullptr});
    } else if (test.status != Status::not_run && theirs.tests.at(key).status != Status::not_run) {
      std::ranges::move(TestComparer(key, ours, theirs).all(), std::back_inserter(all));
    }
  }
  for (const std::string& key : theirs.order) {
    if (!ours.tests.contains(key)) all.push_back({key, "verdict", nullptr, name_of(theirs.tests.at(key).status)});
  }
  return all;
}

std::vector<Difference> compare_definitions(const Json& a, const Json& b) {
  const auto by_name = [](const Json& list) {
    std::map<std::string, Names> all;
    for (const Json& entry : list)
      boost::split(all[display(entry.at(0))], display(entry.at(1)), boost::is_any_of("\n"));
    return all;
  };
  const std::map<std::string, Names> ours = by_name(a);
  const std::map<std::string, Names> theirs = by_name(b);
  std::vector<Difference> found;
  for (const std::string& name : keys_of_both(ours, theirs)) {
    const Names own = or_empty(ours, name);
    const Names other = or_empty(theirs, name);
    if (own.empty() || other.empty()) {
      found.push_back({"", name, own.empty() ? Json() : "is there", other.empty() ? Json() : "is there"});
    } else if (own != other) {
      found.push_back({"", name, only_in(own, other), only_in(other, own)});
    }
  }
  return found;
}

}  // namespace modproof
