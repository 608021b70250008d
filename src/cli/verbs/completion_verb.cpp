#include "cli/terminal.hpp"
#include "cli/verbs.hpp"

namespace modproof::cli {
namespace {

struct CompletionOptions {
  std::string shell;
};

// Each asks the program for the words that may come next, and leaves files to the shell.
constexpr const char* for_bash = R"sh(_modproof() {
  local word
  COMPREPLY=()
  for word in $(modproof __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}"); do
    [[ $word == "$2"* && ($word != -* || $2 == -*) ]] && COMPREPLY+=("$word")
  done
  return 0
}
complete -o default -F _modproof modproof)sh";

constexpr const char* for_powershell = R"sh(Register-ArgumentCompleter -Native -CommandName modproof -ScriptBlock {
  param($typed, $line, $cursor)
  $before = @($line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  modproof __complete @before | Where-Object { $_.StartsWith($typed) -and ($_ -notlike '-*' -or $typed -like '-*') }
})sh";

int print_completion(const CompletionOptions& options) {
  if (options.shell != "bash" && options.shell != "powershell")
    throw Error(unknown_name("shell", options.shell, {"bash", "powershell"}));
  print(options.shell == "bash" ? for_bash : for_powershell);
  return 0;
}

}  // namespace

void add_completion(Flags program) {
  const Flags verb = program.verb("completion", "Prints a script with which your shell completes verbs and flags");
  verb.required("shell", "bash|powershell", options_for(verb, print_completion).shell, "Which shell");
}

}  // namespace modproof::cli
