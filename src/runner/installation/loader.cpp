#include "runner/installation/loader.hpp"

#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof {

fs::path find_loader(const ModLoader& loader, const Installation& game) {
  const auto is_library = [](const fs::path& file) {
    std::error_code unreadable;
    return fs::is_regular_file(file, unreadable) && os::read_file(file, 4).starts_with("\177ELF");
  };
  if (const std::string named = os::variable(loader.variable.c_str()).value_or(""); !named.empty()) {
    if (!is_library(named))
      throw Error("{} names {}, which is no library for Linux: set it to your {}", loader.variable, named,
                  loader.file);
    return named;
  }
  for (const fs::path& folder : {game.content, game.content.parent_path(), game.program.parent_path()}) {
    if (!folder.empty() && is_library(folder / loader.file)) return folder / loader.file;
  }
  throw Error("set {} to your {}, or put that beside the game", loader.variable, loader.file);
}

}  // namespace modproof
