// Stands in for a GameMaker game with Lodestone, as that host's documents and source describe it. It shares no
// code with ours.
#include <windows.h>
// After windows.h.
#include <shlobj.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

fs::path own_program() {
  wchar_t path[MAX_PATH]{};
  GetModuleFileNameW(nullptr, path, MAX_PATH);
  return path;
}

fs::path save_file() {
  wchar_t* folder = nullptr;
  SHGetKnownFolderPath(FOLDERID_LocalAppData, 0, nullptr, &folder);
  return fs::path(folder) / "Deep_Cave" / "gold.sav";
}

class Game {
 public:
  explicit Game(const fs::path& folder) : log_file_(folder / "Lodestone/Logs/lodestone.log") {
    int gold = 0;
    std::ifstream(save_file()) >> gold;
    globals_["gold"] = gold;
    log("test host ON");
    for (const auto& entry : fs::directory_iterator(folder / "Mods")) {
      std::string content;
      std::ifstream(entry.path()) >> content;
      if (content == "other") not_loaded_.push_back(entry.path().filename().string());
      if (content == "mod")
        mods_.push_back({{"name", entry.path().stem().string()},
                         {"file", entry.path().filename().string()},
                         {"state", "running"},
                         {"fault", nullptr}});
    }
    log(std::to_string(mods_.size()) + " mod(s) loaded");
  }

  void tick() {
    const std::lock_guard lock(mutex_);
    if (++frame_ == loading_frames) log("starting mods");
    globals_["clock"] = frame_.load();
  }

  Json answer(const std::string& line) {
    Json reply{{"id", nullptr}, {"ok", false}};
    try {
      const Json request = Json::parse(line);
      reply["id"] = request.at("id");
      const Json args = request.value("args", Json::array());
      for (const int last = frame_ + (request.at("cmd") == "wait-frames" && !args.empty() ? args[0].get<int>() : 1);
           frame_ < last;)
        Sleep(1);
      const std::lock_guard lock(mutex_);
      reply["result"] = run(request.at("cmd"), args);
      reply["ok"] = true;
    } catch (const std::exception& error) {
      reply["error"] = error.what();
    }
    return reply;
  }

 private:
  static constexpr int loading_frames = 40;

  void log(const std::string& line) {
    lines_.push_back(line);
    log_file_ << line << std::endl;  // NOLINT(performance-avoid-endl)
  }

  Json run(const std::string& command, const Json& args) {
    if (command == "ping") return "pong";
    if (command == "status")
      return {{"game", "Deep Cave"},
              {"notLoaded", not_loaded_},
              {"frame", frame_.load()},
              {"modsStarted", frame_ >= loading_frames}};
    if (command == "mods") return mods_;
    if (command == "log") return Json(lines_.end() - 2, lines_.end());
    if (command == "wait-frames") return frame_.load();
    if (command == "list-commands") return Json::array({{{"name", "ping"}, {"help", "ping"}, {"owner", "core"}}});
    if (frame_ < loading_frames) throw std::runtime_error("the game is still loading its assets");
    if (command == "global-get") return globals_.at(args.at(0).get<std::string>());
    if (command == "global-set") return globals_[args.at(0).get<std::string>()] = args.at(1);
    if (command == "object-count") return objects_.at(args.at(0).get<std::string>()).size();
    if (command == "instance-get" || command == "instance-set") {
      Json& variable = objects_.at(args.at(0).get<std::string>())
                           .at(args.at(1).get<std::size_t>())
                           .at(args.at(2).get<std::string>());
      return command == "instance-set" ? variable = args.at(3) : variable;
    }
    if (command == "call") return call(args.at(0));
    if (command == "hx.dig") return start_digging(args.empty() ? "soil" : args[0].get<std::string>());
    if (command == "hx.result") return outcome_of_digging();
    if (command == "hx.cancel") {
      const bool was_running = std::exchange(dug_at_, 0) > frame_;
      return was_running ? Json{{"cancelled", true}, {"seq", actions_}} : Json{{"cancelled", false}};
    }
    throw std::runtime_error("unknown command " + command);
  }

  // Tickets and outcomes have the keys of the source's Act.cs, less those that describe Stoneshard's player.
  Json start_digging(const std::string& ground) {
    if (ground == "wall") throw std::runtime_error("the cell is blocked");
    if (frame_ < dug_at_) throw std::runtime_error("an action is still running");
    ground_ = ground;
    dug_at_ = frame_ + (ground == "abyss" ? 1'000'000 : 10);
    ++actions_;
    return {{"seq", actions_},
            {"kind", "dig"},
            {"what", ground},
            {"poll", "hx.result " + std::to_string(actions_)},
            {"extra", nullptr}};
  }

  Json outcome_of_digging() const {
    Json outcome{
        {"seq", actions_}, {"done", frame_ >= dug_at_}, {"kind", "dig"}, {"what", ground_}, {"frames", 10}};
    if (frame_ < dug_at_) return outcome["waitsLeft"] = 0, outcome;
    outcome["timedOut"] = ground_ == "sand";
    outcome["note"] = nullptr;
    outcome["error"] = ground_ == "rock" ? Json("the spade broke") : Json();
    outcome["extra"] = {{"depth", 3}};
    return outcome;
  }

  Json call(const std::string& script) {
    if (script == "scr_crash") TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
    if (script == "scr_freeze") Sleep(INFINITE);
    if (script == "scr_fault") return mods_.at(0)["fault"] = "NullReferenceException";
    if (script != "scr_save") throw std::runtime_error("no script " + script);
    fs::create_directories(save_file().parent_path());
    std::ofstream(save_file()) << globals_["gold"];
    log("saved " + globals_["gold"].dump());
    return true;
  }

  std::mutex mutex_;
  std::ofstream log_file_;
  std::atomic<int> frame_ = 0;
  int dug_at_ = 0;
  int actions_ = 0;
  std::string ground_;
  Json lines_ = Json::array();
  Json mods_ = Json::array();
  Json not_loaded_ = Json::array();
  Json globals_;
  Json objects_ = Json::parse(R"({"o_enemy": [{"hp": 10}, {"hp": 20}]})");
};

// One request at a time.
void converse(HANDLE pipe, Game& game) {
  std::string line;
  DWORD count = 0;
  for (char byte = 0; ReadFile(pipe, &byte, 1, &count, nullptr) != 0;) {
    if (byte != '\n') line += byte;
    if (byte != '\n') continue;
    const std::string reply = game.answer(std::exchange(line, {})).dump() + "\n";
    WriteFile(pipe, reply.data(), static_cast<DWORD>(reply.size()), &count, nullptr);
  }
  CloseHandle(pipe);
}

void serve(const fs::path& announcement, Game& game) {
  const std::string name = "coreloader-" + std::to_string(GetCurrentProcessId());
  const auto listen = [&] {
    return CreateNamedPipeA((R"(\\.\pipe\)" + name).c_str(), PIPE_ACCESS_DUPLEX, 0, PIPE_UNLIMITED_INSTANCES, 4096,
                            4096, 0, nullptr);
  };
  HANDLE pipe = listen();
  std::ofstream(announcement) << name;
  while (true) {
    ConnectNamedPipe(pipe, nullptr);
    std::thread(converse, std::exchange(pipe, listen()), std::ref(game)).detach();
  }
}

}  // namespace

int main(int count, char** /*words*/) {  // NOLINT(bugprone-exception-escape)
  const fs::path folder = own_program().parent_path();
  if (count == 1 && fs::exists(folder / "steam_api64.dll")) {
    std::ofstream(folder / "Lodestone/Logs/lodestone.log") << "the first process has a log and a host too\n";
    std::ofstream(folder / "Lodestone/Logs/testhost.pipe") << "coreloader-" << GetCurrentProcessId();
    Sleep(200);
    // As Steam does: without the variable.
    SetEnvironmentVariableW(L"CORELOADER_TEST", nullptr);
    std::wstring line = L"\"" + own_program().native() + L"\" again";
    STARTUPINFOW startup{sizeof startup};
    PROCESS_INFORMATION child{};
    CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr, nullptr, &startup,
                   &child);
    return 0;
  }
  Game game(folder);
  if (GetEnvironmentVariableW(L"CORELOADER_TEST", nullptr, 0) > 0 ||
      fs::exists(folder / "Lodestone/testhost.enable")) {
    std::thread(serve, folder / "Lodestone/Logs/testhost.pipe", std::ref(game)).detach();
  }
  for (;; Sleep(10)) game.tick();
}
