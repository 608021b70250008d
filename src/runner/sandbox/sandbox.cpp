#include "runner/sandbox/sandbox.hpp"

#include "os/files.hpp"
#include "os/system.hpp"
#include "runner/sandbox/delivery.hpp"

namespace modproof {
namespace {

Names texts_of(const std::vector<fs::path>& paths) {
  Names texts;
  for (const fs::path& path : paths) texts.push_back(path.string());
  return texts;
}

// A file named *.in loses that ending, and has its placeholders filled in.
void furnish(const fs::path& from, const fs::path& to, const Placeholders& placeholders) {
  for (const fs::path& file : os::list_files(from)) {
    const bool is_template = file.extension() == ".in";
    const std::string content = os::read_file(from / file);
    os::write_file(to / (is_template ? fs::path(file).replace_extension() : file),
                   is_template ? expand(content, placeholders) : content);
  }
}

}  // namespace

std::string Sandbox::with_real_paths(std::string text) const {
  // Lua cuts the start off a long path.
  constexpr std::size_t shortest_rest = 12;
  for (const auto& [link, folder] : real_folders_) {
    for (std::size_t cut = 0; cut + shortest_rest < link.size(); ++cut) {
      const std::string shown = cut == 0 ? link : "..." + link.substr(cut);
      for (std::size_t at = 0; (at = text.find(shown, at)) != std::string::npos; at += folder.size()) {
        text.replace(at, shown.size(), folder);
      }
    }
  }
  return text;
}

Sandbox::Folder::~Folder() {
  std::error_code ignored;
  if (is_ours) fs::remove_all(path, ignored);
}

Sandbox::Sandbox(const Pack& pack, const Installation& game, const StartSpec& spec, std::int64_t seed)
    : root_{os::make_private_folder()}, placeholders_(game.folders) {
  placeholders_["home"] = home().string();
  placeholders_["temp"] = temporary().string();
  placeholders_["overlay"] = (root() / "overlay").string();
  placeholders_["seed"] = std::to_string(seed);
  // For a kernel that gives no private network: the folder's name is random, and this is below the ports it hands
  // out.
  placeholders_["port"] = std::to_string(10'000 + fs::hash_value(root()) % 20'000);
  for (const auto& [key, value] : spec.environment.settings.items()) placeholders_["env." + key] = display(value);
  saves_ = expand(pack.saves, placeholders_);
  for (const fs::path& folder : {saves_, storage(), temporary(), runtime()}) fs::create_directories(folder);

  furnish(pack.folder / "home", home(), placeholders_);
  furnish(pack.folder / "profile", saves_, placeholders_);
  if (spec.fixture) {
    os::copy_files(spec.fixture->folder / "save", saves_);
    os::copy_files(spec.fixture->folder / "storage", storage());
  }

  cache_.emplace(pack, game, placeholders_, root() / "cache");
  const std::vector<Json> contents = deliver_addons(pack, spec.addons, placeholders_);
  for (const Addon* addon : spec.addons) {
    fs::create_directory(storage() / addon->id);
    for (const AddonFolder& kind : pack.addon_folders) {
      real_folders_[fmt::format("{}/{}/", expand(kind.to, placeholders_), addon->id)] =
          addon->folder.string() + "/";
    }
    addons_.push_back({addon->id, addon->version, spec.settings_of(*addon), (storage() / addon->id).string(),
                       texts_of(addon->mods()), texts_of(addon->test_libraries()), contents[addons_.size()],
                       addon->folder.string(), addon->members, texts_of(addon->test_scripts())});
  }
}

}  // namespace modproof
