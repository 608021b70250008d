#include "cli/verbs.hpp"

int main(int count, char** words) { return modproof::cli::run_program(count, words); }
