#include "runner/report/merge.hpp"

#include <algorithm>
#include <map>

#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "runner/report/run_folder.hpp"

namespace modproof {
namespace {

struct Part {
  fs::path folder;
  Report report;
};

// Shards belong together if they split the same tests in the same way, with the same seed.
std::string family_of(const Part& part) {
  const Report& report = part.report;
  return report.shards == 1 ? os::normal_path(part.folder).string()
                            : fmt::format("{} {} {}", report.selection, report.shards, report.seed);
}

// In the order in which they were first named.
std::vector<std::vector<Part>> group_into_runs(const std::vector<fs::path>& folders) {
  std::vector<std::vector<Part>> runs;
  std::map<std::string, std::size_t> numbers;
  for (const fs::path& folder : folders) {
    Part part{folder, Report::load(folder)};
    const std::size_t number = numbers.try_emplace(family_of(part), runs.size()).first->second;
    runs.resize(numbers.size());
    runs[number].push_back(std::move(part));
  }
  return runs;
}

void require_whole(const std::vector<Part>& run, bool has_other_runs) {
  const std::size_t shards = run.front().report.shards;
  for (const Part& part : run) {
    const Report& first = run.front().report;
    const bool has_other_build =
        !first.game_build.empty() && !part.report.game_build.empty() && first.game_build != part.report.game_build;
    if (part.report.coverage.has_value() != first.coverage.has_value())
      throw Error("only one of the shards {} and {} has coverage: give --coverage to all or to none",
                  run.front().folder.string(), part.folder.string());
    if (part.report.content == first.content && !has_other_build) continue;
    throw Error("{} and {} are shards of different content: run all on the same addons, suites, fixtures and game",
                run.front().folder.string(), part.folder.string());
  }
  for (std::size_t shard = 1; shard <= shards; ++shard) {
    const auto found = std::ranges::count(run, shard, [](const Part& part) { return part.report.shard; });
    if (found == 1) continue;
    if (found > 1) throw Error("shard {}/{} is there {} times: name each once", shard, shards, found);
    throw Error("shard {}/{} is missing from the run of {}: add its folder{}", shard, shards,
                run.front().folder.string(),
                has_other_runs ? ", and run every shard with the same tests, selection and seed" : "");
  }
}

void append(Report& merged, Part& part, const fs::path& out) {
  Report& report = part.report;
  std::map<std::size_t, std::size_t> new_index;
  for (BatchResult& batch : report.batches) {
    const std::size_t index = merged.batches.size() + 1;
    os::copy_files(batch_folder(part.folder, batch.index), batch_folder(out, index));
    new_index[std::exchange(batch.index, index)] = index;
    merged.batches.push_back(std::move(batch));
  }
  for (TestResult& test : report.tests) {
    if (test.batch) {
      const fs::path before = batch_folder("", *test.batch);
      const fs::path after = batch_folder("", new_index[*test.batch]);
      const auto move = [&](std::string& path) {
        if (!path.empty()) path = (after / fs::path(path).lexically_relative(before)).generic_string();
      };
      for (auto& [name, file] : test.gathered.frames) move(file);
      for (std::size_t i = 0; test.trace && i < test.trace->film.size(); ++i) move(test.trace->film[i].file);
      move(test.saves);
      test.batch = new_index[*test.batch];
    }
    merged.tests.push_back(std::move(test));
  }
  for (const std::string& error : report.errors) add_once(merged.errors, error);
  for (const std::string& note : report.notes) add_once(merged.notes, note);
  if (report.coverage) (merged.coverage ? *merged.coverage : merged.coverage.emplace()).add(*report.coverage);
  merged.ms += report.ms;
  merged.interrupted |= report.interrupted;
  merged.was_busy |= report.was_busy;
  if (merged.game != report.game) merged.game = merged.game_build = "";
}

}  // namespace

Report merge_reports(const std::vector<fs::path>& folders, const fs::path& out) {
  if (out.empty()) throw Error("--out is empty: name a folder for the merged report");
  for (const fs::path& folder : folders) {
    if (os::normal_path(folder) == os::normal_path(out))
      throw Error("--out must be another folder than those merged");
  }
  std::vector<std::vector<Part>> runs;
  try {
    runs = group_into_runs(folders);
    for (const std::vector<Part>& run : runs) require_whole(run, runs.size() > 1);
  } catch (const Error& error) {
    if (fs::exists(out / "report.json")) write_refusal({.errors = {error.what()}}, out);
    throw;
  }

  const RunFolder folder = make_run_folder(out);
  const Report& first = runs.front().front().report;
  Report merged{.run = os::normal_path(out).filename().string(),
                .started = first.started,
                .game = first.game,
                .game_build = first.game_build,
                .seed = first.seed,
                .selection = first.selection};
  for (std::vector<Part>& run : runs) {
    const std::size_t earlier = merged.tests.size();
    std::ranges::sort(run, {}, [](const Part& part) { return part.report.shard; });
    for (Part& part : run) append(merged, part, out);
    const std::span own = std::span(merged.tests).subspan(earlier);
    std::ranges::sort(own, {}, &TestResult::order);
    for (TestResult& test : own) test.order += earlier;
  }
  merged.conclude();
  write_results(merged, out);
  return merged;
}

}  // namespace modproof
