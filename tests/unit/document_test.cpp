#include <random>

#include "cli/shell/shell_line.hpp"
#include "protocol/log_search.hpp"
#include "protocol/value_path.hpp"
#include "runner/report/text.hpp"
#include "support.hpp"

namespace modproof {
namespace {

std::string errors_in(const std::string& source) { return join(Document("f", source).errors(), "\n"); }

TEST(Document, PointsAtTheValueWithItsLine) {
  const Document document("f", "{\n  // é\n  \"é\": 1/* x */, \"b\": [2, \"3\"]\n}");
  document.root().members()[1].items()[1].number();
  EXPECT_THAT(document.errors(),
              ElementsAre("f:3:27: error: b[1]: expected a number, got \"3\": remove the quotes\n"
                          "      \"é\": 1/* x */, \"b\": [2, \"3\"]\n"
                          "                              ^"));
}

TEST(Document, ReadsFilesAsPeopleSaveThem) {
  const Document document("f", "\xEF\xBB\xBF{\r\n\t\"a\":  3.0 // three\r\n}\r\n");
  EXPECT_EQ(document.root().members()[0].integer(), 3);
  EXPECT_FALSE(document.has_errors());
}

TEST(Document, NamesTheCauseOfASyntaxError) {
  EXPECT_THAT(errors_in("[1,\n]"), HasSubstr("f:2:1: error: remove the trailing comma"));
  EXPECT_THAT(errors_in("{“a”: 1}"), HasSubstr("straight double quotes"));
  EXPECT_THAT(errors_in(std::string("\xFF\xFE{\0}\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(errors_in("[\"caf\xE9\"]"), HasSubstr("save it as UTF-8"));
  EXPECT_THAT(errors_in(R"(["\["])"), HasSubstr("backslash"));
  EXPECT_THAT(errors_in("{\"a\": [1"), HasSubstr("ends early"));
  EXPECT_THAT(errors_in(" "), HasSubstr("no JSON"));
  EXPECT_THAT(errors_in(R"({"a": [{"b": 1, "b": 2}]})"),
              HasSubstr("f:1:17: error: a[0].b: the key \"b\" is repeated"));
}

TEST(Document, HasLimits) {
  EXPECT_EQ(errors_in(std::string(64, '[') + std::string(64, ']')), "");
  EXPECT_THAT(errors_in(std::string(65, '[') + std::string(65, ']')), HasSubstr("limit of 64"));
  const Scratch scratch;
  const fs::path file = scratch.write("big", std::string(max_document_bytes + 1, ' '));
  EXPECT_THAT(error_of([&] { const Document document(file); }), HasSubstr("limit of 16 MiB"));
}

TEST(Names, SuggestsOnlyWhatIsNear) {
  EXPECT_EQ(near_miss("stpes", {"tags", "steps"}), "steps");
  EXPECT_EQ(near_miss("Track", {"laps", "track"}), "track");
  EXPECT_EQ(near_miss("colour", {"laps", "track"}), std::nullopt);
}

TEST(ValuePath, SplitsShapeAndIndices) {
  const ValuePath path = *ValuePath::parse("a[3].b[left][0].c");
  EXPECT_EQ(path.shape, "a[].b[][].c");
  EXPECT_THAT(path.indices, ElementsAre("3", "left", "0"));
  for (const char* malformed : {"", "a.", ".a", "a[", "a[]", "a b", "a[0]b", "a[[0]]"}) {
    EXPECT_FALSE(ValuePath::parse(malformed)) << malformed;
  }
}

TEST(LogFile, ReadsWholeLinesWithinSpans) {
  const Scratch scratch;
  const LogFile log(scratch.write("log", "one\r\n" + std::string(200'000, 'x') + "end\ntwo\nunfinished"));
  EXPECT_EQ(LogSearch().count(log, Pattern("^one$|two")), 2U);
  EXPECT_EQ(LogSearch({5, log.size()}).count(log, Pattern("one|two")), 1U);
  EXPECT_EQ(LogSearch().count(log, Pattern("end")), 1U);
  EXPECT_THAT(log.tail({0, log.size()}, 3, max_log_line),
              ElementsAre(std::string(200'000, 'x') + "end", "two", "unfinished"));
  EXPECT_EQ(log.scan({0, log.size()}, [](std::uint64_t, std::string_view) { return true; }), log.size() - 10);
}

TEST(LogSearch, FindsWhatAReadingFromTheStartWould) {
  const Scratch scratch;
  const LogFile log(scratch.path / "log");
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Names lines;
  std::set<std::size_t> taken;
  LogSearch search;
  const Names forms{"^tick {} ",  "ticks? {}\\b",   "tick {}0*\\.",  "tock|tick {} ", "(?i)TICK {} ",
                    "ti[c]k {} ", "tickx{{0}} {} ", "k {} \\w+\\.$", "tick\\x20{} ",  "(tock)?ick {}"};
  for (int round = 0; round < 600; ++round) {
    for (auto more = random() % 8; more > 0; --more)
      log.write_line(
          lines.emplace_back(fmt::format("tick {} {}.", random() % 300, std::string(random() % 90, 'x'))));
    const Pattern pattern(fmt::format(fmt::runtime(forms[random() % forms.size()]), random() % 300));
    std::optional<std::string> first;
    std::size_t count = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (!pattern.found_in(lines[i])) continue;
      ++count;
      if (!first && taken.insert(i).second) first = lines[i];
    }
    ASSERT_EQ(search.take(log, pattern, std::nullopt), first) << pattern.source();
    ASSERT_EQ(search.count(log, pattern), count) << pattern.source();
  }
  EXPECT_GT(taken.size(), 300U);
}

TEST(Pattern, RefusesARunawaySearch) {
  EXPECT_THAT(error_of([] { Pattern("(x+x+)+[yz]").found_in(std::string(5000, 'x')); }),
              HasSubstr("takes too long"));
}

TEST(Request, ClampsItsTimeoutAndKnowsWhenItExpires) {
  const auto patience = [](const char* timeout) {
    return Request::parse(fmt::format(R"({{"cmd":"a","timeout":{}}})", timeout)).patience_s();
  };
  EXPECT_EQ(patience("0"), 0.5);
  EXPECT_EQ(patience("null"), 29);
  EXPECT_EQ(patience("1e9"), 599);
}

TEST(ShellLine, SplitsWordsButNotQuotesOrBrackets) {
  const Request request =
      cli::read_shell_line(R"(as 7 go a[0].b "two words" '3' 3 {"k": [1, " }"]} x='a b' "\[y\]" # no)");
  EXPECT_EQ(request.as, 7);
  EXPECT_EQ(request.command, "go");
  EXPECT_EQ(to_text(request.args), R"(["a[0].b","two words","3",3,{"k":[1," }"]},"x=a b","\\[y\\]"])");
  EXPECT_THAT(error_of([] { cli::read_shell_line("go \"open"); }), HasSubstr("closing"));
}

}  // namespace
}  // namespace modproof
