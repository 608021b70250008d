#include <elfutils/libdwfl.h>

#include <charconv>
#include <cstring>
#include <map>
#include <memory>

#include "os/code/image.hpp"
#include "os/code/symbols.hpp"

namespace modproof::os {
namespace {

// Without its version, and without the pages that a template's name can fill.
std::string readable(const char* symbol) {
  constexpr std::size_t longest = 120;
  const std::string name = demangle(std::string(symbol, std::strcspn(symbol, "@")));
  return name.size() > longest ? name.substr(0, longest) + "..." : name;
}

// One file, at the addresses that it was linked for.
class Module {
 public:
  explicit Module(const std::string& file) : name_(fs::path(file).filename()) {
    module_ = dwfl_report_elf(session_.get(), name_.c_str(), file.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  // A return address lies just past its call, and so perhaps on the next line, or in the next function.
  std::string describe(Dwarf_Addr address, bool is_return) const {
    const Dwarf_Addr within = address - (is_return ? 1 : 0);
    GElf_Off offset = 0;
    GElf_Sym symbol{};
    const char* function = module_ == nullptr
                               ? nullptr
                               : dwfl_module_addrinfo(module_, within, &offset, &symbol, nullptr, nullptr, nullptr);
    std::string text = function != nullptr && offset < symbol.st_size
                           ? fmt::format("{}+{:#x} in {}", readable(function), offset + address - within, name_)
                           : fmt::format("+{:#x} in {}", address, name_);
    int line = 0;
    Dwfl_Line* row = module_ == nullptr ? nullptr : dwfl_module_getsrc(module_, within);
    if (const char* source = dwfl_lineinfo(row, nullptr, &line, nullptr, nullptr, nullptr)) {
      text += fmt::format(" ({}:{})", source, line);
    }
    return text;
  }

  auto find(const std::set<std::string>& names) const {
    std::map<std::string, std::pair<std::uintptr_t, std::size_t>> found;
    for (int number = dwfl_module_getsymtab(module_) - 1; number > 0; --number) {
      GElf_Sym symbol{};
      GElf_Addr address = 0;
      const char* name = dwfl_module_getsym_info(module_, number, &symbol, &address, nullptr, nullptr, nullptr);
      if (name != nullptr && symbol.st_shndx != SHN_UNDEF && names.contains(name))
        found.try_emplace(name, address, symbol.st_size);
    }
    return found;
  }

 private:
  static constexpr Dwfl_Callbacks callbacks{.find_debuginfo = dwfl_standard_find_debuginfo,
                                            .section_address = dwfl_offline_section_address};
  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{dwfl_begin(&callbacks), dwfl_end};
  std::string name_;
  Dwfl_Module* module_;
};

}  // namespace

std::map<std::string, std::pair<std::uintptr_t, std::size_t>> find_symbols(const fs::path& program,
                                                                           const std::set<std::string>& names) {
  return Module(program).find(names);
}

std::vector<std::string> symbolise(const std::vector<std::string>& places) {
  std::map<std::string, Module> modules;
  std::vector<std::string> frames;
  for (const std::string& place : places) {
    const std::size_t plus = place.rfind("+0x");
    Dwarf_Addr address = 0;
    const char* end = place.data() + place.size();
    if (plus == std::string::npos || std::from_chars(place.data() + plus + 3, end, address, 16).ptr != end) {
      frames.push_back(place);
      continue;
    }
    const std::string file = place.substr(0, plus);
    frames.push_back(modules.try_emplace(file, file).first->second.describe(address, !frames.empty()));
  }
  return frames;
}

}  // namespace modproof::os
