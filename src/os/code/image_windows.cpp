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

std::optional<std::uintptr_t> library_base(const std::string& name) {
  HMODULE library = GetModuleHandleW(wide(name).c_str());
  return library != nullptr ? std::optional(reinterpret_cast<std::uintptr_t>(library)) : std::nullopt;
}

// GNU's linker is at version 2, and Microsoft's at 14.
bool follows_microsofts_abi(std::uintptr_t base) {
  const auto headers = base + static_cast<std::uintptr_t>(reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
  return reinterpret_cast<IMAGE_NT_HEADERS*>(headers)->OptionalHeader.MajorLinkerVersion != 2;
}

}  // namespace modproof::os
