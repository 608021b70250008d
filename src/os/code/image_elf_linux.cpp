#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>

#include "os/code/image_state.hpp"
#include "os/code/library.hpp"
#include "os/descriptor_linux.hpp"

namespace modproof::os {
namespace {

// Loaded for the moment, and not linked: the host reads its game's symbols too, and adds no library to that game.
#define MODPROOF_ELF(name) reinterpret_cast<decltype(&(name))>(libelf.symbol(#name))

void read_symbols(const Library& libelf, Elf* file, Elf_Scn* section, const GElf_Shdr& header,
                  Image::State& image) {
  auto* const symbol_at = MODPROOF_ELF(gelf_getsym);
  auto* const text_at = MODPROOF_ELF(elf_strptr);
  Elf_Data* symbols = MODPROOF_ELF(elf_getdata)(section, nullptr);
  GElf_Sym symbol{};
  for (int number = 0; symbol_at(symbols, number, &symbol) != nullptr; ++number) {
    const char* name = symbol.st_shndx != SHN_UNDEF ? text_at(file, header.sh_link, symbol.st_name) : nullptr;
    if (name != nullptr) image.exports.push_back({image.names.emplace_back(name), symbol.st_value, symbol.st_size});
  }
}

void read_sections(const Library& libelf, Elf* file, Image::State& image) {
  GElf_Shdr header{};
  for (Elf_Scn* section = nullptr; (section = MODPROOF_ELF(elf_nextscn)(file, section)) != nullptr;) {
    if (MODPROOF_ELF(gelf_getshdr)(section, &header) == nullptr) continue;
    if (header.sh_type == SHT_DYNSYM) read_symbols(libelf, file, section, header, image);
    if (header.sh_type != SHT_PROGBITS || (header.sh_flags & SHF_ALLOC) == 0) continue;
    image.loaded.push_back({header.sh_addr, image.slice(header.sh_offset, header.sh_size)});
    if ((header.sh_flags & SHF_EXECINSTR) != 0) image.code.push_back(image.loaded.back());
  }
}

// The linker defines it: the header of the file that this code is in.
extern "C" const Elf64_Ehdr __ehdr_start;  // NOLINT(readability-identifier-naming)

}  // namespace

void map_file(const fs::path& file, Image::State& image) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened) throw system_error("cannot read " + file.string());
  const std::size_t size = fs::file_size(file);
  void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, opened.get(), 0);
  if (mapped == MAP_FAILED) return;
  image.mapping = std::shared_ptr<void>(mapped, [size](void* start) { munmap(start, size); });
  image.file = {static_cast<const char*>(mapped), size};
}

void read_elf(Image::State& image) {
  const Library libelf("libelf.so.1");
  MODPROOF_ELF(elf_version)(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> file(
      MODPROOF_ELF(elf_memory)(const_cast<char*>(image.file.data()), image.file.size()), MODPROOF_ELF(elf_end));
  GElf_Ehdr header{};
  if (MODPROOF_ELF(gelf_getehdr)(file.get(), &header) == nullptr) return;
  image.kind = Image::Kind::foreign;
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return;
  read_sections(libelf, file.get(), image);
  if (header.e_machine != __ehdr_start.e_machine) return;
  image.kind = Image::Kind::self_contained;
  GElf_Phdr segment{};
  for (int number = 0; MODPROOF_ELF(gelf_getphdr)(file.get(), number, &segment) != nullptr; ++number) {
    if (segment.p_type == PT_INTERP) image.kind = Image::Kind::dynamic;
  }
}

std::uintptr_t program_base() {
  std::uintptr_t base = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* first, std::size_t, void* result) {
        *static_cast<std::uintptr_t*>(result) = first->dlpi_addr;
        return 1;
      },
      &base);
  return base;
}

std::optional<std::uintptr_t> library_base(const std::string& name) {
  std::pair<const std::string&, std::optional<std::uintptr_t>> search{name, std::nullopt};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* context) {
        auto& [wanted, base] = *static_cast<decltype(search)*>(context);
        if (fs::path(library->dlpi_name).filename() == wanted) base = library->dlpi_addr;
        return base ? 1 : 0;
      },
      &search);
  return search.second;
}

bool follows_microsofts_abi(std::uintptr_t /*base*/) { return false; }

}  // namespace modproof::os
