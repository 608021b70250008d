// What passes between the runner and its own host, and is no part of the public protocol.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "steps/record.hpp"

namespace modproof::internal {

// The two sides ship together; a host of another version refuses to work with this runner.
constexpr int version = 2;

constexpr const char* config_variable = "MODPROOF_HOST_CONFIG";
constexpr const char* taken_config = "taken";  // what the game's own children find in it
constexpr const char* switch_variable = "MODPROOF_TEST";
constexpr const char* marker_file = "modproof/testhost.enable";
constexpr const char* log_name = "loader.log";
constexpr const char* endpoint_file = "testhost.pipe";
constexpr const char* crash_file = "crash";
constexpr const char* handover_file = "handover";
constexpr const char* trace_file = "trace";  // a TraceMark on each line; it outlives a restart
// Lines of "<number of a covered file> <line> <times that it has run>", which add up; or `coverage_lost`. Line 0
// says that the file does not compile.
constexpr const char* coverage_file = "coverage";
constexpr const char* coverage_lost = "lost";
constexpr const char* quitting_line = "the game is shutting down";
constexpr const char* mods_loaded_line = "mod(s) loaded";
constexpr const char* ready_line = "ready";
constexpr const char* not_ready_line = "cannot get ready: ";
constexpr const char* test_symbol_prefix = "modproof_test_";

// Requests. None expires, and no result is cut.
constexpr std::string_view prefix = "modproof.";
constexpr const char* pulse = "modproof.pulse";  // the frame count, even while the game's thread is busy
constexpr const char* where = "modproof.where";  // likewise: stops that thread for good, and answers its stack
constexpr const char* enter = "modproof.enter";  // [env] -> Outcome: confirms the addons, goes to the start
constexpr const char* begin = "modproof.begin";  // [Watching]
constexpr const char* step = "modproof.step";    // [step, limit in ms, the limit's name] -> Outcome
constexpr const char* function = "modproof.function";  // [FunctionCall, limit in ms, its name] -> Outcome
constexpr const char* list = "modproof.list";  // [addon, file] -> Outcome, with the tests that the script declares
constexpr const char* quit = "modproof.quit";  // [limit in ms, its name] -> Outcome, unless the game ends in time
constexpr const char* resume = "modproof.resume";  // goes on with the test in the handover file
constexpr const char* ask = "modproof.ask";        // [command, args...] -> Outcome
constexpr const char* stray = "modproof.stray";    // the name of a thread that keeps its own time, or ""
constexpr const char* costs = "modproof.costs";    // the cost of each frame of this test
constexpr const char* end =
    "modproof.end";  // [let its work finish?] -> Outcome, with the patterns that found a line
constexpr const char* prepare_copies = "modproof.prepare";  // -> why copies would not be true ones, or null
constexpr const char* fork = "modproof.fork";               // -> the copy's process id
constexpr const char* wake = "modproof.wake";  // to a copy -> false if an earlier one has spoilt the start
constexpr const char* reap = "modproof.reap";  // [process id, grace in ms] -> {code, signal} or null

struct AddonConfig {
  std::string id;
  std::string version;
  Json settings = Json::object();
  std::string storage;
  Names mods;
  Names test_libraries;
  Json content = Json::array();  // what the game was given: {folder, name, replaces}
  std::string folder;
  Names members;  // the ids under which the game knows it and what it bundles
  Names test_scripts;
  std::string copy;    // the slot of the game's AddonCopy; empty if it has none
  std::string source;  // where the game finds `root`, should that be covered
  std::string root;    // the folder of the files that are for the game
  Names requirements;
  Names targets;         // the files of the game that its manifests say it changes
  bool is_game = false;  // the engine runs its copy
};
MODPROOF_JSON_FIELDS(AddonConfig, id, version, settings, storage, mods, test_libraries, content, folder, members,
                     test_scripts, copy, source, root, requirements, targets, is_game)

struct HostConfig {
  int schema = version;
  std::string pack;
  std::string program;               // the host stays inert in a process of any other name
  std::string output;                // the folder of the log and the captures
  std::string runtime;               // a private folder: the endpoint, copies of mods, a crash's stack
  std::string announcement;          // the file that gets the endpoint's name
  std::string foreign_announcement;  // the same, of another's host
  bool is_sandboxed = true;
  bool virtual_clock = true;
  bool lockstep = false;
  bool is_paused = false;    // from the start, as by `pause`
  bool is_recorded = false;  // so somebody sees what the runner's steps answer
  bool realtime = false;
  bool graphics = false;
  bool pad = false;  // is plugged in from the start
  bool pad_may_come_late = true;
  std::pair<int, int> window;  // its size; zeros for the game's choice
  bool headed = false;
  std::int64_t seed = 1;
  Json env;  // where the game is to go; without lockstep it does so at once, with nobody asking
  std::vector<AddonConfig> addons;
  std::string build;         // the game's version, if the runner knows it
  std::string content;       // for an engine: the folder of the game's copy
  std::string content_file;  // and in that, the file with the game
  Names log_files;
  std::string folder_of_logs;      // in which to look for them, where the pack names none
  std::vector<AddonConfig> tests;  // the addons whose test functions are loaded, which the game need not have
  bool is_restart = false;
  std::int64_t clock_ns = 0;  // where the virtual clock begins
  Names preloaded;            // an addon and a script of it, which runs before the game is copied; or nothing
  std::vector<std::size_t> overlays;                              // of the pack
  Json bindings;                                                  // of its rows; null if the host is to find them
  std::vector<std::pair<std::string, std::string>> steady_names;  // for folders: the real one, and the game's
  Names covered_files;                                            // whose lines are counted
  std::vector<std::pair<std::string, std::string>> real_folders;  // for those: the game's name, and the author's
  std::map<std::string, std::string> user_folders;                // see os::UserFolders
};
MODPROOF_JSON_FIELDS(HostConfig, schema, pack, program, output, runtime, announcement, foreign_announcement,
                     is_sandboxed, virtual_clock, lockstep, is_paused, is_recorded, realtime, graphics, pad,
                     pad_may_come_late, window, headed, seed, env, addons, build, content, content_file, log_files,
                     folder_of_logs, tests, is_restart, clock_ns, preloaded, overlays, bindings, steady_names,
                     covered_files, real_folders, user_folders)

// What the host is to note of a test.
struct Watching {
  bool measures_frames = false;
  bool looks = true;  // else nothing is drawn, and an outcome says so in `lacked` if something was needed
  TraceState trace;
};
MODPROOF_JSON_FIELDS(Watching, measures_frames, looks, trace)

// A test as it stands before a step, or at its end. With `picture`, it is only a frame of a replay.
struct TraceMark {
  std::string text;   // of a step within a test function
  std::string place;  // likewise, as file:line, if the runtime can tell
  double game_ms = 0;
  std::int64_t frame = 0;
  std::uint64_t log = 0;
  std::size_t number = 0;  // among the test's marks, of which a long test writes only some
  Json values;
  Json things;
  std::string picture;
  bool is_last = false;
};
MODPROOF_JSON_FIELDS(TraceMark, text, place, game_ms, frame, log, number, values, things, picture, is_last)

// How a step went.
struct Outcome {
  Json result;
  std::string error;  // empty if it worked
  Cause cause = Cause::failed;
  std::vector<Mismatch> mismatches;
  Names fault_stack;
  bool faulted = false;
  Lacks lacked;
  double game_ms = 0;  // since the test began
  Gathered gathered;   // since the outcome before
};
MODPROOF_JSON_FIELDS(Outcome, result, error, cause, mismatches, fault_stack, faulted, lacked, game_ms, gathered)

// One function of a test. Its Outcome's result is {data} if another follows, after a restart.
struct FunctionCall {
  std::string name;
  std::string addon;
  std::string file;        // empty where the host must look for it
  std::size_t listed = 0;  // the tests that this file was found to declare
  std::size_t part = 1;
  std::string data;  // what the function before has returned, as its runtime has written it down
};
MODPROOF_JSON_FIELDS(FunctionCall, name, addon, file, listed, part, data)

// What a test's game leaves when it ends, and the next goes on from.
struct Handover {
  TestRecord record;
  double game_ms = 0;
  std::int64_t clock_ns = 0;
  bool asks_for_restart = false;
};
MODPROOF_JSON_FIELDS(Handover, record, game_ms, clock_ns, asks_for_restart)

}  // namespace modproof::internal
