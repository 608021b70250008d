// The checks of a test file. Each kind is one file, types/<name>_check.cpp.
#pragma once

#include <memory>

#include "steps/evidence.hpp"
#include "steps/form.hpp"
#include "steps/needs.hpp"

namespace modproof {

using Mismatches = std::vector<Mismatch>;

class Check {
 public:
  virtual ~Check() = default;

  // For the page: "the event lap".
  virtual std::string text() const = 0;
  virtual void tell(Needs& /*needs*/) const {}
  // Why it could not fail, or not hold, whatever the game does, with what to write instead.
  virtual std::optional<std::string> flaw() const { return std::nullopt; }
  // Throws CommandError if it cannot be judged.
  virtual Mismatches judge(Evidence& evidence) const = 0;

  std::uint32_t offset = 0;  // in its file
};

using Checks = std::vector<std::shared_ptr<const Check>>;

struct CheckType {
  const char* key;  // by which a check is known to be of this kind
  std::shared_ptr<Check> (*read)(Form& form);
};

// For a class whose constructor takes the form.
template <class Kind>
CheckType check_type(const char* key) {
  return {key, [](Form& form) -> std::shared_ptr<Check> { return std::make_shared<Kind>(form); }};
}

Checks read_checks(const Node& list);
Json schema_of_checks();
void tell_needs(const Checks& checks, Needs& needs);

struct Judgement {
  std::vector<Mismatch> mismatches;
  Names errors;              // of checks that could not be judged
  std::uint32_t offset = 0;  // of the first that does not hold

  bool holds() const { return mismatches.empty() && errors.empty(); }
  std::string describe() const;
};

// Judges every check, whatever becomes of the others.
Judgement judge(const Checks& checks, Evidence& evidence);

}  // namespace modproof
