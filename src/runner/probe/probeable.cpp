// What can be told of a program without starting it.

#include "os/code/image.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/installation/installation.hpp"
#include "runner/probe/probe.hpp"

namespace modproof {
namespace {

using Kind = os::Image::Kind;

std::optional<fs::path> locate(const std::string& name, const fs::path& beside) {
  std::vector<fs::path> folders{beside};
  if (!fs::path(name).has_parent_path()) {
    for (const fs::path& folder : os::program_folders()) folders.push_back(folder);
    folders.emplace_back("/usr/games");
  }
  for (const fs::path& folder : folders) {
    std::error_code unreadable;
    if (fs::is_regular_file(folder / name, unreadable)) return fs::canonical(folder / name);
  }
  return std::nullopt;
}

std::optional<std::string> shipped_pack_for(const fs::path& program) {
  for (const Pack& pack : all_packs()) {
    const auto game = Installation::find(pack, "");
    if (game && game->program == program) {
      return fmt::format("--game {}{}", pack.id,
                         pack.program.content.empty() ? "" : " and --game-dir with " + pack.program.content);
    }
  }
  return std::nullopt;
}

}  // namespace

void refuse_shipped(const fs::path& script, const fs::path& program) {
  if (const auto flags = shipped_pack_for(program))
    throw Error("{} starts {}, which has a pack already: pass {}", script.string(), program.string(), *flags);
}

fs::path find_probeable(const std::string& name) {
  const auto found = locate(name, fs::current_path());
  if (!found) throw Error("{} is no file, here or on the PATH: name the game's executable", name);
  const std::string shown = found->string();
  switch (os::Image(*found).kind()) {
    case Kind::self_contained:
      throw Error(
          "{} is linked statically, or is a library, so the host cannot be loaded into it: use a build that is "
          "linked dynamically",
          shown);
    case Kind::foreign:
      throw Error("{} is built for another system or processor: use a 64-bit build for this one, or for Windows",
                  shown);
    case Kind::other: throw Error("{} is no program: name the game's executable", shown);
    case Kind::windows:
      if (is_windows_program(shown)) return *found;
      throw Error("{} is no .exe: name the game's executable", shown);
    case Kind::script:
    case Kind::dynamic: break;
  }
  if (!os::is_program(*found)) throw Error("{} may not be run: make it executable with chmod +x", shown);
  return *found;
}

}  // namespace modproof
