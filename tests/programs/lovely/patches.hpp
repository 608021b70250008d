// Lovely's patch files, read and applied as in its source at 16e61e5. A regex patch is refused when its turn comes.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

namespace lovely {

namespace fs = std::filesystem;
using Json = nlohmann::json;

void log(const char* level, const std::string& message);
[[noreturn]] void panic(const std::string& message);

struct Patch {
  std::string kind;
  Json keys;
  int priority;
  std::string file;  // from the folder of mods
  std::vector<std::string> sources;

  bool is_for(const std::string& target) const;
};

struct Patches {
  std::vector<Patch> all;  // by priority
  std::map<std::string, std::string> variables;

  explicit Patches(const fs::path& mods);

  // All but the modules. Returns the entries of the dump's notes.
  Json apply(const std::string& target, std::string& text, int& count) const;
};

}  // namespace lovely
