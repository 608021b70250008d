// A test file, parsed. docs/test-file.md describes it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pack/environment.hpp"
#include "runner/addon/catalog.hpp"
#include "steps/step.hpp"

namespace modproof {

constexpr std::string_view suite_suffix = ".test.json";

// Of one command, with matrices and repetitions.
constexpr std::size_t max_tests = 200'000;

// What the tests of one matrix have in common.
struct TestBody {
  std::string id;
  Names tags;
  std::vector<Step> steps;  // the suite's setup, then the test's own
  std::size_t setup_steps = 0;
  Checks checks;
  Needs needs;  // of all those
  std::vector<Pattern> allowed_lines;
  double timeout_s = default_test_timeout_s;
  bool fresh = false;
  bool is_lenient = false;       // a step that does not work is passed over
  std::optional<bool> graphics;  // whether it needs them, where its steps do not tell
  Names addons;
  std::string skip;
  std::string expect_fail;
  std::uint32_t offset = 0;  // in a suite
  std::size_t line = 0;      // or else in a script

  // For one that stands for all the tests of a script: why they are not listed.
  std::string unlisted;
  bool is_unavailable = false;
};

struct Test {
  std::string id;  // for a matrix, with its values: `id[track=a]`
  std::shared_ptr<const TestBody> body;
  Environment environment;
  Json settings;  // {addon: {option: value}}
};

struct Suite {
  std::string name;
  fs::path file;
  const Addon* addon = nullptr;  // the one that holds the file, if any
  std::vector<Test> tests;
  bool is_of_framework = false;  // so `file` is only a name

  // What is wrong is left in the document.
  static Suite read(const Document& document, const fs::path& file, const Pack& pack, AddonCatalog& catalog,
                    const Addon* addon);

  // The path that leads a run to its tests.
  const fs::path& place() const { return is_of_framework ? addon->folder : file; }
  bool is_script() const { return is_test_script(file); }
};

}  // namespace modproof
