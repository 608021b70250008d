#include "runner/installation/shipped_game.hpp"

#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

bool can_start(const fs::path& file) {
  const std::string head = os::read_file(file, 4);
  return head.starts_with("\177ELF") || head.starts_with("#!");
}

fs::path data_beside(const OwnEngine& engine, const fs::path& program) {
  for (const fs::path& file :
       {fs::path(program).replace_extension(engine.data), fs::path(program) += engine.data}) {
    if (!engine.data.empty() && file != program && fs::is_regular_file(file)) return file;
  }
  return {};
}

fs::path only_one(const std::vector<fs::path>& files) {
  Names names;
  for (const fs::path& file : files) names.push_back(file.filename().string());
  if (files.size() > 1)
    throw Error("{} has several games ({}): pass --game-dir with one of those", files[0].parent_path().string(),
                join(names));
  return files.empty() ? fs::path() : files[0];
}

}  // namespace

ShippedGame ShippedGame::find(const OwnEngine& engine, const fs::path& named) {
  const bool is_file = fs::is_regular_file(named);
  ShippedGame game{is_file ? named.parent_path() : named};
  std::vector<fs::path> programs;
  std::vector<fs::path> data;
  for (const fs::path& file : is_file ? std::vector{named} : os::list_folder(named)) {
    if (!fs::is_regular_file(file)) continue;
    const bool may_be_program = is_file || std::ranges::count(engine.endings, file.extension().string()) > 0 ||
                                !data_beside(engine, file).empty();
    if (may_be_program && can_start(file)) {
      programs.push_back(file);
    } else if (is_file || (!engine.data.empty() && file.extension() == engine.data)) {
      data.push_back(file);
    }
  }
  game.program = only_one(programs);
  if (!game.program.empty() && !os::is_program(game.program))
    throw Error("{} may not be run: make it executable with chmod +x", game.program.string());
  if (engine.data.empty()) return game;
  game.data = game.program.empty() ? only_one(data) : data_beside(engine, game.program);
  if (game.data.empty()) game.data = game.program;
  // Such a file may lie among any others, as in a folder of downloads.
  for (const fs::path& entry : is_file ? os::list_folder(game.folder) : std::vector<fs::path>()) {
    if (entry.stem() == named.stem() || entry == game.data || entry.extension() == ".so")
      game.parts.push_back(entry.filename().string());
  }
  return game;
}

}  // namespace modproof
