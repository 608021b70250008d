// Text for people. Whatever came from a test, a mod or a game is made printable here.
#pragma once

#include <string>

#include "runner/run/run.hpp"

namespace modproof::cli {

// These add the line's end. A reader that has gone away is no error.
void print(const std::string& text);
void print_aside(const std::string& text);  // on standard error
void print_json(const Json& data);
void print_error(const std::exception& error);

void print_line(const std::string& text);  // as it is, for a program to read

// Throws if standard output has lost any of it.
void require_printed();

// Whether what we print ends up in this file, also by way of a pipe.
bool is_own_output(const fs::path& file);

// While it lives, all that is printed also goes to this file.
class Transcript {
 public:
  explicit Transcript(const fs::path& file);
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript();
};

// While it lives, all that is printed goes here instead.
class CapturedOutput {
 public:
  CapturedOutput();
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;
  ~CapturedOutput();

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// From now on, all but JSON goes to standard error.
void keep_output_for_json();

// Prints a line of modproof's own on standard error.
void tell_user(const std::string& news);

// Each start's label with its tests, then the errors and the last line; or what report.json holds.
void print_report(const Report& report, const fs::path& folder, bool as_json);

// On a terminal, one line that is rewritten. In a pipe, a line for each start and each test.
class Progress : public RunObserver {
 public:
  explicit Progress(std::size_t tests);
  ~Progress() override;

  void on_start(const std::string& label) override;
  void on_test_begun(const TestResult& test) override;
  void on_test_done(const TestResult& test) override;

 private:
  void show(const std::string& activity) const;

  bool is_live_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
};

}  // namespace modproof::cli
