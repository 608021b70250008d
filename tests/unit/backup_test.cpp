#include "runner/guard/backup.hpp"

#include <random>

#include "os/files/territory.hpp"
#include "runner/guard/mirror.hpp"
#include "support.hpp"

namespace modproof {
namespace {

// Puts a file, a folder, a link to `outside` or nothing at a few names.
void scramble(const fs::path& path, const fs::path& outside, std::mt19937& random, int depth = 0) {
  const auto choice = random() % 6;
  if (choice < 4 || !fs::is_directory(fs::symlink_status(path))) os::Territory(path).remove();
  if (choice == 1) os::write_file(path, std::to_string(random() % 3));
  if (choice == 2 && !os::is_windows) fs::create_directory_symlink(outside, path);
  if (choice < 3 || depth == 3) return;
  fs::create_directory(path);
  for (const char* name : {"a", "b", "c"}) scramble(path / name, outside, random, depth + 1);
}

TEST(Mirror, TurnsAnyTreeIntoAnyOtherAndNeverFollowsALink) {
  const Scratch scratch;
  const fs::path outside = scratch.write("outside/a", "precious").parent_path();
  const std::string untouched = hash_of_tree(outside);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int round = 0; round < 300; ++round) {
    scramble(scratch.path / "from", outside, random);
    scramble(scratch.path / "to", outside, random);
    const std::string wanted = hash_of_tree(scratch.path / "from");
    mirror(scratch.path / "from", scratch.path / "to");
    ASSERT_EQ(os::list_files(scratch.path / "to"), os::list_files(scratch.path / "from"));
    ASSERT_EQ(hash_of_tree(scratch.path / "to"), wanted);
    ASSERT_EQ(hash_of_tree(outside), untouched);
  }
}

TEST(Backup, IsNotUpsetByWhatAKilledPutBackLeft) {
  const Scratch scratch;
  const fs::path saves = scratch.write("saves/slot", "old").parent_path();
  const Backup backup = Backup::take(scratch.path / "backup", {saves}, "a test");
  scratch.write("saves/.modproof-partial", "ol");
  EXPECT_TRUE(Backup::take(scratch.path / "found", {saves}, "a test").is_whole());
  backup.put_back({saves});
  EXPECT_THAT(os::list_files(saves), ElementsAre("slot"));
}

TEST(Backup, PutsBackWhatChangedAndNothingFromADamagedCopy) {
  const Scratch scratch;
  const fs::path save = scratch.write("saves/slot", "old");
  const fs::path absent = scratch.path / "absent";
  Backup::take(scratch.path / "backup", {save.parent_path(), absent}, "a test");
  const Backup backup = Backup::load(scratch.path / "backup");
  EXPECT_THAT(backup.changed(), ElementsAre());

  scratch.write("saves/slot", "new");
  scratch.write("absent/file", "");
  EXPECT_THAT(backup.changed(), ElementsAre(save.parent_path(), absent));
  scratch.write("backup/files/1/slot", "odd");
  EXPECT_THAT(error_of([&] { backup.put_back(backup.changed()); }), HasSubstr("damaged"));
  EXPECT_EQ(os::read_file(save), "new");

  scratch.write("backup/files/1/slot", "old");
  backup.put_back(backup.changed());
  EXPECT_EQ(os::read_file(save), "old");
  EXPECT_FALSE(fs::exists(absent));
}

}  // namespace
}  // namespace modproof
