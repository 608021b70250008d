// libmodproof-watch.so, which `game new` loads into a game. It notes each path below the home that the game looks
// for, as a line "<d|r|w|s><+|-> <path>": a folder, a read, a write or a mere look, and whether that worked. A line
// "x+ <path>" is a program that has started.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr std::size_t longest_path = 4096;

void note(char kind, bool has_worked, int folder, const char* path) {
  const int error = errno;
  const char* home = std::getenv("HOME");
  const char* file = std::getenv("MODPROOF_WATCH");
  std::array<char, longest_path> above{};
  std::array<char, 2 * longest_path> line{};
  if (home == nullptr || file == nullptr || path == nullptr) return;
  if (path[0] != '/') {
    std::snprintf(line.data(), line.size(), folder == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/%d", folder);
    if (readlink(line.data(), above.data(), above.size() - 1) < 0) above[0] = '?';
  }
  const int length = std::snprintf(line.data(), line.size(), "%c%c %s%s%.4000s\n", kind, has_worked ? '+' : '-',
                                   above.data(), path[0] != '/' ? "/" : "", path);
  if (kind == 'x' || std::strncmp(&line[3], home, std::strlen(home)) == 0) {
    const auto out =
        static_cast<int>(syscall(SYS_openat, AT_FDCWD, file, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
    if (out >= 0 && write(out, line.data(), static_cast<std::size_t>(length)) != 0) close(out);
  }
  errno = error;
}

[[gnu::constructor]] void note_program() {
  std::array<char, longest_path> program{};
  if (readlink("/proc/self/exe", program.data(), program.size() - 1) > 0) note('x', true, AT_FDCWD, program.data());
}

// Every argument of these functions is passed in a register of its own.
using Word = long;

Word pass_on(const char* name, char kind, int folder, const char* path, bool answers_pointer,
             std::array<Word, 5> words) {
  auto* real = reinterpret_cast<Word (*)(Word, Word, Word, Word, Word)>(dlsym(RTLD_NEXT, name));
  const Word result = real(words[0], words[1], words[2], words[3], words[4]);
  note(kind, answers_pointer ? result != 0 : static_cast<int>(result) >= 0, folder, path);
  return result;
}

const char* text(Word word) { return reinterpret_cast<const char*>(word); }  // NOLINT(performance-no-int-to-ptr)

char kind_of_open(Word flags) {
  return (flags & O_DIRECTORY) != 0 ? 'd' : (flags & O_ACCMODE) == O_RDONLY ? 'r' : 'w';
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)
#define WATCH(name, kind, folder, path, answers_pointer)                                                        \
  extern "C" __attribute__((visibility("default"))) Word watch_##name(Word, Word, Word, Word, Word) asm(#name); \
  Word watch_##name(Word a, Word b, Word c, Word d, Word e) {                                                   \
    return pass_on(#name, kind, static_cast<int>(folder), text(path), answers_pointer, {a, b, c, d, e});        \
  }

WATCH(open, kind_of_open(b), AT_FDCWD, a, false)
WATCH(open64, kind_of_open(b), AT_FDCWD, a, false)
WATCH(__open_2, kind_of_open(b), AT_FDCWD, a, false)
WATCH(__open64_2, kind_of_open(b), AT_FDCWD, a, false)
WATCH(openat, kind_of_open(c), a, b, false)
WATCH(openat64, kind_of_open(c), a, b, false)
WATCH(fopen, text(b)[0] == 'r' ? 'r' : 'w', AT_FDCWD, a, true)
WATCH(fopen64, text(b)[0] == 'r' ? 'r' : 'w', AT_FDCWD, a, true)
WATCH(opendir, 'd', AT_FDCWD, a, true)
WATCH(scandir, 'd', AT_FDCWD, a, false)
WATCH(scandir64, 'd', AT_FDCWD, a, false)
WATCH(mkdir, 'd', AT_FDCWD, a, false)
WATCH(access, 's', AT_FDCWD, a, false)
WATCH(stat, 's', AT_FDCWD, a, false)
WATCH(stat64, 's', AT_FDCWD, a, false)
WATCH(lstat, 's', AT_FDCWD, a, false)
WATCH(lstat64, 's', AT_FDCWD, a, false)
WATCH(__xstat, 's', AT_FDCWD, b, false)
WATCH(__xstat64, 's', AT_FDCWD, b, false)
WATCH(statx, 's', a, b, false)
// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-identifier-naming)
