#include "textures.hpp"

#include <strings.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace supertuxkart {
namespace {

namespace fs = std::filesystem;

bool has_ending(const fs::path& file, std::initializer_list<const char*> endings) {
  return std::ranges::any_of(endings,
                             [&](const char* ending) { return strcasecmp(file.extension().c_str(), ending) == 0; });
}

bool is_picture(const fs::path& file) { return has_ending(file, {".png", ".jpg", ".jpeg"}); }

// In both formats, the textures come before the meshes.
std::string head_of(const fs::path& model) {
  constexpr std::streamsize most = 64 << 10;
  std::string head(most, '\0');
  head.resize(static_cast<std::size_t>(std::ifstream(model).read(head.data(), most).gcount()));
  return head;
}

// A .spm puts the length before a name, and a .b3d a zero after it.
bool names_texture(const std::string& model, const std::string& name) {
  return model.find(model.starts_with("SP") ? static_cast<char>(name.size()) + name : name + '\0') !=
         std::string::npos;
}

}  // namespace

void decode_texture(const Game& game, const fs::path& file) {
  // The function takes nothing from its object.
  if (is_picture(file)) game.call<std::shared_ptr<void>>("texture.decode", Object(), std::cref(file.native()));
}

void decode_textures_of_models(const Game& game, const fs::path& folder) {
  std::set<fs::path> pictures;
  std::set<fs::path> models;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    if (is_picture(entry)) pictures.insert(entry);
    if (has_ending(entry, {".spm", ".b3d"})) models.insert(entry);
  }
  for (const fs::path& file : models) {
    const std::string model = head_of(file);
    std::erase_if(pictures, [&](const fs::path& picture) {
      if (!names_texture(model, picture.filename())) return false;
      decode_texture(game, picture);
      return true;
    });
  }
}

}  // namespace supertuxkart
