#include <cmath>

#include "os/files/files.hpp"
#include "runner/report/report.hpp"

namespace modproof {
namespace {

Json milliseconds(double ms) { return json_number(std::round(ms * 1000) / 1000); }

std::string text_in(const Json& value) { return value.is_null() ? "" : value.get<std::string>(); }

Status status_in(const Json& name) {
  for (const Status status : {Status::pass, Status::fail, Status::error, Status::skipped}) {
    if (name == name_of(status)) return status;
  }
  return Status::not_run;
}

Json describe(const BatchResult& batch) {
  return {{"index", batch.index},
          {"env", batch.env},
          {"addons", batch.addons},
          {"isolation", batch.isolation},
          {"sandbox", batch.sandbox},
          {"graphics", batch.graphics},
          {"renderer", text_or_null(batch.renderer)},
          {"ready_ms", batch.ready_ms ? milliseconds(*batch.ready_ms) : Json()},
          {"ms", milliseconds(batch.ms)}};
}

BatchResult read_batch(const Json& json) {
  BatchResult batch;
  json.at("index").get_to(batch.index);
  json.at("env").get_to(batch.env);
  json.at("addons").get_to(batch.addons);
  json.at("isolation").get_to(batch.isolation);
  batch.sandbox = json.at("sandbox");
  json.at("graphics").get_to(batch.graphics);
  batch.renderer = text_in(json.at("renderer"));
  if (!json.at("ready_ms").is_null()) batch.ready_ms = json.at("ready_ms").get<double>();
  json.at("ms").get_to(batch.ms);
  return batch;
}

Json describe(const TestResult& test) {
  Json steps = Json::array();
  for (const StepResult& step : test.steps) {
    steps.push_back({{"step", Json::parse(step.source)},
                     {"text", step.text},
                     {"status", name_of(step.status)},
                     {"at_game_ms", milliseconds(step.at_game_ms)},
                     {"game_ms", milliseconds(step.game_ms)},
                     {"log", step.log}});
  }
  Json series = Json::object();
  for (const auto& [name, samples] : test.gathered.series) {
    Json& list = series[name] = Json::array();
    for (const auto& [time, value] : samples) list.push_back(Json::array({milliseconds(time), value}));
  }
  Json crash;
  if (test.crash) {
    crash = {{"signal", text_or_null(test.crash->signal)},
             {"stack", test.crash->stack},
             {"log_tail", test.crash->log_tail}};
  }
  return {{"suite", test.suite},
          {"id", test.id},
          {"file", test.file},
          {"tags", test.tags},
          {"order", test.order},
          {"repetition", test.repetition},
          {"env", test.env},
          {"batch", test.batch ? Json(*test.batch) : Json()},
          {"status", name_of(test.status)},
          {"ms", milliseconds(test.ms)},
          {"game_ms", milliseconds(test.game_ms)},
          {"reason", text_or_null(test.reason)},
          {"failures", test.failures},
          {"steps", std::move(steps)},
          {"values", test.gathered.values},
          {"series", std::move(series)},
          {"frames", test.gathered.frames},
          {"events", test.tells_events ? Json(test.gathered.events) : Json()},
          {"saves", text_or_null(test.saves)},
          {"crash", std::move(crash)},
          {"log_tail", test.log_tail},
          {"attempts", test.attempts},
          {"flaky", test.is_flaky()},
          {"earlier_failures", test.earlier_failures},
          {"warnings", test.warnings},
          {"bounds", test.bounds},
          {"command", text_or_null(test.command)},
          {"map", test.map ? test.map->to_json() : Json()},
          {"trace", test.trace ? Json(*test.trace) : Json()},
          {"sources", test.sources}};
}

TestResult read_test(const Json& json) {
  TestResult test;
  json.at("suite").get_to(test.suite);
  json.at("id").get_to(test.id);
  json.at("file").get_to(test.file);
  json.at("tags").get_to(test.tags);
  json.at("order").get_to(test.order);
  json.at("repetition").get_to(test.repetition);
  json.at("env").get_to(test.env);
  if (!json.at("batch").is_null()) test.batch = json.at("batch").get<std::size_t>();
  test.status = status_in(json.at("status"));
  json.at("ms").get_to(test.ms);
  json.at("game_ms").get_to(test.game_ms);
  test.reason = text_in(json.at("reason"));
  json.at("failures").get_to(test.failures);
  for (const Json& step : json.at("steps")) {
    test.steps.push_back({to_text(step.at("step")), status_in(step.at("status")),
                          step.at("at_game_ms").get<double>(), step.at("game_ms").get<double>(),
                          step.value("log", Names()), step.value("text", "")});
  }
  json.at("values").get_to(test.gathered.values);
  json.at("series").get_to(test.gathered.series);
  json.at("frames").get_to(test.gathered.frames);
  test.saves = text_in(json.at("saves"));
  if (const Json& crash = json.at("crash"); !crash.is_null()) {
    test.crash = {text_in(crash.at("signal")), crash.at("stack").get<Names>(), crash.at("log_tail").get<Names>()};
  }
  json.at("log_tail").get_to(test.log_tail);
  json.at("attempts").get_to(test.attempts);
  json.at("earlier_failures").get_to(test.earlier_failures);
  // A report of an earlier release lacks these.
  json.value("bounds", Json::object()).get_to(test.bounds);
  test.tells_events = !json.value("events", Json()).is_null();
  if (test.tells_events) json["events"].get_to(test.gathered.events);
  test.warnings = json.value("warnings", Names());
  test.command = text_in(json.value("command", Json()));
  test.map = PlaceMap::read(json.value("map", Json()));
  if (const Json trace = json.value("trace", Json()); !trace.is_null()) test.trace = trace.get<Trace>();
  json.value("sources", Json::array()).get_to(test.sources);
  return test;
}

Report read_report(const Json& json) {
  Report report;
  json.at("run").get_to(report.run);
  json.at("started").get_to(report.started);
  json.at("game").get_to(report.game);
  json.at("game_build").get_to(report.game_build);
  json.at("seed").get_to(report.seed);
  json.at("ms").get_to(report.ms);
  json.at("shard").at("index").get_to(report.shard);
  json.at("shard").at("count").get_to(report.shards);
  json.at("selection").get_to(report.selection);
  report.content = text_in(json.value("content", Json()));
  report.interrupted = json.at("exit_code") == exit_interrupted;
  report.was_busy = json.at("exit_code") == exit_busy;
  json.at("errors").get_to(report.errors);
  json.at("notes").get_to(report.notes);
  for (const Json& batch : json.at("batches")) report.batches.push_back(read_batch(batch));
  for (const Json& test : json.at("tests")) report.tests.push_back(read_test(test));
  if (json.contains("coverage")) report.coverage = Coverage::from_json(json["coverage"]);
  return report;
}

// One line an item: a series would otherwise take four lines a sample.
template <class Item>
void append_list(std::string& text, const char* key, const std::vector<Item>& items) {
  text += fmt::format(",\n  \"{}\": [", key);
  for (const Item& item : items)
    text.append(&item == items.data() ? "\n    " : ",\n    ").append(to_text(describe(item)));
  text += items.empty() ? "]" : "\n  ]";
}

}  // namespace

std::string Report::to_json_text() const {
  const Json head{{"schema", 1},
                  {"run", run},
                  {"started", started},
                  {"game", game},
                  {"game_build", game_build},
                  {"seed", seed},
                  {"ms", milliseconds(ms)},
                  {"game_starts", batches.size()},
                  {"exit_code", exit_code()},
                  {"shard", {{"index", shard}, {"count", shards}}},
                  {"selection", selection},
                  {"content", text_or_null(content)},
                  {"errors", errors},
                  {"notes", notes}};
  std::string text = to_text(head, 2);
  text.resize(text.rfind('\n'));
  append_list(text, "batches", batches);
  append_list(text, "tests", tests);
  if (coverage) text += ",\n  \"coverage\": " + to_text(coverage->to_json());
  return text + "\n}\n";
}

Report Report::load(const fs::path& folder) {
  const fs::path file = folder / "report.json";
  try {
    const Json json = Json::parse(os::read_file(file));
    if (json.at("schema") != 1) throw Error("{} is of a later release of modproof: update this one", file.string());
    return read_report(json);
  } catch (const Json::exception& error) {
    throw Error("{} is no report of modproof, or is damaged: {}", file.string(), error.what());
  }
}

}  // namespace modproof
