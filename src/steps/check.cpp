#include "steps/check.hpp"

#include <algorithm>

namespace modproof {

#define MODPROOF_TYPE(name) CheckType name();
#include "check_types.inc"
#undef MODPROOF_TYPE

namespace {

std::vector<CheckType> check_types() {
#define MODPROOF_TYPE(name) name(),
  return {
#include "check_types.inc"
  };
#undef MODPROOF_TYPE
}

}  // namespace

Checks read_checks(const Node& list) {
  const std::vector<CheckType> types = check_types();
  Names keys;
  for (const CheckType& type : types) keys.emplace_back(type.key);
  Checks checks;
  for (const Node& item : list.items()) {
    const std::optional<Node> chosen = choose_key(item, "check", keys);
    if (!chosen) continue;
    Form form(item);
    const std::shared_ptr<Check> check = std::ranges::find(types, chosen->key(), &CheckType::key)->read(form);
    check->offset = item.offset();
    checks.push_back(check);
  }
  return checks;
}

Json schema_of_checks() {
  Json all = Json::array();
  for (const CheckType& type : check_types()) all.push_back(Form::schema_of(type.read));
  return {{"anyOf", std::move(all)}};
}

void tell_needs(const Checks& checks, Needs& needs) {
  for (const auto& check : checks) {
    if (auto flaw = check->flaw()) needs.flaws.push_back(std::move(*flaw));
    check->tell(needs);
  }
}

std::string Judgement::describe() const {
  Names lines = errors;
  for (const Mismatch& mismatch : mismatches) lines.push_back(mismatch.describe());
  return join(lines, "\n");
}

Judgement judge(const Checks& checks, Evidence& evidence) {
  Judgement judgement;
  for (const auto& check : checks) {
    if (judgement.holds()) judgement.offset = check->offset;
    try {
      if (const auto flaw = check->flaw()) throw CommandError(Cause::invalid, *flaw);
      const Mismatches found = check->judge(evidence);
      judgement.mismatches.insert(judgement.mismatches.end(), found.begin(), found.end());
    } catch (const CommandError& error) {
      if (error.cause == Cause::failed) {
        judgement.mismatches.push_back({"check", "a value to judge", error.what()});
      } else {
        judgement.errors.emplace_back(error.what());
      }
    }
  }
  return judgement;
}

}  // namespace modproof
