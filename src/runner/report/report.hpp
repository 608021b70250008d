// What a run found. docs/results.md describes report.json.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/files/path_aliases.hpp"
#include "runner/report/coverage.hpp"
#include "runner/report/place_map.hpp"
#include "runner/report/trace.hpp"
#include "steps/record.hpp"

namespace modproof {

enum class Status : std::uint8_t { not_run, pass, fail, error, skipped };
const char* name_of(Status status);

constexpr int exit_failed = 1;
constexpr int exit_error = 2;
constexpr int exit_busy = 3;
constexpr int exit_interrupted = 130;

constexpr std::size_t longest_reason = 4000;

struct StepResult {
  std::string source;  // as JSON
  Status status = Status::not_run;
  double at_game_ms = 0;
  double game_ms = 0;
  Names log;         // the last lines that came meanwhile
  std::string text;  // in words; empty in a report of an earlier release
};

struct Crash {
  std::string signal;  // empty for a hang, an exit or an exception
  Names stack;
  Names log_tail;
};

struct TestResult {
  std::string suite;
  std::string id;
  std::string file;
  Names tags;
  std::size_t order = 0;
  std::size_t repetition = 1;
  std::string env;
  std::optional<std::size_t> batch;
  Status status = Status::not_run;
  double ms = 0;
  double game_ms = 0;
  std::string reason;
  bool is_refused = false;  // its error is that the game or the pack declines what it asks for
  std::vector<Mismatch> failures;
  std::vector<StepResult> steps;
  Gathered gathered;         // with the frames' paths from the report
  bool tells_events = true;  // which a report of an earlier release does not
  std::string saves;         // from the report too; empty if it changed none
  Names log_tail;            // of a test that did not pass
  std::optional<Crash> crash;
  std::size_t attempts = 0;
  Names earlier_failures;
  Names warnings;
  std::map<std::string, std::map<std::string, double>> bounds;  // for each series, what its checks ask for
  std::string command;                                          // runs it again
  std::optional<PlaceMap> map;                                  // of a test that failed
  std::optional<Trace> trace;                                   // likewise
  std::vector<Excerpt> sources;                                 // likewise: the test's own first

  bool is_flaky() const { return status == Status::pass && !earlier_failures.empty(); }

  // The id, and which repetition it is.
  std::string title() const;

  // Call once all is judged. What is too large to be read gives way to its start.
  void cut_for_display();
  void put_in(const os::PathAliases& aliases);
};

struct BatchResult {
  std::size_t index = 0;
  std::string env;
  Names addons;
  std::string isolation;
  Json sandbox;
  bool graphics = false;
  std::string renderer;
  std::optional<double> ready_ms;
  double ms = 0;
};

struct Report {
  fs::path folder;  // where a run has written it
  std::string run;
  std::string started;
  std::string game;
  std::string game_build;
  std::int64_t seed = 1;
  double ms = 0;
  std::size_t shard = 1;
  std::size_t shards = 1;
  std::string selection;
  std::string content;  // of a shard: a fingerprint of all that is tested
  bool interrupted = false;
  bool was_busy = false;  // somebody else had the game
  Names errors;
  Names notes;
  std::vector<BatchResult> batches;
  std::vector<TestResult> tests;
  std::optional<Coverage> coverage;
  // For the page of a verb that is no plain run: what it has found, and lists by their titles.
  std::string headline;
  std::vector<std::pair<std::string, Names>> lists;

  std::size_t count(Status status) const;

  // Adds the error that no test ran, if that is so. A shard cannot tell, and leaves it to the merge.
  void conclude();

  int exit_code() const;

  // "5 passed, 1 failed"
  std::string summary() const;

  // Without the paths that are the user's alone.
  Report published() const;

  std::string to_json_text() const;
  static Report load(const fs::path& folder);

  // report.json, junit.xml, the page and any lcov.info, as they may be published.
  void write(const fs::path& to) const;
};

fs::path batch_folder(const fs::path& run_folder, std::size_t index);

}  // namespace modproof
