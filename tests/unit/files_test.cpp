#include "runner/report/report.hpp"
#include "runner/sandbox/delivery.hpp"
#include "runner/sandbox/folder_state.hpp"
#include "support.hpp"

namespace modproof {
namespace {

TEST(FolderState, PutsEverythingBackAndNeverFollowsALink) {
  const Scratch scratch;
  const fs::path box = scratch.path / "box";
  const fs::path outside = scratch.write("outside/kept", "precious");
  scratch.write("box/saves/kept", "old");
  scratch.write("box/changed", "old");
  scratch.write("box/large", std::string(300'000, 'a'));
  FolderState before({box}, scratch.path / "store");
  const auto changed = [&] {
    Names names;
    for (const auto& change : before.changes()) names.push_back(fs::path(change.first).filename().string());
    return names;
  };

  scratch.write("box/changed", "new");
  scratch.write("box/saves/kept", "old");
  scratch.write("box/added/file", "new");
  scratch.write("box/large", std::string(200'000, 'a') + "b");
  EXPECT_THAT(changed(), ElementsAre("added", "file", "changed", "large"));
  fs::remove_all(box / "saves");
  os::Territory(box).link(outside.parent_path(), box / "saves");

  EXPECT_TRUE(before.restore(before.changes()));
  EXPECT_THAT(os::list_files(box), ElementsAre("changed", "large", "saves/kept"));
  EXPECT_THAT(changed(), ElementsAre());
  EXPECT_EQ(os::read_file(box / "large"), std::string(300'000, 'a'));
  EXPECT_EQ(os::read_file(outside), "precious");
}

TEST(Territory, RefusesWhatLeadsElsewhere) {
  const Scratch scratch;
  const fs::path kept = scratch.write("outside/kept", "precious");
  const fs::path box = scratch.write("box/own", "").parent_path();
  const os::Territory own(box);
  std::vector<fs::path> ways_out{kept, box / "../outside/kept", box / "..", box / "missing/../../outside",
                                 box / ""};
  if (!os::is_windows) {
    own.link(kept.parent_path(), box / "link");
    ways_out.insert(ways_out.end(), {box / "link/kept", box / "missing/../link/kept", box / "link/."});
  }
  for (const fs::path& path : ways_out) {
    EXPECT_THAT(error_of([&] { own.remove(path); }), HasSubstr("leads out of")) << path;
    EXPECT_THAT(error_of([&] { own.write(path, ""); }), HasSubstr("leads out of")) << path;
    EXPECT_THAT(error_of([&] { own.link(box, path); }), HasSubstr("leads out of")) << path;
    EXPECT_THAT(error_of([&] { own.move(box / "own", path); }), HasSubstr("leads out of")) << path;
  }
  own.remove();
  EXPECT_THAT(os::list_files(scratch.path), ElementsAre("outside/kept"));
  EXPECT_EQ(os::read_file(kept), "precious");
}

TEST(Paths, AreUtf8) {
  const Scratch scratch;
  scratch.write("é 日本 🎮", "text");
  EXPECT_EQ(os::list_folder(scratch.path).at(0).filename().u16string(), u"é 日本 🎮");
}

TEST(Delivery, LaysAnAddonOverTheGameWithoutTouchingEither) {
  const Scratch scratch;
  scratch.write("game/gui/a", "game's a");
  scratch.write("game/gui/b", "game's b");
  scratch.write("one/data/gui/a", "one's a");
  scratch.write("two/data/gui/a", "two's a");
  const Addon one = Addon::load(scratch.path / "one");
  Addon two = Addon::load(scratch.path / "two");
  const auto deliver = [&](const char* box) {
    const std::string root = (scratch.path / box).string();
    const Placeholders folders{{"home", root}, {"overlay", root}, {"data", (scratch.path / "game").string()}};
    const Installation game{{}, {}, Bindings({}, std::nullopt, ""), {}};
    InPlace in_place(racing_pack(), game, root, {});
    AddonCopies copies(fs::path(root) / "addons");
    const os::Territory sandbox(root);
    return Delivery{racing_pack(), folders, sandbox, {}, in_place, copies, {}}.deliver({&one, &two});
  };
  EXPECT_THAT(error_of([&] { deliver("clash"); }),
              HasSubstr("the addon one did not load: two also has data/gui/a"));

  two.requirements.push_back({"one", ""});
  EXPECT_EQ(to_text(deliver("box")[1].content), R"([{"folder":"data","name":"gui/a","replaces":true}])");
  EXPECT_EQ(os::read_file(scratch.path / "box/data/gui/a"), "two's a");
  EXPECT_EQ(os::read_file(scratch.path / "box/data/gui/b"), "game's b");
  scratch.write("box/data/gui/a", "the game has written this");
  EXPECT_EQ(os::read_file(scratch.path / "two/data/gui/a"), "two's a");
  EXPECT_EQ(os::read_file(scratch.path / "game/gui/a"), "game's a");
  EXPECT_EQ(os::read_file(scratch.path / "one/data/gui/a"), "one's a");
}

Report with_statuses(const std::vector<Status>& statuses) {
  Report report;
  for (const Status status : statuses) report.tests.push_back({.status = status});
  report.conclude();
  return report;
}

TEST(Report, TheHighestExitCodeWins) {
  EXPECT_EQ(with_statuses({Status::pass, Status::skipped}).exit_code(), 0);
  EXPECT_EQ(with_statuses({Status::pass, Status::fail}).exit_code(), 1);
  EXPECT_EQ(with_statuses({Status::fail, Status::error}).exit_code(), 2);
  EXPECT_EQ(with_statuses({Status::skipped}).exit_code(), 2);
  EXPECT_EQ(with_statuses({Status::pass, Status::not_run}).exit_code(), 2);
}

TEST(Report, ReadsBackAllThatItWrites) {
  Report report = with_statuses({Status::fail});
  report.batches.push_back({1, "boot", {"a"}, "snapshot", {{"fence", "none"}}, true, "soft", 5, 6});
  TestResult& test = report.tests[0];
  test.batch = 1;
  test.failures = {{"c", "e", 1.5}};
  test.steps = {{R"({"home":true})", Status::fail, 1, 2}};
  test.gathered = {{{"v", true}}, {{"s", {{16.667, 2}}}}, {{"f", "batches/1/frames/f.png"}}};
  test.crash = {"SIGSEGV", {"frame"}, {"line"}};
  const Scratch scratch;
  report.write(scratch.path);
  EXPECT_EQ(Report::load(scratch.path).to_json_text(), report.to_json_text());
  EXPECT_EQ(to_text(Json::parse(report.to_json_text())["tests"][0]["series"]), R"({"s":[[16.667,2]]})");
}

}  // namespace
}  // namespace modproof
