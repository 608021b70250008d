#pragma once

#include "cli/flags.hpp"

namespace modproof::cli {

void add_deps(Flags program);
void add_run(Flags program);
void add_explore(Flags program);
void add_compare(Flags program);
void add_bisect(Flags program);
void add_plan(Flags program);
void add_merge(Flags program);
void add_doctor(Flags program);
void add_shell(Flags program);
void add_launch(Flags program);  // and stop
void add_send(Flags program);
void add_smoke(Flags program);
void add_fixture(Flags program);
void add_game(Flags program);
void add_saves(Flags program);
void add_overnight(Flags program);
void add_init(Flags program);
void add_schema(Flags program);
void add_completion(Flags program);
void add_mcp(Flags program);

// The whole program; returns its exit code.
int run_program(const std::vector<std::string>& arguments);

}  // namespace modproof::cli
