#include "os/code/image_state.hpp"
#include "os/handle_windows.hpp"

namespace modproof::os {

void map_file(const fs::path& file, Image::State& image) {
  const Handle opened = open_file(file, GENERIC_READ, OPEN_EXISTING);
  if (!opened) throw system_error("cannot read " + file.string());
  const Handle section(CreateFileMappingW(opened.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
  void* mapped = section ? MapViewOfFile(section.get(), FILE_MAP_READ, 0, 0, 0) : nullptr;
  if (mapped == nullptr) return;
  image.mapping = std::shared_ptr<void>(mapped, UnmapViewOfFile);
  image.file = {static_cast<const char*>(mapped), size_of(opened)};
}

void read_elf(Image::State& image) { image.kind = Image::Kind::foreign; }

std::uintptr_t program_base() { return reinterpret_cast<std::uintptr_t>(GetModuleHandleW(nullptr)); }

}  // namespace modproof::os
