#include <pwd.h>

#include <cstdlib>
#include <cstring>

#include "host/hooks/home.hpp"
#include "host/hooks/interpose_linux.hpp"

namespace modproof::host::hooks {
namespace {

char* home = nullptr;

passwd* redirected(passwd* user) {
  if (user != nullptr && home != nullptr) user->pw_dir = home;
  return user;
}

}  // namespace

void redirect_home(const os::UserFolders& /*folders*/) {
  if (const char* folder = std::getenv("HOME")) home = strdup(folder);
}

MODPROOF_HOOK passwd* getpwuid(uid_t id) { return redirected(original<decltype(getpwuid)>("getpwuid")(id)); }

MODPROOF_HOOK int getpwuid_r(uid_t id, passwd* user, char* buffer, std::size_t size, passwd** found) {
  const int error = original<decltype(getpwuid_r)>("getpwuid_r")(id, user, buffer, size, found);
  redirected(*found);
  return error;
}

}  // namespace modproof::host::hooks
