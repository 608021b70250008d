#include "steps/words.hpp"

namespace modproof {

bool is_assignment(const Json& word) {
  return word.is_string() && word.get<std::string>().find('=') != std::string::npos;
}

void expect_words(const std::vector<Json>& words, std::size_t least, std::size_t most) {
  if (words.size() < least) throw WrongArguments("too few arguments");
  if (words.size() > most) throw WrongArguments("too many arguments");
}

Json with_assignments(Json object, const std::vector<Json>& words, std::size_t first) {
  for (std::size_t i = first; i < words.size(); ++i) {
    if (!is_assignment(words[i])) throw invalid_request("expected key=value, got {}", to_text(words[i]));
    const auto& word = words[i].get_ref<const std::string&>();
    const std::size_t sign = word.find('=');
    object[word.substr(0, sign)] = json_or_text(word.substr(sign + 1));
  }
  return object;
}

Json object_of_words(const std::vector<Json>& words, const std::string& first_key) {
  expect_words(words, 1, SIZE_MAX);
  const Json& first = words[0];
  if (first.is_object()) return with_assignments(first, words, 1);
  if (is_assignment(first)) return with_assignments(Json::object(), words, 0);
  // A key may be named 1.
  if (!first_key.empty())
    return with_assignments({{first_key, first.is_number() ? Json(display(first)) : first}}, words, 1);
  expect_words(words, 2, SIZE_MAX);
  return with_assignments({{display(first), words[1]}}, words, 2);
}

Json step_of(const std::string& verb, Json operand) {
  Json step{{verb, std::move(operand)}};
  if (step[verb].is_object() && step[verb].contains("timeout_s")) {
    Json limit = step[verb]["timeout_s"];
    step[verb].erase("timeout_s");
    step["timeout_s"] = std::move(limit);
  }
  return step;
}

}  // namespace modproof
