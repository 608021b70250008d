#include <cxxabi.h>
#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>

#include <cstdlib>

#include "os/descriptor_linux.hpp"
#include "os/image.hpp"

namespace modproof::os {

struct Image::State {
  std::string_view file;
  std::vector<Symbol> exports;
  std::vector<Section> code;
  std::vector<Section> loaded;

  ~State() {
    if (!file.empty()) munmap(const_cast<char*>(file.data()), file.size());
  }

  // A damaged file gives short slices, never a read outside it.
  std::string_view slice(std::size_t offset, std::size_t size) const {
    return offset <= file.size() ? file.substr(offset, size) : std::string_view();
  }

  template <class Entry>
  std::span<const Entry> table(std::size_t offset, std::size_t size) const {
    const std::string_view bytes = offset % alignof(Entry) == 0 ? slice(offset, size) : std::string_view();
    return {reinterpret_cast<const Entry*>(bytes.data()), bytes.size() / sizeof(Entry)};
  }

  void read_symbols(const Elf64_Shdr& symbols, const Elf64_Shdr& strings) {
    const std::string_view names = slice(strings.sh_offset, strings.sh_size);
    for (const Elf64_Sym& symbol : table<Elf64_Sym>(symbols.sh_offset, symbols.sh_size)) {
      if (symbol.st_shndx == SHN_UNDEF || symbol.st_name >= names.size()) continue;
      const std::string_view rest = names.substr(symbol.st_name);
      exports.push_back({rest.substr(0, rest.find('\0')), symbol.st_value, symbol.st_size});
    }
  }

  void read_sections() {
    const auto header = table<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
    if (header.empty() || !file.starts_with(ELFMAG) || header[0].e_ident[EI_CLASS] != ELFCLASS64) return;
    const auto sections = table<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
    for (const Elf64_Shdr& section : sections) {
      if (section.sh_type == SHT_DYNSYM && section.sh_link < sections.size()) {
        read_symbols(section, sections[section.sh_link]);
      }
      if (section.sh_type != SHT_PROGBITS || (section.sh_flags & SHF_ALLOC) == 0) continue;
      loaded.push_back({section.sh_addr, slice(section.sh_offset, section.sh_size)});
      if ((section.sh_flags & SHF_EXECINSTR) != 0) code.push_back(loaded.back());
    }
  }
};

Image::Image(const fs::path& file) : state_(std::make_unique<State>()) {
  const Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened) throw system_error("cannot read " + file.string());
  const std::size_t size = fs::file_size(file);
  const void* mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, opened.get(), 0);
  if (mapped == MAP_FAILED) return;
  state_->file = {static_cast<const char*>(mapped), size};
  state_->read_sections();
}

Image::~Image() = default;

Image::Kind Image::kind() const {
  const std::string_view file = state_->file;
  if (file.starts_with("#!")) return Kind::script;
  if (file.starts_with("MZ")) return Kind::foreign;
  const auto header = state_->table<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
  if (header.empty() || !file.starts_with(ELFMAG)) return Kind::other;
  const Image own("/proc/self/exe");
  if (header[0].e_ident[EI_CLASS] != ELFCLASS64 ||
      header[0].e_machine != own.state_->table<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr))[0].e_machine) {
    return Kind::foreign;
  }
  for (const Elf64_Phdr& segment :
       state_->table<Elf64_Phdr>(header[0].e_phoff, header[0].e_phnum * sizeof(Elf64_Phdr))) {
    if (segment.p_type == PT_INTERP) return Kind::dynamic;
  }
  return Kind::self_contained;
}

const std::vector<Image::Symbol>& Image::exports() const { return state_->exports; }

const std::vector<Image::Section>& Image::code() const { return state_->code; }

std::string_view Image::bytes(std::uintptr_t address, std::size_t size) const {
  for (const Section& section : state_->loaded) {
    if (address - section.address < section.bytes.size()) {
      return section.bytes.substr(address - section.address, size);
    }
  }
  return {};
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

std::string demangle(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  return name ? name.get() : symbol;
}

}  // namespace modproof::os
