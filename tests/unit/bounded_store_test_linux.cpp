#include "runner/guard/bounded_store.hpp"
#include "support.hpp"

namespace modproof {
namespace {

TEST(BoundedStore, DropsBulkBeforeASmallFile) {
  const Scratch scratch;
  scratch.write("1/small", "precious");
  for (const char* name : {"1/a", "2/a", "3/a"}) fs::resize_file(scratch.write(name, ""), 400 << 20);
  EXPECT_THAT(remove_largest_beyond_limit(os::list_folder(scratch.path)), ElementsAre(scratch.path / "1"));
  EXPECT_THAT(os::list_files(scratch.path), ElementsAre("1/small", "2/a", "3/a"));
  fs::resize_file(scratch.write("4/a", ""), 400 << 20);
  remove_oldest_beyond_limit(os::list_folder(scratch.path));
  EXPECT_THAT(os::list_files(scratch.path), ElementsAre("3/a", "4/a"));
}

TEST(BoundedStore, KeepsASmallFileAfterAnyNumberOfOthers) {
  const Scratch scratch;
  for (int number = 0; number < 1100; ++number) scratch.write(fmt::format("{:04}/save", number), "precious");
  EXPECT_TRUE(remove_largest_beyond_limit(os::list_folder(scratch.path)).empty());
  EXPECT_EQ(os::list_files(scratch.path).size(), 1100U);
}

}  // namespace
}  // namespace modproof
