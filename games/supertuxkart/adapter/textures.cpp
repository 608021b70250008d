#include "textures.hpp"

#include <strings.h>

#include <algorithm>
#include <fstream>

namespace supertuxkart {
namespace {

namespace fs = std::filesystem;

bool has_ending(const fs::path& file, std::initializer_list<const char*> endings) {
  return std::ranges::any_of(endings,
                             [&](const char* ending) { return strcasecmp(file.extension().c_str(), ending) == 0; });
}

std::string head_of(const fs::path& file, std::uintmax_t most) {
  std::string head(std::min(most, fs::file_size(file)), '\0');
  std::ifstream(file).read(head.data(), std::ssize(head));
  return head;
}

// A model or an XML file.
struct Source {
  fs::path file;
  std::string text;

  bool names(const std::string& name) const {
    // A .spm puts the length before a name, and a .b3d a zero after it.
    if (has_ending(file, {".spm"})) return text.find(static_cast<char>(name.size()) + name) != std::string::npos;
    if (has_ending(file, {".b3d"})) return text.find(name + '\0') != std::string::npos;
    constexpr std::string_view borders = "\"' ";
    for (std::size_t at = 0; (at = text.find(name, at + 1)) != std::string::npos;) {
      if (borders.find(text[at - 1]) != std::string::npos &&
          borders.find(text[at + name.size()]) != std::string::npos)
        return true;
    }
    return false;
  }
};

// Those that name textures of models come first.
bool is_about_models(const Source& source) {
  return source.file.filename() == "materials.xml" || !has_ending(source.file, {".xml"});
}

std::vector<Source> sources_in(const std::set<fs::path>& folders) {
  constexpr std::uintmax_t before_the_meshes = 64 << 10;
  std::vector<Source> sources;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
      if (!fs::is_regular_file(file)) continue;
      if (has_ending(file, {".spm", ".b3d"})) sources.push_back({file, head_of(file, before_the_meshes)});
      if (has_ending(file, {".xml"})) sources.push_back({file, head_of(file, UINTMAX_MAX)});
    }
  }
  std::ranges::stable_partition(sources, is_about_models);
  return sources;
}

bool is_in_the_other_format(const fs::path& file) {
  return head_of(file, 2) == (has_ending(file, {".png"}) ? "\xFF\xD8" : "\x89P");
}

}  // namespace

void Pictures::add(const fs::path& file, const fs::path& shown, bool replaces) {
  folders_.insert(file.parent_path());
  if (has_ending(file, {".png", ".jpg", ".jpeg"})) pictures_.push_back({file, shown, replaces});
}

void Pictures::add_folder(const fs::path& folder, const fs::path& shown) {
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (fs::is_regular_file(file)) add(file, shown / file.filename(), false);
  }
}

void Pictures::require_sound(const Game& game) const {
  if (pictures_.empty()) return;
  const std::vector<Source> sources = sources_in(folders_);
  for (const auto& picture : pictures_) {
    const std::string name = picture.file.filename();
    const auto source = std::ranges::find_if(sources, [&](const Source& one) { return one.names(name); });
    const bool is_named = source != sources.end();
    if (!is_named && !picture.replaces) continue;
    // The game goes by the ending for a model's texture, and by the content for an icon or a sky.
    const bool is_misnamed = is_in_the_other_format(picture.file);
    if (is_misnamed && !(is_named && is_about_models(*source))) continue;
    // The function takes nothing from its object.
    if (game.call<std::shared_ptr<void>>("texture.decode", Object(), std::cref(picture.file.native()))) continue;
    throw modproof::invalid("the game cannot decode " + picture.shown.string() +
                            (is_named ? ", which " + source->file.filename().string() + " names: " : ": ") +
                            (is_misnamed ? "save it in the format that its ending says"
                                         : "it is damaged, or Git LFS has not fetched it"));
  }
}

}  // namespace supertuxkart
