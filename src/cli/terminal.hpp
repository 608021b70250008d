// Text for people. Whatever came from a test, a mod or a game is made printable here.
#pragma once

#include <string>

#include "runner/report/report.hpp"

namespace modproof::cli {

// These add the line's end. A reader that has gone away is no error.
void print(const std::string& text);
void print_aside(const std::string& text);  // on standard error
void print_json(const Json& data);
void print_error(const std::exception& error);

void print_line(const std::string& text);  // as it is, for a program to read, and never captured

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

// While it lives, all that this thread prints goes here instead.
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

// Shows one line that the next takes the place of, if standard error is a terminal. An empty one clears it.
bool show_live_line(const std::string& line);

}  // namespace modproof::cli
