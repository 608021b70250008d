#include "runner/probe/addon_probe.hpp"

#include <set>

#include "os/files/files.hpp"
#include "runner/addon/addon.hpp"
#include "runner/probe/complaints.hpp"
#include "runner/probe/trial.hpp"

namespace modproof {
namespace {

// A folder from which the game has read some of the sample.
struct Spot {
  std::string folder;
  bool is_flat = false;
  Names read;  // in the order in which it has
};

bool sounds_like_addons(const std::string& path) {
  static const Pattern name(R"((?i)(\A|[/_-])(mod|plug-?in|add-?on|autoload|extension))");
  return name.found_in(path);
}

class AddonProber {
 public:
  AddonProber(Probe& probe, const fs::path& sample, fs::path folder,
              const std::function<void(const std::string&)>& on_trial)
      : probe_(probe), sample_(Addon::load(sample)), folder_(std::move(folder)), on_trial_(on_trial) {
    constexpr std::size_t most_files = 2000;
    static const Pattern ours(R"((\A|/)\.|\A(tests|modproof-out)/|\Amodproof\.(json|lock)\z|\.test\.json\z)");
    for (const fs::path& file : os::list_files(sample_.folder)) {
      if (!ours.found_in(file.generic_string())) files_.push_back(file.generic_string());
    }
    if (files_.empty() || files_.size() > most_files)
      throw Error("--addon: {} must have from 1 to {} files, as it is tried in many places: take a small mod",
                  sample.string(), most_files);
  }

  void run(const std::string& program) {
    stock_ = attempt("to see where it looks", watched());
    if (make_room_for_logs()) stock_ = attempt("with a folder for its log", watched());
    const auto [spot, sound] = choose_among(find_spots(program));
    probe_.pack["addons"] = rules_for(spot);
    probe_.findings["addons"] =
        fmt::format("it reads {} from ~/{}{}", spot.read.front(), spot.folder, spot.is_flat ? "" : "/<id>");
    if (!sound.problem.empty()) probe_.findings["sample"] = "with it, " + sound.problem;
    if (!learn_complaints(spot, sound))
      probe_.findings["switch"] =
          fmt::format("it says nothing if a file besides {} is broken, so it may have to be told to use a mod: {}",
                      spot.read.front(), suspects(program));
    if (spot.read.size() < files_.size())
      probe_.findings["switch"] =
          fmt::format("it has read {} of the sample's {}, so it may have to be told to use a mod: {}",
                      spot.read.size(), count_of(files_.size(), "file"), suspects(program));
  }

 private:
  Json watched() const {
    Json pack = probe_.pack;
    pack["launch"]["variables"].update(ProbeTrial::watching());
    return pack;
  }

  ProbeTrial attempt(const std::string& what, const Json& pack, const fs::path& addon = {}) {
    on_trial_(what);
    return ProbeTrial::run(pack, folder_ / std::to_string(trials_++), false, addon);
  }

  // Some games open their log before they have made its folder, and so have none in their first run.
  bool make_room_for_logs() {
    Json& folders = probe_.pack["launch"]["folders"];
    const std::size_t before = folders.size();
    for (const ProbeTrial::Look& look : stock_.looks) {
      const Json folder = "{home}/" + fs::path(look.path).parent_path().generic_string();
      if (look.kind == 'w' && !look.has_worked && has_name_of_log(look.path) &&
          std::ranges::count(folders, folder) == 0)
        folders.push_back(folder);
    }
    return folders.size() > before;
  }

  void note_folders(const ProbeTrial& trial) {
    constexpr std::size_t most_folders = 80;
    static const Pattern of_the_system(
        R"((\A|/)\.?(cache|mesa\w*|font\w*|pulse|drirc|icons|themes|vulkan|dconf|gtk[\w.-]*|openal|alsoft|ibus|glvnd|X\w+)(/|\z)|\A\.(config|local|local/share)\z)");
    for (const ProbeTrial::Look& look : trial.looks) {
      const fs::path path = look.path;
      const bool is_written = std::ranges::count(trial.written, look.path) > 0;
      const bool may_be_folder = look.kind == 'd' || (look.kind == 's' && !path.has_extension() && !is_written);
      if (of_the_system.found_in(look.path) || std::ranges::count(path, fs::path(sample_.id)) > 0) continue;
      if (may_be_folder && folders_.size() < most_folders) folders_.insert(look.path);
      // Also where it has looked only for a mod that it knows of.
      for (fs::path above = may_be_folder ? path : path.parent_path(); !above.empty();
           above = above.parent_path()) {
        if (sounds_like_addons(above.filename().string())) folders_.insert(above.generic_string());
      }
    }
  }

  void plant(const std::string& folder, const fs::path& home) const {
    for (const std::string& file : files_) {
      const std::string bytes = os::read_file(sample_.folder / file);
      os::write_file(home / folder / sample_.id / file, bytes);
      if (fs::path(file).has_extension() && !fs::path(file).has_parent_path())
        os::write_file(home / folder / file, bytes);
    }
  }

  std::vector<Spot> spots_read_in(const ProbeTrial& trial) const {
    std::vector<Spot> spots;
    for (const std::string& folder : folders_) {
      for (const bool is_flat : {false, true}) {
        const std::string above = folder + (is_flat ? "/" : "/" + sample_.id + "/");
        Spot spot{folder, is_flat};
        for (const ProbeTrial::Look& look : trial.looks) {
          const std::string file = look.path.starts_with(above) ? look.path.substr(above.size()) : "";
          if (look.kind == 'r' && look.has_worked && std::ranges::count(files_, file) > 0)
            add_once(spot.read, file);
        }
        if (!spot.read.empty()) spots.push_back(std::move(spot));
      }
    }
    std::ranges::stable_sort(spots, std::greater(), [](const Spot& spot) {
      return std::tuple(spot.read.size(), sounds_like_addons(spot.folder), !spot.is_flat,
                        -std::ranges::count(spot.folder, '/'));
    });
    return spots;
  }

  // Some games read only the mods that a file lists, one in a line.
  void name_it_in_list() {
    static const Pattern list(R"((?i)(\A|/)(mods|plugins|addons)\.(txt|lst|list)\z)");
    const auto found =
        std::ranges::find_if(stock_.looks, [](const ProbeTrial::Look& look) { return list.found_in(look.path); });
    if (found == stock_.looks.end()) return;
    list_ = found->path;
    os::write_file(folder_ / std::to_string(trials_) / "home" / list_, sample_.id + "\n");
  }

  // A game looks into some folders only once the one above is there.
  std::vector<Spot> find_spots(const std::string& program) {
    constexpr int most_rounds = 3;
    note_folders(stock_);
    for (int round = 0; round < most_rounds && !folders_.empty(); ++round) {
      // The sample may be in the game's way in a folder that is not for it.
      for (const std::string& folder : folders_) {
        if (round != 1 || sounds_like_addons(folder)) plant(folder, folder_ / std::to_string(trials_) / "home");
      }
      if (round == most_rounds - 1) name_it_in_list();
      const ProbeTrial trial = attempt("with the sample in the places where it looks", watched());
      if (std::vector<Spot> spots = spots_read_in(trial); !spots.empty()) return spots;
      note_folders(trial);
    }
    throw Error(
        "the game has read the sample from none of the {} that it looks for in its home. It may have to be told to "
        "use a mod: {}. Leave --addon out to get a pack, and add `addons` to that",
        count_of(folders_.size(), "folder"), suspects(program));
  }

  Json rules_for(const Spot& spot) const {
    std::set<std::string> endings;
    for (const std::string& file : spot.read) endings.insert("*" + fs::path(file).extension().string());
    Json kind{{"to", "{home}/" + spot.folder}};
    const bool is_at_top = !fs::path(spot.read.front()).has_parent_path();
    kind.update(spot.is_flat ? Json{{"marker", endings}, {"flat", true}}
                : is_at_top  ? Json{{"marker", spot.read.front()}}
                             : Json{{"any", true}});
    if (!list_.empty()) kind["switch_on"]["lines"].push_back({{"file", "{home}/" + list_}, {"text", "{name}\n"}});
    return {{"folders", {{"mods", std::move(kind)}}}};
  }

  ProbeTrial attempt_at(const std::string& what, const Spot& spot, const fs::path& addon) {
    Json pack = probe_.pack;
    pack["addons"] = rules_for(spot);
    return attempt(what, pack, addon);
  }

  // A game may read it in the folder for another kind of addon too, and then complains.
  std::pair<Spot, ProbeTrial> choose_among(const std::vector<Spot>& spots) {
    constexpr std::size_t most_tried = 4;
    std::vector<std::pair<Spot, ProbeTrial>> tried;
    const auto trouble = [&](const std::pair<Spot, ProbeTrial>& one) {
      return std::pair(!one.second.problem.empty(), unusual_lines(one.second.log, stock_.log).size());
    };
    for (const Spot& spot : spots) {
      if (spot.read.size() < spots[0].read.size() || tried.size() == most_tried) break;
      tried.emplace_back(spot, attempt_at("with the sample in ~/" + spot.folder, spot, sample_.folder));
      if (trouble(tried.back()) == std::pair(false, std::size_t{0})) break;
    }
    return *std::ranges::min_element(tried, {}, trouble);
  }

  fs::path broken_copy(const Names& damaged) const {
    const fs::path copy = folder_ / fmt::format("broken-{}", trials_) / sample_.id;
    for (const std::string& file : files_) {
      std::string bytes = os::read_file(sample_.folder / file);
      const bool is_text = bytes.find('\0') == std::string::npos;
      if (std::ranges::count(damaged, file) > 0)
        bytes = bytes.substr(0, bytes.size() / 2) + (is_text ? fmt::format("\n{}\n", rubbish) : "");
      os::write_file(copy / file, bytes);
    }
    return copy;
  }

  // False if it minds the file that it reads first, and none of the others.
  bool learn_complaints(const Spot& spot, const ProbeTrial& sound) {
    Names usual = stock_.log;
    usual.insert(usual.end(), sound.log.begin(), sound.log.end());
    Names complaints;
    Names logs;
    bool is_fatal = false;
    bool has_minded = true;
    for (const Names& damaged : {Names{spot.read.front()}, Names(spot.read.begin() + 1, spot.read.end())}) {
      if (damaged.empty()) continue;
      const ProbeTrial trial = attempt_at("with a broken sample", spot, broken_copy(damaged));
      const Names news = unusual_lines(trial.log, usual);
      has_minded = trial.has_ended || !news.empty();
      complaints.insert(complaints.end(), news.begin(), news.end());
      std::ranges::copy_if(trial.written, std::back_inserter(logs), [&](const std::string& file) {
        return has_name_of_log(file) && std::ranges::count(logs, file) == 0;
      });
      is_fatal = is_fatal || trial.has_ended;
    }
    const Json& rules = probe_.pack["log"] = rules_for_complaints(complaints, usual);
    // Where a pack names none, all are followed, as one with a date in its name must be.
    if (!logs.empty() && std::ranges::all_of(logs, [&](const std::string& file) {
          return std::ranges::count(sound.written, file) > 0;
        })) {
      for (const std::string& file : logs) probe_.pack["log"]["files"].push_back("{home}/" + file);
    }
    const auto is_fault = [&](const std::string& line) {
      return std::ranges::any_of(rules["faults"],
                                 [&](const Json& source) { return Pattern(display(source)).found_in(line); });
    };
    const auto example = std::ranges::find_if(complaints, is_fault);
    probe_.findings["faults"] =
        example != complaints.end() ? "a broken sample makes it log: " + shortened(*example, 200)
        : is_fatal
            ? "a broken sample makes it quit"
            : "it says nothing of a broken sample, so such a mod would pass: give your tests checks of their own";
    return has_minded || complaints.empty();
  }

  std::string suspects(const std::string& program) const {
    std::set<std::string> found;
    static const Pattern settings(
        R"((?i)(\.(cfg|conf|ini)|preferences|(mods|plugins|addons|options|settings)\.(txt|json|xml))\z)");
    for (const ProbeTrial::Look& look : stock_.looks) {
      if (look.kind != 'd' && settings.found_in(look.path) && found.size() < 4)
        found.insert("the file ~/" + look.path);
    }
    static const Pattern flag(
        R"((?<=[\x00 ])(--?(?:mods?|file|deh|game|addons?|campaign|plugins?|load-mod))(?=[\x00 =]))");
    for (const std::string& word : flag.groups_in(program)) found.insert("the flag " + word);
    return found.empty() ? "see its manual, and `switch_on` in that of packs"
                         : fmt::format("try `switch_on` with {}", join({found.begin(), found.end()}, ", or "));
  }

  Probe& probe_;
  Addon sample_;
  fs::path folder_;
  const std::function<void(const std::string&)>& on_trial_;
  Names files_;
  ProbeTrial stock_;
  std::set<std::string> folders_;
  std::string list_;  // the file in which the sample has to be named
  int trials_ = 0;
};

}  // namespace

void probe_addons(Probe& probe, const fs::path& sample, const std::string& program, const fs::path& folder,
                  const std::function<void(const std::string&)>& on_trial) {
  AddonProber(probe, sample, folder, on_trial).run(program);
}

}  // namespace modproof
