#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/error.hpp"
#include "protocol/document.hpp"

namespace modproof {

// What a check or a step expected, and what it found.
struct Mismatch {
  std::string check;
  std::string expected;
  Json actual;

  Names differences;  // where the two part, if they are tables

  std::string contrast() const {
    return fmt::format("expected {}, got {}{}{}", expected, display(actual), differences.empty() ? "" : "\n  ",
                       join(differences, "\n  "));
  }
  std::string describe() const { return fmt::format("{}: {}", check, contrast()); }
};
inline void to_json(Json& json, const Mismatch& mismatch) {
  json = {{"check", mismatch.check}, {"expected", mismatch.expected}, {"actual", mismatch.actual}};
  if (!mismatch.differences.empty()) json["differences"] = mismatch.differences;
}

inline void from_json(const Json& json, Mismatch& mismatch) {
  mismatch = {json.at("check").get<std::string>(), json.at("expected").get<std::string>(), json.at("actual"),
              json.value("differences", Names())};
}

enum class Cause : std::uint8_t {
  failed,   // the game or the mod did not do what was asked: the test fails
  invalid,  // the request makes no sense: the test cannot be judged
  absent,   // not there now: a wait goes on, anything else cannot be judged
};

class CommandError : public Error {
 public:
  CommandError(Cause why, const std::string& message) : Error(message), cause(why) {}
  explicit CommandError(Mismatch found) : Error(found.describe()), mismatch(std::move(found)) {}

  Cause cause = Cause::failed;
  std::optional<Mismatch> mismatch;
};

template <class... Args>
CommandError invalid_request(fmt::format_string<Args...> format, Args&&... args) {
  return {Cause::invalid, fmt::format(format, std::forward<Args>(args)...)};
}

// Applies a reader of documents to a value that came in a request, and throws what it finds wrong.
template <class Reader>
auto read_strictly(const Json& value, const Reader& reader) {
  std::vector<Problem> problems;
  auto result = reader(Node(value, nullptr, "", problems));
  if (!problems.empty())
    throw invalid_request("{}{}{}", problems[0].path, problems[0].path.empty() ? "" : ": ", problems[0].message);
  return result;
}

}  // namespace modproof
