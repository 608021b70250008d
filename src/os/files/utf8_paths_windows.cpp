// g++ 12 gives a path's name as UTF-8, but reads one as Latin-1. The linker sends that reading here.

#include <codecvt>

#include "os/handle_windows.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  from_next = from_end;
  to_next = to + MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to,
                                     static_cast<int>(to_end - to));
  return std::codecvt_base::ok;
}
