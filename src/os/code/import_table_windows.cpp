#include "os/code/import_table_windows.hpp"

namespace modproof::os {

void replace_imports(HMODULE module, const ImportChoice& choose) {
  char* const base = reinterpret_cast<char*>(module);
  const auto& headers =
      *reinterpret_cast<IMAGE_NT_HEADERS*>(base + reinterpret_cast<IMAGE_DOS_HEADER*>(base)->e_lfanew);
  // An assembly of .NET has a 32-bit header in any process.
  if (headers.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC) return;
  const DWORD table = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  for (auto* from = reinterpret_cast<IMAGE_IMPORT_DESCRIPTOR*>(base + table); table != 0 && from->Name != 0;
       ++from) {
    if (from->OriginalFirstThunk == 0) continue;
    auto* slot = reinterpret_cast<void**>(base + from->FirstThunk);
    for (auto* entry = reinterpret_cast<ULONGLONG*>(base + from->OriginalFirstThunk); *entry != 0;
         ++entry, ++slot) {
      const bool by_ordinal = IMAGE_SNAP_BY_ORDINAL64(*entry);
      const char* name =
          by_ordinal ? MAKEINTRESOURCEA(*entry) : base + *entry + offsetof(IMAGE_IMPORT_BY_NAME, Name);
      void* chosen = choose(by_ordinal ? GetModuleHandleA(base + from->Name) : nullptr, name, *slot);
      DWORD protection = 0;
      if (chosen == *slot || VirtualProtect(slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &protection) == 0) continue;
      *slot = chosen;
      VirtualProtect(slot, sizeof *slot, protection, &protection);
    }
  }
}

}  // namespace modproof::os
