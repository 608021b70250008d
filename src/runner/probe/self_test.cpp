#include "runner/probe/self_test.hpp"

#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "protocol/picture.hpp"
#include "runner/run/execute.hpp"

namespace modproof {
namespace {

class SelfTest {
 public:
  explicit SelfTest(std::optional<os::Wine> wine) : wine_(std::move(wine)) {}

  // Each of these answers what it saw, or throws.
  std::string start() {
    const fs::path pack = tools_folder() / "self-test" / (wine_ || os::is_windows ? "windows" : "linux");
    if (!fs::exists(pack)) throw Error("{} is missing: build or install modproof again", pack.string());
    os::copy_files(pack, game_);
    os::write_file(saves_ / "score.txt", players_score);
    workspace_ = Workspace::with_suites({(game_ / "self.test.json").string()}, {game_.string(), game_.string()});
    variant_.game = Installation::require(workspace_->pack, game_);
    if (wine_) variant_.game->wine = wine_;
    const Report report = passing("start");
    const Json& guards = report.batches.at(0).sandbox;
    return fmt::format("{}; write fence: {}; network: {}", report.batches.at(0).renderer, display(guards["fence"]),
                       display(guards["network"]));
  }

  std::string clock() {
    const TestResult test = passing("clock").tests.at(0);
    return fmt::format("{:.0f} s of game time took {:.1f} s", test.game_ms / 1000, test.ms / 1000);
  }

  std::string input() {
    passing("input");
    return "the game has seen the key";
  }

  std::string capture() {
    const Report report = passing("capture");
    const Picture picture = Picture::load(report.folder / report.tests.at(0).gathered.frames.at("picture"));
    if (picture.rgb.at(0) != 0 || picture.rgb.at(2) != 255)
      throw Error("the picture is not the blue that the game drew");
    return fmt::format("{} by {}, as the game drew it", picture.width, picture.height);
  }

  std::string crash() {
    const TestResult test = failing("crash", "crashed (SIGSEGV)", 60);
    if (!test.crash || test.crash->stack.empty()) throw Error("the crash was seen, but has no stack");
    return "it fails its test, with a stack";
  }

  std::string kill() {
    failing("kill", "the game hung", 3);
    if (const auto process = os::find_process_of(variant_.game.value().program))
      throw Error("the game's process {} is still running", *process);
    return "a game that hangs is ended, with the child that it has started";
  }

  std::string put_back() {
    if (os::list_files(saves_).size() != 1 || os::read_file(saves_ / "score.txt") != players_score)
      throw Error("the saves in the game's folder have changed");
    return "the saves in the game's folder are as they were";
  }

  std::string long_paths() {
    const fs::path file = saves_ / std::string(150, 'a') / std::string(150, 'b') / "slot";
    os::write_file(file, players_score);
    passing("input");
    if (os::read_file(file) != players_score) throw Error("a save with a long path has changed");
    return "a save whose path has over 260 characters is kept";
  }

 private:
  static constexpr std::string_view players_score = "1000";

  Report run(const std::string& id, double hang_timeout_s) {
    RunObserver nobody;
    const Plan plan =
        Plan::make(*workspace_, variant_, {.selection = {.ids = {id}}, .isolation = Isolation::fresh});
    Report report = execute(plan, {.out = (root_.path() / id).string(), .hang_timeout_s = hang_timeout_s}, nobody);
    if (report.interrupted) throw Interrupted();
    if (!report.errors.empty() && report.tests.at(0).reason.empty()) throw Error(report.errors.front());
    return report;
  }

  Report passing(const std::string& id) {
    Report report = run(id, 60);
    const TestResult& test = report.tests.at(0);
    if (test.status == Status::pass) return report;
    throw Error("{}{}", test.reason, test.log_tail.empty() ? "" : "; its last line: " + test.log_tail.back());
  }

  TestResult failing(const std::string& id, const char* reason, double hang_timeout_s) {
    TestResult test = run(id, hang_timeout_s).tests.at(0);
    if (test.status != Status::fail || test.reason.find(reason) == std::string::npos)
      throw Error("expected \"{}\", got {} {}", reason, name_of(test.status), test.reason);
    return test;
  }

  std::optional<os::Wine> wine_;
  os::PrivateFolder root_;
  fs::path game_ = root_.path() / "game";
  fs::path saves_ = game_ / "saves";
  // So that `--last-failed` and `fixture capture` still mean the user's own run.
  std::shared_ptr<void> own_data_folder_ = [this, users = os::variable("MODPROOF_DATA_DIR").value_or("")] {
    os::set_variable("MODPROOF_DATA_DIR", (root_.path() / "data").string().c_str());
    return std::shared_ptr<void>(nullptr, [users](void*) { os::set_variable("MODPROOF_DATA_DIR", users.c_str()); });
  }();
  std::unique_ptr<Workspace> workspace_;
  Variant variant_;
};

}  // namespace

std::vector<Finding> run_self_test(const std::optional<os::Wine>& wine) {
  constexpr std::pair<const char*, std::string (SelfTest::*)()> parts[]{
      {"start", &SelfTest::start},       {"clock", &SelfTest::clock},          {"input", &SelfTest::input},
      {"capture", &SelfTest::capture},   {"crash", &SelfTest::crash},          {"kill", &SelfTest::kill},
      {"put-back", &SelfTest::put_back}, {"long paths", &SelfTest::long_paths}};
  SelfTest test(wine);
  std::vector<Finding> findings;
  for (const auto& [name, part] : parts) {
    Finding finding{Finding::Level::note, name, "not tried, as the game does not start"};
    try {
      if (findings.empty() || findings.front().level == Finding::Level::ok)
        finding = {Finding::Level::ok, name, (test.*part)()};
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      finding = {
          Finding::Level::problem, name, os::describe(error),
          os::is_windows && part == &SelfTest::long_paths ? "switch on LongPathsEnabled in the registry" : ""};
    }
    // It is for a bug report.
    finding.detail = os::PathAliases::of_user().in(finding.detail);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace modproof
