#include "runner/plan/selection.hpp"

#include <algorithm>

namespace modproof {
namespace {

bool has_id(const Suite& suite, const Test& test, const std::string& wanted) {
  const std::string_view own =
      wanted.starts_with(suite.name + "/") ? std::string_view(wanted).substr(suite.name.size() + 1) : wanted;
  return own == test.id || own == test.body->id || wanted == test.id;
}

// A name that matches nothing is a slip, even if the others match: the test that it meant would go unrun.
// Returns the ids that only a script which is not listed can have.
Names require_known(const std::vector<Suite>& suites, const Selection& selection) {
  std::set<std::string> tags;
  std::set<std::string> ids;
  Names unmatched = selection.ids;
  bool has_unlisted = false;
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      tags.insert(test.body->tags.begin(), test.body->tags.end());
      has_unlisted = has_unlisted || !test.body->unlisted.empty();
      if (!unmatched.empty()) ids.insert(test.id);
      std::erase_if(unmatched, [&](const std::string& id) { return has_id(suite, test, id); });
    }
  }
  if (has_unlisted) return unmatched;
  if (!unmatched.empty())
    throw Error("--id selects no test: {}", unknown_name("id", unmatched[0], {ids.begin(), ids.end()}));
  for (const std::string& tag : selection.tags) {
    if (!tags.contains(tag))
      throw Error("--tag selects no test: {}", unknown_name("tag", tag, {tags.begin(), tags.end()}));
  }
  return {};
}

bool is_selected(const Suite& suite, const Test& test, const Selection& selection) {
  const auto by_id = [&](const std::string& id) { return has_id(suite, test, id); };
  return (selection.tags.empty() ||
          std::ranges::find_first_of(test.body->tags, selection.tags) != test.body->tags.end()) &&
         (selection.ids.empty() || std::ranges::any_of(selection.ids, by_id)) &&
         (!selection.only || selection.only->contains(suite.name + "/" + test.id));
}

}  // namespace

std::vector<std::pair<const Suite*, const Test*>> select_tests(const std::vector<Suite>& suites,
                                                               const Selection& selection) {
  const Names unmatched = require_known(suites, selection);
  std::vector<std::pair<const Suite*, const Test*>> selected;
  for (const Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      // Its own tags are not known either.
      const bool may_be_meant =
          !test.body->unlisted.empty() &&
          (selection.ids.empty() || !unmatched.empty() ||
           std::ranges::any_of(selection.ids, [&](const std::string& id) { return has_id(suite, test, id); }));
      if (may_be_meant || is_selected(suite, test, selection)) selected.emplace_back(&suite, &test);
    }
  }
  for (const std::string& id : selected.empty() || selection.only || !unmatched.empty() ? Names() : selection.ids) {
    if (std::ranges::none_of(selected, [&](const auto& test) { return has_id(*test.first, *test.second, id); }))
      throw Error("--id {} has none of these tags, and would not run: drop it, or --tag", id);
  }
  if (!selected.empty()) return selected;
  if (selection.only) throw Error("--last-failed selects no test: none of these failed in the last run");
  if (selection.tags.empty()) throw Error("there is no test to run: the suites' lists of tests are empty");
  throw Error("no test has both one of these tags and one of these ids: drop --tag or --id");
}

std::vector<std::size_t> assign_shards(const std::vector<std::size_t>& group_of_test, std::size_t shards) {
  const std::size_t fair_share = (group_of_test.size() + shards - 1) / shards;
  std::vector<std::vector<std::size_t>> pieces;
  std::map<std::size_t, std::size_t> open_piece_of_group;
  for (std::size_t test = 0; test < group_of_test.size(); ++test) {
    auto [open, is_new] = open_piece_of_group.try_emplace(group_of_test[test], pieces.size());
    if (is_new || pieces[open->second].size() == fair_share) {
      open->second = pieces.size();
      pieces.emplace_back();
    }
    pieces[open->second].push_back(test);
  }
  std::ranges::stable_sort(pieces, std::greater(), [](const auto& piece) { return piece.size(); });

  std::vector<std::size_t> shard_of_test(group_of_test.size());
  std::vector<std::size_t> loads(shards);
  for (const std::vector<std::size_t>& piece : pieces) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += piece.size();
    for (const std::size_t test : piece) shard_of_test[test] = static_cast<std::size_t>(lightest - loads.begin());
  }
  return shard_of_test;
}

}  // namespace modproof
