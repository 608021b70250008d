// Which tests run, in which starts, and which cannot.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/installation/installation.hpp"
#include "runner/sandbox/start_spec.hpp"
#include "runner/suite/workspace.hpp"
#include "steps/internal.hpp"

namespace modproof {

enum class Isolation : std::uint8_t { snapshot, shared, fresh };
const Names& isolation_names();

struct Shard {
  std::size_t index = 1;  // from 1
  std::size_t count = 1;
};

struct Selection {
  Names tags;
  Names ids;
  std::optional<std::set<std::string>> only;  // as suite/id
  Shard shard;
};

struct PlanOptions {
  Selection selection;
  std::optional<Isolation> isolation;
  std::optional<std::size_t> jobs;
  std::size_t repeat = 1;
  bool shuffle = false;
  bool headed = false;
  bool attach = false;
  std::set<std::string> first;  // as suite/id: these run before the others
};

// What the tests run on, apart from where they come from.
struct Variant {
  std::optional<Installation> game;  // without one, rows are taken on trust
  std::int64_t seed = 1;
  Names without;                                      // addons, or parts of them, that no test gets
  std::map<std::string, std::string> other_versions;  // by id, as AddonCatalog::add_by_path names them
};

// A function that a test names.
struct PlannedFunction {
  internal::FunctionCall call;
  bool changes_variant = false;  // at its first restart
};

struct PlannedTest {
  const Suite* suite;
  const Test* test;
  std::size_t order;       // in the whole selection, before it is split into shards
  std::size_t repetition;  // from 1
  std::shared_ptr<const StartSpec> spec;
  std::string obstacle;  // why it cannot run; empty if it can
  bool is_unavailable;   // the obstacle is something that this machine lacks, not a fault of the test
  bool measures_frames;
  std::vector<PlannedFunction> functions;                 // in the order of its steps
  std::vector<std::shared_ptr<const StartSpec>> changes;  // likewise, for each restart that changes the variant

  bool runs() const { return obstacle.empty() && test->body->skip.empty(); }
};

struct Batch {
  std::shared_ptr<const StartSpec> spec;
  std::vector<std::size_t> tests;  // in Plan::tests, in the order in which they run
  bool starts = false;             // false if none of them runs
  bool runs_alone = false;
  double work = 0;  // a guess at its length, in game seconds
  Isolation isolation = Isolation::snapshot;
  bool is_urgent = false;
};

struct Plan {
  const Workspace* workspace = nullptr;
  Variant variant;
  PlanOptions options;
  std::vector<PlannedTest> tests;  // in the order of the files
  std::vector<Batch> batches;      // those that start come first
  Isolation isolation = Isolation::snapshot;
  std::size_t jobs = 1;     // starts at a time
  std::string fingerprint;  // of the whole selection, which the shards of one run have in common
  std::string content;      // of a shard: likewise, of all that is tested
  Names notes;

  // Throws if nothing is selected.
  static Plan make(Workspace& workspace, const Variant& variant, const PlanOptions& options);

  std::size_t game_starts() const;
  // For tests that turn out to need graphics, or a pad too, once they run.
  std::vector<Batch> batches_with_more(const std::map<std::size_t, Lacks>& lacking) const;
};

}  // namespace modproof
