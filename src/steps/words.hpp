// Steps as a person types them: `wait event start timeout_s=5`.
#pragma once

#include "protocol/failure.hpp"

namespace modproof {

// As in "count=2".
bool is_assignment(const Json& word);

// A command has not got the arguments that it takes. Its usage is added to the message.
class WrongArguments : public CommandError {
 public:
  explicit WrongArguments(const std::string& message) : CommandError(Cause::invalid, message) {}
};

void expect_words(const std::vector<Json>& words, std::size_t least, std::size_t most);
// `object`, with the key=value words from `first` on.
Json with_assignments(Json object, const std::vector<Json>& words, std::size_t first);
// The first word is the value of `first_key`. Without such a key, it is a key itself, and the second its value.
Json object_of_words(const std::vector<Json>& words, const std::string& first_key);
// With any timeout_s taken out of the operand.
Json step_of(const std::string& verb, Json operand);

}  // namespace modproof
