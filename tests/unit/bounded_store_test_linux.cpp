#include "runner/guard/bounded_store.hpp"
#include "support.hpp"

namespace modproof {
namespace {

TEST(BoundedStore, DropsTheOldestButNeverTheLatest) {
  const Scratch scratch;
  for (const char* name : {"1/a", "2/a", "3/a"}) fs::resize_file(scratch.write(name, ""), 400 << 20);
  remove_oldest_beyond_limit(os::list_folder(scratch.path));
  EXPECT_THAT(os::list_files(scratch.path), ElementsAre("2/a", "3/a"));
  fs::resize_file(scratch.write("4/a", ""), 1100 << 20);
  remove_oldest_beyond_limit(os::list_folder(scratch.path));
  EXPECT_THAT(os::list_files(scratch.path), ElementsAre("4/a"));
}

}  // namespace
}  // namespace modproof
