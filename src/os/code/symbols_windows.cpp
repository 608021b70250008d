#include "os/code/image.hpp"
#include "os/code/stack_windows.hpp"
#include "os/code/symbols.hpp"
// After windows.h.
#include <dbghelp.h>

namespace modproof::os {
namespace {

// Loaded only now: it brings version.dll along, and a game may have one of its own in use.
struct DebugHelp {
  HMODULE library = LoadLibraryExW(L"dbghelp.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  Handle process{OpenProcess(PROCESS_ALL_ACCESS, FALSE, GetCurrentProcessId())};
  decltype(SymLoadModuleExW)* load = function_in<decltype(SymLoadModuleExW)>(library, "SymLoadModuleExW");
  decltype(SymFromAddr)* symbol_at = function_in<decltype(SymFromAddr)>(library, "SymFromAddr");
  decltype(SymGetLineFromAddrW64)* line_at =
      function_in<decltype(SymGetLineFromAddrW64)>(library, "SymGetLineFromAddrW64");

  DebugHelp() {
    if (library == nullptr) return;
    function_in<decltype(SymSetOptions)>(
        library, "SymSetOptions")(SYMOPT_UNDNAME | SYMOPT_LOAD_LINES | SYMOPT_FAIL_CRITICAL_ERRORS);
    function_in<decltype(SymInitializeW)>(library, "SymInitializeW")(process.get(),
                                                                     file_of(nullptr).parent_path().c_str(), FALSE);
  }
};

// The nearest export before an address is often some other function.
bool is_in_function(DWORD64 address, DWORD64 start) {
  DWORD64 base = 0;
  const RUNTIME_FUNCTION* function = RtlLookupFunctionEntry(address, &base, nullptr);
  return function == nullptr || base + function->BeginAddress <= start;
}

// Wine's library reads nothing from a file whose debug information is too new for it.
std::optional<std::string> place_by_export(const fs::path& file, DWORD64 offset, DWORD64 within) {
  try {
    const Image image(file);
    for (const Image::Symbol& symbol : image.exports()) {
      if (within - symbol.address < symbol.size)
        return fmt::format("{}+{:#x}", demangle(std::string(symbol.name)), offset - symbol.address);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the offset must do
  }
  return std::nullopt;
}

// A return address lies just past its call, and so perhaps on the next line, or in the next function.
std::string describe(DWORD64 address, bool is_return) {
  constexpr ULONG longest_name = 120;
  static const DebugHelp& help = *new DebugHelp;
  HMODULE module = module_of(reinterpret_cast<void*>(address));
  if (module == nullptr) return fmt::format("{:#x} in generated code", address);
  const fs::path file = file_of(module);
  const auto base = reinterpret_cast<DWORD64>(module);
  const DWORD64 within = address - (is_return ? 1 : 0);
  std::string place = fmt::format("+{:#x}", address - base);
  std::string source;

  SYMBOL_INFO_PACKAGE found{{.SizeOfStruct = sizeof(SYMBOL_INFO), .MaxNameLen = longest_name}};
  IMAGEHLP_LINEW64 line{sizeof line};
  DWORD64 offset = 0;
  DWORD column = 0;
  // Our own frames are of no interest, and our symbols take long to read.
  if (help.library != nullptr && module != module_of(reinterpret_cast<void*>(describe))) {
    place = place_by_export(file, address - base, within - base).value_or(place);
    help.load(help.process.get(), nullptr, file.c_str(), nullptr, base, 0, nullptr, 0);
    if (help.symbol_at(help.process.get(), within, &offset, &found.si) != 0 &&
        is_in_function(within, found.si.Address)) {
      const std::string name = found.si.Name;
      place =
          fmt::format("{}+{:#x}", demangle(name.starts_with("ZN") ? "_" + name : name), address - found.si.Address);
    }
    if (help.line_at(help.process.get(), within, &column, &line) != 0)
      source = fmt::format(" ({}:{})", fs::path(line.FileName).filename().string(), line.LineNumber);
  }
  return fmt::format("{} in {}{}", place, file.filename().string(), source);
}

}  // namespace

void Stack::take(CONTEXT machine) {
  MEMORY_BASIC_INFORMATION memory{};
  for (depth = 0; depth < frames.size() && (machine.Rip != 0 || depth == 0);) {
    frames[depth++] = machine.Rip;
    if (VirtualQuery(reinterpret_cast<void*>(machine.Rsp), &memory, sizeof memory) == 0 ||
        memory.Protect != PAGE_READWRITE)
      return;
    DWORD64 base = 0;
    void* data = nullptr;
    DWORD64 frame = 0;
    if (RUNTIME_FUNCTION* function = RtlLookupFunctionEntry(machine.Rip, &base, nullptr)) {
      RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, machine.Rip, function, &machine, &data, &frame, nullptr);
    } else if (depth == 1) {
      // A function that calls no other needs no entry, and has its return address on top.
      machine.Rip = *reinterpret_cast<const DWORD64*>(std::exchange(machine.Rsp, machine.Rsp + sizeof(DWORD64)));
    } else {
      return;
    }
  }
}

Places Stack::places() const {
  Places lines;
  for (std::size_t i = 0; i < depth; ++i) lines.push_back(describe(frames[i], i > 0));
  return lines;
}

std::map<std::string, std::pair<std::uintptr_t, std::size_t>> find_symbols(const fs::path& /*program*/,
                                                                           const std::set<std::string>& /*names*/) {
  return {};
}

std::vector<std::string> symbolise(const std::vector<std::string>& places) { return places; }

}  // namespace modproof::os
