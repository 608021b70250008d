#include "runner/collect/collect.hpp"

#include <algorithm>

#include "os/files/private_folder.hpp"
#include "runner/collect/list_cache.hpp"
#include "runner/plan/requirements.hpp"
#include "runner/run/hosted_start.hpp"
#include "runner/suite/script_suites.hpp"

namespace modproof {
namespace {

using Scripts = std::vector<Script*>;

bool is_listed(const Script* script) { return script->problem.empty(); }

const char* language_of(const Script& script) {
  return script.file.extension() == ".lua" ? "Lua" : script.file.extension() == ".py" ? "Python" : "GDScript";
}

void leave_unlisted(const Scripts& scripts, const std::string& why, bool is_unavailable = false) {
  for (Script* script : scripts) {
    if (is_listed(script)) continue;
    script->problem = "its tests are not listed yet: " + why;
    script->is_unavailable = is_unavailable;
  }
}

// Lists the scripts of one addon, or the tests that it hands to one framework.
class Lister {
 public:
  Lister(Workspace& workspace, const Variant& variant, const RunOptions& options, RunObserver& observer,
         Scripts scripts)
      : workspace_(workspace),
        variant_(variant),
        options_(options),
        observer_(observer),
        scripts_(std::move(scripts)) {}

  void list() {
    const Pack& pack = workspace_.pack;
    const auto is_foreign = [&](Script* script) {
      if (pack.language && pack.has_our_host() && script->file.string().ends_with(pack.language->ending))
        return false;
      leave_unlisted({script}, fmt::format("the {} pack has no {} to run it", pack.id, language_of(*script)));
      return true;
    };
    std::erase_if(scripts_, is_foreign);
    if (scripts_.empty()) return;
    if (!variant_.game)
      return leave_unlisted(scripts_, fmt::format("that takes {}, which is not installed", pack.name));
    const Addon* addon = scripts_.front()->addon;
    Suite usual = usual_suite(workspace_, *scripts_.front());
    if (addon != nullptr && !addon->has_content(pack) && addon->requirements.empty()) {
      auto stock = std::make_shared<TestBody>(*usual.tests.at(0).body);
      stock->addons.clear();
      usual.tests[0].body = std::move(stock);
    }
    // A script may work only where the suite that names its functions takes it.
    std::vector<std::pair<const Suite*, const Test*>> places{{&usual, &usual.tests.at(0)}};
    for (const Suite& suite : workspace_.suites) {
      const auto test =
          std::ranges::find_if(suite.tests, [](const Test& one) { return one.body->needs.has_functions(); });
      if (places.size() == 1 && !usual.is_of_framework && suite.addon == addon && test != suite.tests.end())
        places.emplace_back(&suite, &*test);
    }
    std::optional<ListCache> cache;
    for (const auto& [suite, test] : places) {
      try {
        const StartSpec spec = start_of(*suite, *test);
        if (!cache && cache.emplace(workspace_, variant_, spec, scripts_).fill_in()) return;
        ask_game(spec);
      } catch (const Busy&) {
        throw;
      } catch (const Error& error) {
        leave_unlisted(scripts_, error.what(), dynamic_cast<const Unavailable*>(&error) != nullptr);
      }
      if (std::ranges::all_of(scripts_, is_listed)) break;
    }
    if (cache) cache->keep();
  }

 private:
  StartSpec start_of(const Suite& suite, const Test& test) const {
    Names notes;
    StartSpec spec{test.environment, {}, test.settings};
    Requirements(workspace_, variant_, {}, notes).describe_start(suite, test, spec);
    if (std::ranges::count(spec.addons, suite.addon) == 0) spec.holder = suite.addon;
    if (const auto lack = spec.graphics ? lack_of_graphics(workspace_.pack, variant_.game) : std::nullopt)
      throw Unavailable(*lack);
    return spec;
  }

  void ask_game(const StartSpec& spec) {
    const Pack& pack = workspace_.pack;
    const Installation& game = variant_.game.value();
    const auto lock = GameLock::take_if_needed(pack, game, options_.purpose, options_.patience,
                                               [&](const std::string& news) { observer_.on_news(news); });
    if (options_.before_first_start) options_.before_first_start(pack, game);
    {
      const GameSetup setup{pack,  game,       variant_.seed,  false,
                            false, lock.get(), options_.swaps, options_.passed_variables};
      const os::PrivateFolder output;
      HostedStart start(setup, {spec, output.path(), Isolation::shared, false, options_.hang_timeout_s * 1000});
      start.get_ready();
      for (Script* script : scripts_) {
        if (!is_listed(script)) ask_for(*script, start);
      }
    }
    if (const auto news = finish_journal(lock.get(), pack)) observer_.on_news(*news);
  }

  static void ask_for(Script& script, HostedStart& start) {
    const os::PathAliases& aliases = start.stage().sandbox().aliases();
    try {
      const internal::Outcome outcome = start.list_tests(script.addon != nullptr ? script.addon->id : "",
                                                         script.source(start.stage().setup().pack));
      script.problem = aliases.in(outcome.error);
      if (outcome.error.empty()) outcome.result.get_to(script.tests);
      if (!outcome.error.empty() || !script.tests.empty() || !script.is_wanted) return;
      script.problem =
          script.framework != nullptr
              ? fmt::format(
                    "the addon has tests for {0}, but registers none while it loads: load their files where {0} is "
                    "there",
                    script.framework->name)
              : fmt::format("this file declares no test: {}, or give the file another ending",
                            script.file.extension() == ".lua" ? "call modproof.test or it"
                                                              : "write a function whose name starts with test_");
    } catch (const GameLost& lost) {
      throw Error("{} while {} ran{}{}", aliases.in(lost.what()), script.file.filename().string(),
                  lost.crash.stack.empty() ? "" : ", at ",
                  lost.crash.stack.empty() ? "" : aliases.in(lost.crash.stack.front()));
    }
  }

  Workspace& workspace_;
  const Variant& variant_;
  const RunOptions& options_;
  RunObserver& observer_;
  Scripts scripts_;
};

}  // namespace

Planned::Planned(const RunRequest& request, const RunOptions& options, RunObserver& observer) {
  const os::StoppedBy stoppable(options.stop);
  workspace = Workspace::with_suites(request.paths, request.game);
  const Variant variant{Installation::find(workspace->pack, workspace->game_dir), request.seed};
  std::map<std::pair<const Addon*, const Framework*>, Scripts> by_start;
  for (Script& script : workspace->scripts) by_start[{script.addon, script.framework}].push_back(&script);
  for (auto& [start, scripts] : by_start) Lister(*workspace, variant, options, observer, std::move(scripts)).list();
  add_script_suites(*workspace);
  plan = Plan::make(*workspace, variant, request.plan);
}

}  // namespace modproof
