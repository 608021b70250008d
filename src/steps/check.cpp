#include "steps/check.hpp"

#include <algorithm>
#include <cmath>

#include "os/files/files.hpp"
#include "protocol/marked_text.hpp"

namespace modproof {
namespace {

using Mismatches = std::vector<Mismatch>;

// `log` and `event`

Count read_count(const Node& check, Fields& fields) {
  const auto number = [&](const char* key) -> std::optional<std::size_t> {
    return fields.integer(key, {.min = 0});
  };
  const auto min = number("min");
  const auto max = number("max");
  if (const auto exact = number("count")) {
    if (min || max) check.error("give either count, or min and max");
    return {*exact, exact};
  }
  if (min && max && *min > *max) check.error("min is above max, so this can never hold");
  return {min.value_or(max ? 0 : 1), max};
}

Mismatches judge_count(const std::string& check, const Count& count, std::size_t found) {
  if (found >= count.min && found <= count.max.value_or(found)) return {};
  if (!count.max) return {{check, fmt::format("at least {}", count.min), found}};
  if (count.min == count.max) return {{check, fmt::format("exactly {}", count.min), found}};
  if (count.min == 0) return {{check, fmt::format("at most {}", *count.max), found}};
  return {{check, fmt::format("{} to {}", count.min, *count.max), found}};
}

Mismatches judge_one(const LogCheck& check, Evidence& evidence) {
  return judge_count(fmt::format("log /{}/", check.pattern.source()), check.count,
                     evidence.count_lines(check.pattern));
}

Mismatches judge_one(const EventCheck& check, Evidence& evidence) {
  return judge_count("event " + check.event, check.count, evidence.count_events(check.event));
}

// `value`

Mismatches judge_one(const ValueCheck& check, Evidence& evidence) {
  const auto mismatch = check.judge([&](const std::string& name) { return evidence.lookup(name); });
  return mismatch ? Mismatches{*mismatch} : Mismatches();
}

// `series`

SeriesCheck read_series(const Node& name, const Node& check, Fields& fields) {
  SeriesCheck result{name.text(), fields.number("rises_by", {.min = 0}), fields.number("falls_by", {.min = 0}),
                     fields.number("reaches"), std::nullopt};
  if (const auto bounds = fields.find("always_between")) result.always_between = read_bounds(*bounds);
  if (!result.rises_by && !result.falls_by && !result.reaches && !result.always_between && !fields.has_unknown()) {
    check.error("there is no condition: add rises_by, falls_by, reaches or always_between");
  }
  return result;
}

Mismatches judge_one(const SeriesCheck& check, Evidence& evidence) {
  const std::string label = "series " + check.name;
  const auto found = evidence.gathered().series.find(check.name);
  if (found == evidence.gathered().series.end() || found->second.empty()) {
    Names sampled;
    for (const auto& entry : evidence.gathered().series) sampled.push_back(entry.first);
    const std::string unknown = unknown_name("series", check.name, sampled);
    throw invalid_request("{}: add a sample step with that `as`", unknown);
  }
  const Series& series = found->second;
  if (series.size() == 1 && (check.rises_by == 0 || check.falls_by == 0))
    throw invalid_request("{} has one sample, which is compared with itself: raise for_s", label);
  const auto at = [](const auto& sample) {
    return fmt::format("{} at {} ms", to_text(sample.second), sample.first);
  };
  const auto odd = std::ranges::find_if(series, [](const auto& sample) { return !sample.second.is_number(); });
  if (odd != series.end()) return {{label, "numbers", at(*odd)}};

  const auto number = [](const auto& sample) { return sample.second.template get<double>(); };
  const double first = number(series.front());
  const double last = number(series.back());
  const std::string change = fmt::format("{:+.6g} (from {} to {})", last - first, first, last);
  // 0.3 - 0.1 is a hair under 0.2 in binary, and must still count as a rise by 0.2.
  const double rounding = std::max(std::abs(first), std::abs(last)) * 1e-15;
  Mismatches mismatches;
  if (check.rises_by && last - first + rounding < *check.rises_by) {
    mismatches.push_back({label, fmt::format("a rise by at least {}", *check.rises_by), change});
  }
  if (check.falls_by && first - last + rounding < *check.falls_by) {
    mismatches.push_back({label, fmt::format("a fall by at least {}", *check.falls_by), change});
  }
  if (const auto peak = std::ranges::max_element(series, {}, number); check.reaches > number(*peak)) {
    mismatches.push_back({label, fmt::format("it to reach {}", check.reaches.value_or(0)), "at most " + at(*peak)});
  }
  const Range bounds = check.always_between.value_or(Range());
  const auto outside = std::ranges::find_if(
      series, [&](const auto& sample) { return number(sample) < bounds.min || number(sample) > bounds.max; });
  if (outside != series.end()) {
    mismatches.push_back({label, fmt::format("always between {} and {}", bounds.min, bounds.max), at(*outside)});
  }
  return mismatches;
}

// `no_crash`

Mismatches judge_one(const NoCrashCheck& /*check*/, Evidence& /*evidence*/) { return {}; }

// `perf`

PerfCheck read_perf(const Node& node) {
  PerfCheck check;
  Fields fields(node);
  for (const auto& [name, share] : {std::pair("p50_ms", 0.5), {"p95_ms", 0.95}, {"p99_ms", 0.99}, {"max_ms", 1}}) {
    const auto limit = fields.find(name);
    if (!limit) continue;
    Fields bounds(*limit);
    const auto min = bounds.number("min", {.min = 0});
    const auto max = bounds.number("max", {.min = min.value_or(0)});
    if (!min && !max && limit->json().is_object() && !bounds.has_unknown()) limit->error("add max or min");
    check.limits.push_back({name, share, {min.value_or(0), max.value_or(Range().max)}});
  }
  if (check.limits.empty() && node.json().is_object() && !fields.has_unknown()) {
    node.error("there is no condition: add p50_ms, p95_ms, p99_ms or max_ms");
  }
  return check;
}

Mismatches judge_one(const PerfCheck& check, Evidence& evidence) {
  std::vector<double> costs = evidence.frame_costs_ms();
  if (costs.empty()) throw invalid_request("perf has no frames to measure: add a wait step");
  std::ranges::sort(costs);
  Mismatches mismatches;
  for (const PerfCheck::Limit& limit : check.limits) {
    const auto rank = static_cast<std::size_t>(std::ceil(limit.share * static_cast<double>(costs.size())));
    const double cost = costs[rank - 1];
    if (cost >= limit.allowed.min && cost <= limit.allowed.max) continue;
    mismatches.push_back({"perf " + limit.name,
                          cost > limit.allowed.max ? fmt::format("at most {}", limit.allowed.max)
                                                   : fmt::format("at least {}", limit.allowed.min),
                          std::round(cost * 1000) / 1000});
  }
  return mismatches;
}

// `frame`

FrameCheck read_frame(const Node& capture, Fields& fields) {
  FrameCheck check{capture.text(), "", fields.number("max_diff", {0, 1}).value_or(0), std::nullopt};
  if (const auto picture = fields.require("matches")) {
    check.matches = picture->text();
    if (!check.matches.empty() && !os::stays_inside(check.matches)) {
      picture->error("the picture must be in the suite's folder or below it");
    }
  }
  if (const auto region = fields.find("region")) {
    std::vector<int> numbers;
    for (const Node& item : region->items()) numbers.push_back(static_cast<int>(item.integer({0, 65535})));
    if (numbers.size() == 4) {
      check.region = {numbers[0], numbers[1], numbers[2], numbers[3]};
    } else if (region->json().is_array()) {
      region->error("expected [x, y, width, height]");
    }
  }
  return check;
}

Mismatches judge_one(const FrameCheck& check, Evidence& evidence) {
  const std::optional<Mismatch> mismatch = evidence.compare(check);
  return mismatch ? Mismatches{*mismatch} : Mismatches();
}

// What `path` names from `at` on, as in `.a[0].b`. Nothing if it has no parts: the path may be a live value's.
std::optional<Json> part_of(const Json& whole, const std::string& path, std::size_t at) {
  const Json* value = &whole;
  while ((at = path.find_first_not_of(".[]", at)) != std::string::npos) {
    const std::size_t end = path.find_first_of(path[at - 1] == '[' ? "]" : ".[", at);
    const std::string key = path.substr(at, end - at);
    Names keys;
    const Json* found = nullptr;
    for (const auto& item : value->items()) {
      if (value->is_structured() && keys.emplace_back(unmarked(item.key())) == key) found = &item.value();
    }
    if (found == nullptr && value == &whole && !whole.is_structured()) return std::nullopt;
    if (found == nullptr) throw invalid_request("{}: {}", path, unknown_name("key", key, keys));
    value = found;
    at = end;
  }
  return *value;
}

std::optional<Check> read_check(const Node& check) {
  const Names kinds{"log", "event", "value", "series", "no_crash", "perf", "frame"};
  const std::optional<Node> chosen = choose_key(check, "check", kinds);
  if (!chosen) return std::nullopt;
  const Node& operand = *chosen;
  const std::string& kind = operand.key();
  Fields fields(check);
  fields.find(kind);
  if (kind == "log") return LogCheck{Pattern::read(operand), read_count(check, fields)};
  if (kind == "event") return EventCheck{operand.text(), read_count(check, fields)};
  if (kind == "value") return ValueCheck::read(operand, check, fields);
  if (kind == "series") return read_series(operand, check, fields);
  if (kind == "perf") return read_perf(operand);
  if (kind == "frame") return read_frame(operand, fields);
  if (operand.json() != true) operand.error("no_crash takes only true; for a known crash, use expect_fail");
  return NoCrashCheck{};
}

}  // namespace

void Gathered::take_from(Gathered&& newer) {
  const auto take = [](auto& mine, auto& theirs) {
    for (auto& [name, value] : theirs) mine[name] = std::move(value);
  };
  for (const auto& entry : newer.series) values.erase(entry.first);
  for (const auto& entry : newer.values) series.erase(entry.first);
  take(values, newer.values);
  take(series, newer.series);
  take(frames, newer.frames);
}

Json Evidence::lookup(const std::string& name) {
  const Gathered& stored = gathered();
  if (const auto found = stored.values.find(name); found != stored.values.end()) return found->second;
  if (const std::size_t end = name.find_first_of(".["); stored.values.contains(name.substr(0, end))) {
    if (auto part = part_of(stored.values.at(name.substr(0, end)), name, end)) return std::move(*part);
  }
  if (stored.series.contains(name)) throw invalid_request("\"{}\" is a series: use a series check", name);
  try {
    return read(name);
  } catch (const CommandError& error) {
    Names names;
    for (const auto& entry : stored.values) names.push_back(entry.first);
    if (error.cause != Cause::invalid || !near_miss(name, names)) throw;
    throw CommandError(Cause::invalid, unknown_name("`as` name", name, names));
  }
}

std::vector<Check> read_checks(const Node& list) {
  std::vector<Check> checks;
  for (const Node& item : list.items()) {
    if (auto check = read_check(item)) checks.push_back(std::move(*check));
  }
  return checks;
}

std::optional<std::string> flaw_of(const Check& check) {
  const std::string unbounded = "this check cannot fail, as min is 0 and there is no max: raise min, or add max";
  const auto is_unbounded = [](const Count& count) { return count.min == 0 && !count.max; };
  if (const auto* log = std::get_if<LogCheck>(&check)) {
    if (is_unbounded(log->count)) return unbounded;
    if (!log->count.max && log->count.min == 1 && log->pattern.found_in("") &&
        log->pattern.found_in("[modproof] ~"))
      return fmt::format("this check cannot fail, as /{}/ is found in any line: write what the line must hold",
                         log->pattern.source());
    return log->pattern.flaw();
  }
  if (const auto* event = std::get_if<EventCheck>(&check); event != nullptr && is_unbounded(event->count))
    return unbounded;
  if (const auto* value = std::get_if<ValueCheck>(&check)) return value->flaw();
  if (const auto* frame = std::get_if<FrameCheck>(&check); frame != nullptr && frame->max_diff >= 1)
    return "this check cannot fail, as a max_diff of 1 lets every pixel differ: lower it";
  if (const auto* perf = std::get_if<PerfCheck>(&check)) {
    for (const PerfCheck::Limit& limit : perf->limits) {
      if (limit.allowed.min == 0 && limit.allowed.max == Range().max) return unbounded;
    }
  }
  return std::nullopt;
}

std::string Judgement::describe() const {
  Names lines = errors;
  for (const Mismatch& mismatch : mismatches) lines.push_back(mismatch.describe());
  return join(lines, "\n");
}

Judgement judge(const std::vector<Check>& checks, Evidence& evidence) {
  Judgement judgement;
  for (const Check& check : checks) {
    try {
      if (const auto flaw = flaw_of(check)) throw CommandError(Cause::invalid, *flaw);
      const Mismatches found = std::visit([&](const auto& kind) { return judge_one(kind, evidence); }, check);
      judgement.mismatches.insert(judgement.mismatches.end(), found.begin(), found.end());
    } catch (const CommandError& error) {
      if (error.cause == Cause::failed) {
        judgement.mismatches.push_back({"check", "a value to judge", error.what()});
      } else {
        judgement.errors.emplace_back(error.what());
      }
    }
  }
  return judgement;
}

}  // namespace modproof
