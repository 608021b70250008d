

#include "cli/annotations.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "runner/report/merge.hpp"
#include "runner/report/run_folder.hpp"

namespace modproof::cli {
namespace {

struct MergeOptions {
  Names folders;
  std::string out;
  bool json = false;
};

int merge(const MergeOptions& options) {
  if (options.folders.empty()) throw Error("merge: name the folders of the reports");
  const Report report = merge_reports({options.folders.begin(), options.folders.end()}, options.out);
  remember_run(options.out, &report);
  write_job_summary(report);
  print_report(report, options.out, options.json);
  return report.exit_code();
}

}  // namespace

void add_merge(Flags program) {
  const Flags verb = program.verb("merge", "Makes one report of several shards or runs");
  MergeOptions& options = options_for(verb, merge);
  verb.list("folders", "DIR", options.folders, "The folders of the reports");
  verb.required("--out", "DIR", options.out, "Where the merged report goes");
  verb.flag("--json", options.json, "Prints JSON");
}

}  // namespace modproof::cli
