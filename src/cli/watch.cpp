#include "cli/watch.hpp"

#include <algorithm>
#include <thread>

#include "cli/terminal.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "protocol/addon_copy.hpp"
#include "protocol/pattern.hpp"

namespace modproof::cli {

// An editor may be replacing any of them.
void Watch::scan(const fs::path& path, State& state, int depth) const {
  constexpr int deepest = 16;  // links may lead in a circle
  std::error_code gone;
  if (!fs::is_directory(path, gone)) {
    state[path] = {fs::last_write_time(path, gone), fs::file_size(path, gone)};
    return;
  }
  for (const fs::path& entry : depth < deepest ? os::list_folder(path) : std::vector<fs::path>()) {
    const std::string name = entry.filename().string();
    const bool is_result = is_tools_folder(entry) || entry == out_ ||
                           (path == out_ && Pattern(R"(^(report.json|junit.xml|\w+.html)$)").found_in(name));
    static const Pattern of_no_concern(R"(^[.#]|(~|\.log|\.out)$)");
    if (!of_no_concern.found_in(name) && !is_result) scan(entry, state, depth + 1);
  }
}

void Watch::add(const fs::path& root) {
  if (roots_.insert(os::normal_path(root)).second) scan(os::normal_path(root), known_);
}

void Watch::accept(const fs::path& file) {
  if (std::ranges::any_of(roots_, [&](const fs::path& root) { return os::is_within(file, root); }))
    scan(file, known_);
}

bool Watch::differs_from(const State& now) {
  bool differs = false;
  for (const auto& [file, facts] : now) {
    if (const auto known = known_.find(file); known != known_.end() && known->second == facts) continue;
    if (is_own_output(file)) outputs_.insert(file);
    differs = differs || !outputs_.contains(file);
  }
  return differs || std::ranges::any_of(known_, [&](const auto& entry) {
           return !now.contains(entry.first) && !outputs_.contains(entry.first);
         });
}

void Watch::await_change() {
  // A small addon is looked at often, and none keeps a core busy.
  constexpr double shortest_pause_ms = 15;
  constexpr double longest_pause_ms = 200;
  double pause_ms = shortest_pause_ms;
  for (bool has_changed = false;;) {
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(pause_ms));
    if (os::interrupted()) throw Interrupted();
    const double begun_ms = os::real_ms();
    State now;
    for (const fs::path& root : roots_) scan(root, now);
    pause_ms = std::clamp(30 * (os::real_ms() - begun_ms), shortest_pause_ms, longest_pause_ms);
    const bool differs = differs_from(now);
    known_ = std::move(now);
    if (!differs && has_changed) return;
    has_changed = has_changed || differs;
  }
}

}  // namespace modproof::cli
