#include "cli/flags.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "protocol/names.hpp"

namespace modproof::cli {
namespace {

constexpr int exit_usage = 2;

// CLI11's own message names its types, and not what to write.
CLI::Validator expecting(const CLI::Validator& validator, const std::string& wanted) {
  const auto check = [=](std::string& text) {
    const std::string typed = text;
    try {
      if (!text.empty() && validator(text).empty()) return std::string();
    } catch (const CLI::ValidationError&) {  // NOLINT(bugprone-empty-catch): that is a no too
    }
    return fmt::format(R"(expected {}, got "{}")", wanted, typed);
  };
  return {check, ""};
}

const CLI::App& innermost(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : innermost(*app.get_subcommands().front());
}

// The verbs and flags that may follow these words.
void print_next_words(const CLI::App* verb, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    for (const CLI::App* inner : verb->get_subcommands({})) verb = inner->get_name() == word ? inner : verb;
  }
  for (const CLI::App* inner : verb->get_subcommands({})) std::cout << inner->get_name() << '\n';
  for (const CLI::Option* option : verb->get_options()) {
    for (const std::string& name : option->get_lnames()) std::cout << "--" << name << '\n';
    for (const std::string& name : option->get_snames()) std::cout << '-' << name << '\n';
  }
}

// CLI11 names the word that it cannot place, but not what was meant.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const CLI::App& verb = innermost(app);
  const std::vector<std::string> extra = verb.remaining();
  if (extra.empty() || verb.get_prefix_command()) return error.what();
  Names known;
  if (extra[0].starts_with('-')) {
    for (const CLI::Option* option : verb.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    return unknown_name("flag", extra[0].substr(0, extra[0].find('=')), known);
  }
  for (const CLI::App* inner : verb.get_subcommands({})) known.push_back(inner->get_name());
  return known.empty() ? error.what() : unknown_name("verb", extra[0], known);
}

}  // namespace

int Flags::dispatch(std::vector<std::string> arguments, void (*add_verbs)(Flags)) {
  CLI::App app("Tests a mod inside the real, unmodified game.", "modproof");
  app.set_version_flag("--version", "modproof " MODPROOF_VERSION);
  app.require_subcommand(1);
  app.allow_windows_style_options(false);  // /x is a path
  std::function<int()> chosen;
  add_verbs({app, chosen});

  if (!arguments.empty() && arguments.front() == "test") arguments.erase(arguments.begin());
  if (arguments.empty()) {
    std::cerr << app.help();
    return exit_usage;
  }
  if (arguments.front() == "__complete") return print_next_words(&app, arguments), 0;
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    std::cerr << "modproof: " << explain(app, error) << "\nRun with --help for more.\n";
    return exit_usage;
  }
  return chosen();
}

Flags Flags::verb(const std::string& name, const std::string& help) const {
  CLI::App* verb = app_->add_subcommand(name, help);
  verb->require_subcommand(0, 0);
  return {*verb, *chosen_};
}

Flags Flags::group(const std::string& name, const std::string& help) const {
  return {*app_->add_subcommand(name, help)->require_subcommand(1), *chosen_};
}

void Flags::action(std::function<int()> run) const {
  app_->parse_complete_callback([chosen = chosen_, run = std::move(run)] { *chosen = run; });
}

void Flags::flag(const std::string& name, bool& target, const std::string& help) const {
  app_->add_flag(name, target, help);
}

void Flags::text(const std::string& name, const char* shown, std::string& target, const std::string& help) const {
  app_->add_option(name, target, help)->type_name(shown);
}

void Flags::required(const std::string& name, const char* shown, std::string& target,
                     const std::string& help) const {
  app_->add_option(name, target, help)->type_name(shown)->required();
}

void Flags::list(const std::string& name, const char* shown, std::vector<std::string>& target,
                 const std::string& help) const {
  CLI::Option* option = app_->add_option(name, target, help)->type_name(shown);
  if (name.starts_with('-')) option->allow_extra_args(false);
}

void Flags::number(const std::string& name, std::int64_t min, std::int64_t max,
                   const std::function<void(std::int64_t)>& set, const std::string& help) const {
  app_->add_option_function<std::int64_t>(name, set, help)
      ->check(expecting(CLI::Range(min, max), fmt::format("a whole number from {} to {}", min, max)))
      ->type_name("N");
}

void Flags::duration(const std::string& name, double& seconds, const std::string& help) const {
  const std::string wanted = "a length of time such as 90s, 5m or 1h";
  const CLI::AsNumberWithUnit units(std::map<std::string, double>{{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}});
  app_->add_option(name, seconds, help)
      ->transform(expecting(units & CLI::Range(name == "--wait" ? 0.0 : 1e-6, 1e9), wanted))
      ->type_name("TIME");
}

void Flags::rest(std::vector<std::string>& target, const std::string& usage) const {
  app_->prefix_command()->footer(usage)->final_callback([app = app_, &target] { target = app->remaining(); });
}

}  // namespace modproof::cli
