// explore, compare and bisect, for their verbs and for the MCP server. Each prints what it finds, and returns its
// exit code.
#pragma once

#include "cli/common_flags.hpp"
#include "runner/compare/compare.hpp"

namespace modproof::cli {

// A search meets many hangs, and each costs that long.
constexpr double hang_timeout_of_explore_s = 10;

struct InquiryFlags {
  RunRequest request;
  RunOptions run;
  OtherVariant other;
  std::size_t actions = 2000;
  bool json = false;
  std::function<void(const std::string&)> tell;  // of its progress; null for the terminal

  // Those that all three have.
  void add_to(Flags verb);
  // With the command that runs a test again.
  RunOptions options(const char* purpose) const;
  void show_progress(const std::string& line) const;
};

int run_explore(const InquiryFlags& flags);
int run_compare(const InquiryFlags& flags);
int run_bisect(const InquiryFlags& flags);

}  // namespace modproof::cli
