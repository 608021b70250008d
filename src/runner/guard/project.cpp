#include "runner/guard/project.hpp"

#include "os/files/fields.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/sha256.hpp"
#include "protocol/json.hpp"

namespace modproof {

std::string this_project() { return Json::parse(to_text(os::normal_path(".").string())).get<std::string>(); }

fs::path project_data_folder() {
  const std::string project = os::normal_path(".").string();
  fs::path folder = os::data_folder() / "projects" / os::sha256(project).substr(0, 16);
  if (fs::exists(folder)) return folder;
  for (const fs::path& other : os::list_folder(folder.parent_path())) {
    std::error_code unknown;
    const std::vector<std::string> place = os::read_fields(other / "folder");
    if (!place.empty() && !fs::exists(place[0], unknown) && !unknown) os::Territory(other).discard();
  }
  os::make_closed_folder(folder);
  os::write_fields(folder / "folder", {project});
  return folder;
}

}  // namespace modproof
