#include "runner/fixture/privacy.hpp"

#include "os/files/path_aliases.hpp"
#include "support.hpp"

namespace modproof {
namespace {

// What is left of the file, and what is said of it.
Names after_privacy(const std::string& format, const std::string& text) {
  const Scratch scratch;
  Privacy privacy({{Pattern("file"), Pattern("^(secret|token)$"), format}});
  const fs::path copy = scratch.path / "copy";
  const bool is_kept =
      privacy.copy("file", scratch.write("file", text), os::Territory(copy), copy, fs::perms::owner_all);
  return {is_kept ? os::read_file(copy) : "(left out)",
          join({privacy.left_out().begin(), privacy.left_out().end()})};
}

TEST(Privacy, RemovesKeysByTheGrammarOfTheirFile) {
  EXPECT_THAT(
      after_privacy("lines",
                    "\xEF\xBB\xBFsecret=a\r\nname = secret\r\n# token = b\ntoken = \"\"\"\nc\n\"\"\"\nz = 1"),
      ElementsAre("name = secret\r\nz = 1", "file (secret, token)"));
  EXPECT_THAT(
      after_privacy("xml", "<a name=\"&#xE9;\"\n token = 'x y'/><secret>\n<b c=\"d\"/></secret><token v=\"1\"/>"),
      ElementsAre("<a name=\"&#xE9;\"\n/><secret/><token/>", "file (secret, token)"));
  EXPECT_THAT(after_privacy("xml", "<a token=\"\"><secret>\n</secret></a>"),
              ElementsAre("<a token=\"\"><secret>\n</secret></a>", ""));
  EXPECT_THAT(after_privacy("json", R"([{"token": "x"}])"), ElementsAre("[\n  {}\n]\n", "file (token)"));
}

TEST(Privacy, LeavesOutAFileThatItCannotRead) {
  EXPECT_THAT(after_privacy("xml", std::string("<\0a\0", 4)), ElementsAre("(left out)", "file"));
  EXPECT_THAT(after_privacy("json", "{\"token\": "), ElementsAre("(left out)", "file"));
}

TEST(PathAliases, ReplaceWholeFoldersOnly) {
  const os::PathAliases aliases{{{"/home/annabelle/mods", "."}, {"/home/annabelle", "~"}, {"/app", "."}}};
  EXPECT_EQ(aliases.in("/home/annabelle/mods/a, /home/annabelle/mods2 and /home/annabelle."),
            "./a, ~/mods2 and ~.");
  EXPECT_EQ(aliases.in("...me/annabelle/mods/init.lua:1: /home/annabelle2"), "./init.lua:1: /home/annabelle2");
  EXPECT_EQ(aliases.in("...belle/.game/a.lua:1"), "~/.game/a.lua:1");
  EXPECT_EQ(aliases.in("/app /app/a /usr/app/a"), "/app ./a /usr/app/a");
}

}  // namespace
}  // namespace modproof
