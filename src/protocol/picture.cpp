#include "protocol/picture.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "os/files/files.hpp"

namespace modproof {

Picture Picture::load(const fs::path& file) {
  const std::string bytes = os::read_file(file);
  Picture picture;
  stbi_uc* pixels =
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                            &picture.width, &picture.height, nullptr, channels);
  if (pixels == nullptr)
    throw Error("{} is no PNG, or is damaged: fetch it again, or write it anew with --update-frames",
                file.string());
  picture.rgb.assign(pixels, pixels + channels * static_cast<std::size_t>(picture.width) *
                                          static_cast<std::size_t>(picture.height));
  stbi_image_free(pixels);
  return picture;
}

void Picture::save(const fs::path& file) const {
  constexpr int jpeg_quality = 85;
  std::string encoded;
  const auto append = [](void* target, void* bytes, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
  };
  if (file.extension() == ".jpg") {
    stbi_write_jpg_to_func(append, &encoded, width, height, channels, rgb.data(), jpeg_quality);
  } else {
    stbi_write_png_to_func(append, &encoded, width, height, channels, rgb.data(), 0);
  }
  os::write_file(file, encoded);
}

}  // namespace modproof
