#undef _FORTIFY_SOURCE  // which would define realpath itself
#include <link.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/randomness.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t code_bytes = std::size_t{64} << 20;

const os::PathAliases* steady_names = nullptr;
std::uintptr_t luajit_begin = 0;
std::uintptr_t luajit_end = 0;
// Far from all that the kernel hands out. No address is used twice, as there are enough of them.
constexpr std::uintptr_t top_of_heap = 0x3000'0000'0000;
std::atomic<std::uintptr_t> lowest_heap = top_of_heap;
// The heap grows by multiples of this. Other sizes are single large blocks, whose place orders nothing.
constexpr std::size_t heap_grain = std::size_t{128} << 10;
std::atomic<std::uintptr_t> lowest_block = 0x2800'0000'0000;
// LuaJIT draws places for its machine code, near its own, until one is free; and with the same dice it numbers its
// strings. So its first try always gets a place.
char* code_room = nullptr;
std::atomic<std::size_t> code_used = 0;

void find_luajit() {
  const auto function = reinterpret_cast<std::uintptr_t>(library_function("luaJIT_setmode"));
  luajit_begin = function;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void*) {
        for (int number = 0; number < module->dlpi_phnum; ++number) {
          const ElfW(Phdr)& segment = module->dlpi_phdr[number];
          const std::uintptr_t begin = module->dlpi_addr + segment.p_vaddr;
          if (segment.p_type != PT_LOAD || luajit_begin - begin >= segment.p_memsz) continue;
          luajit_begin = begin;
          luajit_end = begin + segment.p_memsz;
          return 1;
        }
        return 0;
      },
      nullptr);
}

void* place_for_luajit(void* wish, std::size_t bytes) {
  bytes = (bytes + page_bytes - 1) / page_bytes * page_bytes;
  // For its heap, it wishes for no place, or for one next to the last; without 64-bit pointers, for a low one.
  const auto wished = reinterpret_cast<std::uintptr_t>(wish);
  if (wished == 0 || (wished > UINT32_MAX && wished <= top_of_heap))
    return reinterpret_cast<void*>((bytes % heap_grain == 0 ? lowest_heap : lowest_block) -= bytes);
  if (wished <= UINT32_MAX || code_room == MAP_FAILED) return wish;
  const std::size_t offset = code_used.fetch_add(bytes);
  if (offset + bytes > code_bytes) return wish;
  munmap(code_room + offset, bytes);
  return code_room + offset;
}

// LuaJIT lists each stretch of 512 GiB from which it has seen a pointer. How many those are depends on where the
// system has put things, and so would its heap.
void name_all_regions(void* state) {
  constexpr int region_bits = 39;
  constexpr std::uintptr_t first_of_programs = 0xaa;
  constexpr std::uintptr_t last = 0xff;
  // Without 64-bit pointers, it has no such list.
  if (reinterpret_cast<std::uintptr_t>(state) <= UINT32_MAX) return;
  auto* const push = original<void(void*, std::uintptr_t)>("lua_pushlightuserdata");
  auto* const resize = original<void(void*, int)>("lua_settop");
  for (std::uintptr_t region = first_of_programs; region <= last; ++region) {
    push(state, region << region_bits);
    resize(state, 0);
  }
}

void* map(const void* caller, void* wish, std::size_t bytes, int access, int flags, int file, off_t offset) {
  const auto place = reinterpret_cast<std::uintptr_t>(caller);
  if (place >= luajit_begin && place < luajit_end && (flags & (MAP_FIXED | MAP_32BIT)) == 0)
    wish = place_for_luajit(wish, bytes);
  return reinterpret_cast<void*>(syscall(SYS_mmap, wish, bytes, long{access}, long{flags}, long{file}, offset));
}

}  // namespace

void steady_addresses_and_paths(const os::PathAliases& names) {
  steady_names = new os::PathAliases(names);
  code_room =
      static_cast<char*>(mmap(nullptr, code_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

bool are_addresses_steady() {
  constexpr unsigned long only_ask = 0xffffffff;
  const int persona = personality(only_ask);
  return luajit_end != 0 || (persona != -1 && (persona & ADDR_NO_RANDOMIZE) != 0);
}

MODPROOF_HOOK void* luaL_newstate() {  // NOLINT(readability-identifier-naming)
  if (steady_names != nullptr && luajit_end == 0) find_luajit();
  void* state = original<void*()>("luaL_newstate")();
  if (state != nullptr && luajit_end != 0) name_all_regions(state);
  return state;
}

// LÖVE hands pointers to its scripts as texts. What a text holds decides when the collector frees it, so these
// stay.
MODPROOF_HOOK const char* lua_pushlstring(void* state, const char* text, std::size_t length) {
  constexpr int registry = -10'000;
  auto* const real = MODPROOF_REAL(lua_pushlstring);
  const char* const pushed = real(state, text, length);
  void* pointer = nullptr;
  if (luajit_end == 0 || length != sizeof pointer || text[length - 1] != 0 || text[length - 3] == 0) return pushed;
  std::memcpy(static_cast<void*>(&pointer), text, length);
  if (Dl_info module{}; dladdr(pointer, &module) == 0) return pushed;
  real(state, text, length);
  real(state, text, length);
  original<void(void*, int)>("lua_rawset")(state, registry);
  return pushed;
}

MODPROOF_HOOK void* mmap(void* wish, std::size_t bytes, int access, int flags, int file, off_t offset) noexcept {
  return map(__builtin_return_address(0), wish, bytes, access, flags, file, offset);
}

MODPROOF_HOOK void* mmap64(void* wish, std::size_t bytes, int access, int flags, int file, off_t offset) noexcept {
  return map(__builtin_return_address(0), wish, bytes, access, flags, file, offset);
}

MODPROOF_HOOK char* realpath(const char* path, char* room) noexcept {
  static auto* const real =
      reinterpret_cast<char* (*)(const char*, char*)>(dlvsym(RTLD_NEXT, "realpath", "GLIBC_2.3"));
  char* resolved = real(path, room);
  if (resolved == nullptr || steady_names == nullptr) return resolved;
  const std::string name = steady_names->in(resolved);
  if (room != nullptr)
    return name.size() < PATH_MAX ? static_cast<char*>(std::memcpy(room, name.c_str(), name.size() + 1)) : room;
  std::free(resolved);
  return strdup(name.c_str());
}

// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier): realpath, in a hardened program
MODPROOF_HOOK char* __realpath_chk(const char* path, char* room, std::size_t /*size*/) noexcept {
  return realpath(path, room);
}

}  // namespace modproof::host::hooks
