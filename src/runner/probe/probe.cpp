#include "runner/probe/probe.hpp"

#include <algorithm>
#include <ranges>

#include "os/code/image.hpp"
#include "os/files/files.hpp"
#include "pack/pack.hpp"
#include "runner/probe/addon_probe.hpp"
#include "runner/probe/trial.hpp"

namespace modproof {
namespace {

Json graphics_on(bool x11) {
  const Names libraries =
      x11 ? Names{"libGL.so.1", "libGLX_mesa.so.0"} : Names{"libEGL.so.1", "libEGL_mesa.so.0", "libGL.so.1"};
  return {{"always", true},
          {"x11", x11},
          {"libraries", libraries},
          {"get", x11 ? "sudo apt install xvfb libgl1 libglx-mesa0"
                      : "sudo apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"}};
}

Names without_placeholders(Names words) {
  for (std::string& word : words) {
    for (std::size_t at = 0; (at = word.find('{', at)) != std::string::npos; at += 2) word.insert(at, "{");
  }
  return words;
}

Json first_guess(const fs::path& program, const Names& arguments) {
  std::string id = program.stem().string();
  std::ranges::transform(id, id.begin(), [](unsigned char c) {
    return static_cast<char>(std::isalnum(c) != 0 ? std::tolower(c) : '-');
  });
  const bool is_for_windows = is_windows_program(program.string());
  const Names timers = is_for_windows ? Names() : Names{"SDLTimer"};
  Json keys{{"fixture", {{"type", "fixture"}, {"label", "{}"}}}, {"arguments", {{"type", "list"}}}};
  if (!is_for_windows) keys.update({{"window", {{"type", "size"}}}, {"pad", {{"type", "boolean"}}}});
  Names words = without_placeholders(arguments);
  words.emplace_back("{env.arguments}");
  return {{"schema", 1},
          {"id", id},
          {"name", program.filename().string()},
          {"program", {{"name", program.filename().string()}, {"folders", {program.parent_path().string()}}}},
          {"launch",
           {{"arguments", words},
            // A game that the system did not install often looks for its files where it stands.
            {"folder", program.generic_string().starts_with("/usr/") && !is_for_windows ? "{home}" : "{game}"},
            {"folders", is_for_windows ? Names() : Names{"{home}/.config", "{home}/.local/share"}},
            {"variables", {{"SDL_AUDIODRIVER", "dummy"}, {"ALSOFT_DRIVERS", "null"}}},
            {"graphics", is_for_windows ? Json{{"always", true}} : graphics_on(false)},
            {"start_timeout_s", 15}}},
          {"saves", "{home}"},
          {"frame", {{"on", {"picture", "input"}}, {"per_second", 60}, {"clock", "virtual"}}},
          {"turns", {{"threads", timers}, {"on_time", timers}}},
          {"environments",
           {{"none", {{"help", "the first frame"}}}, {"boot", {{"help", "the same"}, {"keys", keys}}}}}};
}

bool mentions(const std::string& program, const char* regex) { return !Pattern(regex).groups_in(program).empty(); }

bool can_draw(const std::string& program) {
  return mentions(program, R"((?i)(lib(SDL|GL|EGL|X11|sfml|allegro|glfw|vulkan)))");
}

bool has_python(const std::string& program) {
  return mentions(program, R"(\0(Py_(Initialize|BytesMain|Main|RunMain)\w*)\0)");
}

class Prober {
 public:
  Prober(const fs::path& program, const Names& arguments, fs::path folder,
         const std::function<void(const std::string&)>& on_trial)
      : program_(program),
        bytes_(os::read_file(program)),
        folder_(std::move(folder)),
        on_trial_(on_trial),
        result_{first_guess(program, arguments)} {}

  Probe run(const fs::path& sample) && {
    if (bytes_.starts_with("#!")) follow_script();
    is_for_windows() ? find_a_clock() : find_a_way();
    note("picture",
         fmt::format("{}, drawn by {}{}", display(base_.status["shows"]), display(base_.status["renderer"]),
                     has_own_x_server() ? ", on an X server of its own" : ""));
    drive_threads();
    find_ready_point();
    judge_input();
    judge_clock_and_copies();
    judge_language();
    const std::size_t exports = os::Image(program_).exports().size();
    note("symbols", fmt::format("{} exported, for rows; `{}` lists them", exports,
                                is_for_windows() ? "objdump -p" : "nm -DC --defined-only"));
    judge_saves();
    pack()["launch"]["start_timeout_s"] = 60;
    if (!sample.empty() && is_for_windows())
      throw Error("--addon cannot watch a game for Windows: leave it out, and add `addons` to the pack");
    if (!sample.empty()) probe_addons(result_, sample, bytes_, folder_ / "addons", on_trial_);
    return std::move(result_);
  }

 private:
  Json& pack() { return result_.pack; }
  bool is_for_windows() const { return is_windows_program(program_.string()); }
  bool has_own_x_server() { return pack()["launch"]["graphics"].value("x11", false); }
  void note(const char* topic, const std::string& finding) { result_.findings[topic] = finding; }

  ProbeTrial attempt(const std::string& what, const Json& description, bool in_a_copy = false) {
    on_trial_(what);
    return ProbeTrial::run(description, folder_ / std::to_string(++trials_), in_a_copy);
  }

  // The host belongs into the last program that it starts, of those that could be a game.
  void follow_script() {
    Json watched = pack();
    watched["launch"]["variables"].update(ProbeTrial::watching());
    watched["launch"]["start_timeout_s"] = 3;
    watched["program"]["starts"] = "no program of this name";
    const Names programs = attempt("to see what the script starts", watched).programs;
    for (const std::string& program : std::views::reverse(programs)) {
      if (!fs::is_regular_file(program)) continue;
      bytes_ = os::read_file(program);
      if (!can_draw(bytes_) && !has_python(bytes_)) continue;
      if (!has_python(bytes_)) refuse_shipped(program_, program);
      note("script", "it starts " + program);
      program_ = program;
      has_python(bytes_) ? void(pack()["python"] = Json::object())
                         : void(pack()["program"]["starts"] = program_.filename().string());
      return;
    }
    throw Error("{} is a script that starts no program that draws: name the game's own", program_.string());
  }

  // The real clock is tried only for a game that stays up, and gets nowhere without it.
  void find_a_way() {
    if (mentions(bytes_, R"((libSDL-1\.2\.so))")) pack()["launch"]["sdl_1"] = true;
    const Names unseen = Pattern(R"(\0lib(vulkan|gtk|Qt\d|wx_|ncurses|X11)[^\0]*\.so)").groups_in(bytes_);
    if (!unseen.empty() &&
        !mentions(bytes_, R"((lib(SDL|GL|EGL|OpenGL|sfml|allegro|glfw|glut|epoxy|Irrlicht|Ogre|osg)))"))
      throw Error("{} draws with {}, which the host cannot see. It sees OpenGL, and SDL's own drawing",
                  program_.string(), unseen[0]);
    const bool likes_x11 = !has_python(bytes_) && !mentions(bytes_, R"((libSDL(?:-1|2-|3\.)))");
    std::string problem;
    for (const char* clock : {"virtual", "real"}) {
      bool has_stayed_up = false;
      for (const bool x11 : {likes_x11, !likes_x11}) {
        pack()["frame"]["clock"] = clock;
        pack()["launch"]["graphics"] = graphics_on(x11);
        base_ = attempt(fmt::format("{}, on the {} clock", x11 ? "under X11" : "offscreen", clock), pack());
        if (base_.problem.empty()) return;
        if (problem.empty()) problem = base_.problem;
        has_stayed_up |= !base_.has_ended;
        // Nothing that it links can draw, so waiting once is enough.
        if (!can_draw(bytes_) && !has_python(bytes_)) {
          throw Error("{} seems to be no game: it links nothing that draws, and {}", program_.string(), problem);
        }
      }
      if (!has_stayed_up) break;
    }
    throw Error(
        "{} showed no picture that the host can see: {}. It sees OpenGL through SDL, GLX or EGL, and SDL's own "
        "drawing; not Vulkan or a terminal. If the game needs arguments, pass each with --arg",
        program_.string(), problem);
  }

  // For a Windows game, which has only one way to get a window.
  void find_a_clock() {
    std::string problem;
    for (const char* clock : {"virtual", "real"}) {
      pack()["frame"]["clock"] = clock;
      base_ = attempt(fmt::format("on the {} clock", clock), pack());
      if (base_.problem.empty()) return;
      if (problem.empty()) problem = base_.problem;
      if (base_.has_ended) break;
    }
    throw Error(
        "{} showed no picture that the host can see: {}. It sees OpenGL and Direct3D 11, shown by the game's first "
        "thread; not GDI, Vulkan or another Direct3D. If the game needs arguments, pass each with --arg",
        program_.string(), problem);
  }

  void drive_threads() {
    constexpr std::size_t most = 4;
    Names found;
    while (!base_.stray_thread.empty() && found.size() < most) {
      const std::string name = base_.stray_thread;
      Json driven = pack();
      for (const char* list : {"threads", "on_time"}) driven["turns"][list].push_back(name);
      ProbeTrial trial = attempt(fmt::format("with the thread {} on that clock", name), driven);
      if (!trial.problem.empty() || trial.stray_thread == name) {
        found.push_back(
            name +
            " keeps its own time, and cannot take turns: list it under turns.free if it has no part in the logic");
        break;
      }
      pack() = std::move(driven);
      base_ = std::move(trial);
      found.push_back(name + " takes turns");
    }
    if (!found.empty()) note("threads", join(found, "; "));
  }

  void find_ready_point() {
    Json waiting = pack();
    waiting["ready"] = {{"still", "picture"}, {"for_ms", 1000}, {"timeout_s", 8}};
    ProbeTrial trial = pack()["frame"]["clock"] == "real" || base_.speed < 0.5
                           ? ProbeTrial{"it would take too long"}
                           : attempt("until its picture stands still", waiting);
    note("ready", trial.problem.empty()
                      ? "once its picture has stood still for a second"
                      : "at its first frame, as its picture was not seen to stand still: if it loads "
                        "after that, name a log line as `ready`");
    if (!trial.problem.empty()) return;
    waiting["ready"]["timeout_s"] = 120;
    pack() = std::move(waiting);
    base_ = std::move(trial);
  }

  void judge_input() {
    const char* way = is_for_windows() ? "XInput" : "SDL";
    const bool has_pad = (is_for_windows() || display(base_.status["shows"]).find(way) != std::string::npos) &&
                         base_.status["pad"] == true;
    if (!has_pad) pack()["lacks"]["pad"] = fmt::format("a game that reads pads through {}", way);
    note("input",
         has_pad ? "pad, keys and mouse" : fmt::format("keys and mouse; no pad, as it reads none through {}", way));
  }

  void judge_clock_and_copies() {
    if (pack()["frame"]["clock"] == "real") {
      note("clock", "real: it gets nowhere on a virtual one, so tests take their full time, and may differ");
      note("isolation", "a fresh start for each test");
      return;
    }
    const bool repeats = attempt("again, to compare", pack()).picture == base_.picture;
    note("clock",
         fmt::format("virtual, at {:.1f} times real time; two runs gave {}", base_.speed,
                     repeats ? "the same picture" : "different pictures, so something in it keeps its own time"));
    // Copies lack the game's other threads, and a few seconds cannot show that it never needs them.
    const bool is_offscreen = !has_own_x_server() && !is_for_windows();
    const bool copies = repeats && is_offscreen && attempt("in a snapshot", pack(), true).picture == base_.picture;
    note("isolation",
         copies ? "a fresh start for each test; a snapshot gave the same picture, so try adding \"snapshots\": {}"
                : "a fresh start for each test");
  }

  void judge_language() {
    const bool is_python = has_python(bytes_) || mentions(bytes_, R"((?i)(python3\d*\.dll))");
    const char* key = is_python ? "python" : "lua";
    Json reaching = pack();
    reaching[key] = Json::object();
    if (is_python) reaching["addons"]["folders"]["mods"] = {{"to", "{home}/modproof-mods"}, {"marker", "mod.py"}};
    const std::string version = is_python || mentions(bytes_, R"((luaL?_(newstate|load)))")
                                    ? attempt("to reach its scripts", reaching).language
                                    : "";
    if (!version.empty()) pack() = std::move(reaching);
    note(key, version.empty() ? "none found"
              : is_python
                  ? version.substr(0, version.find(' ')) + ": console, call, value paths and tests in Python work"
                  : version + ": console, call and value paths work, in its first state");
  }

  void judge_saves() {
    fs::path common = base_.written.empty() ? "" : fs::path(base_.written.front()).parent_path();
    for (const std::string& file : base_.written) {
      while (!common.empty() && !os::is_within(file, common)) common = common.parent_path();
    }
    note("saves", base_.written.empty()
                      ? "it wrote nothing yet; all of its home is redirected, and a fixture holds it"
                      : fmt::format("it wrote {} in ~/{}; all of its home is redirected, and a fixture holds it",
                                    count_of(base_.written.size(), "file"), common.generic_string()));
  }

  fs::path program_;
  std::string bytes_;
  fs::path folder_;
  const std::function<void(const std::string&)>& on_trial_;
  Probe result_;
  ProbeTrial base_;
  int trials_ = 0;
};

}  // namespace

Probe probe_game(const fs::path& program, const Names& arguments, const fs::path& sample, const fs::path& folder,
                 const std::function<void(const std::string&)>& on_trial) {
  return Prober(program, arguments, folder, on_trial).run(sample);
}

}  // namespace modproof
