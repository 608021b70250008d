#include "pack/foreign_host.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "os/files/files.hpp"

namespace modproof {

ForeignHostFiles ForeignHostFiles::read(const Node& node) {
  Fields fields(node);
  ForeignHostFiles files{fields.required_text("marker"), fields.required_text("announcement"),
                         fields.required_text("log"), fields.text("mods")};
  if (!files.mods.empty()) files.mods_hold = fields.required_text("mods_hold");
  return files;
}

std::vector<fs::path> ForeignHostFiles::mods_in(const fs::path& folder) const {
  std::vector<fs::path> found;
  const auto consider = [&](const fs::path& file) {
    if (boost::iequals(file.extension().string(), ".dll") && fs::is_regular_file(file) &&
        os::read_file(file).find(mods_hold) != std::string::npos)
      found.push_back(file);
  };
  for (const fs::path& entry : mods.empty() ? std::vector<fs::path>() : os::list_folder(folder)) {
    consider(entry);
    for (const fs::path& inner : os::list_folder(entry)) {
      if (boost::iequals(inner.stem().string(), entry.filename().string())) consider(inner);
    }
  }
  return found;
}

}  // namespace modproof
