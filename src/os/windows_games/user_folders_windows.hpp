#pragma once

#include <array>

#include "os/handle_windows.hpp"
// After windows.h.
#include <shlobj.h>

namespace modproof::os {

struct ShellFolder {
  const KNOWNFOLDERID* id;
  int number;
  const char* below_home;
};

constexpr std::array<ShellFolder, 12> shell_folders{
    {{&FOLDERID_Profile, CSIDL_PROFILE, ""},
     {&FOLDERID_Documents, CSIDL_PERSONAL, "\\Documents"},
     {&FOLDERID_RoamingAppData, CSIDL_APPDATA, "\\AppData\\Roaming"},
     {&FOLDERID_LocalAppData, CSIDL_LOCAL_APPDATA, "\\AppData\\Local"},
     {&FOLDERID_LocalAppDataLow, -1, "\\AppData\\LocalLow"},
     {&FOLDERID_SavedGames, -1, "\\Saved Games"},
     {&FOLDERID_Downloads, -1, "\\Downloads"},
     {&FOLDERID_Desktop, CSIDL_DESKTOPDIRECTORY, "\\Desktop"},
     {&FOLDERID_Desktop, CSIDL_DESKTOP, "\\Desktop"},
     {&FOLDERID_Pictures, CSIDL_MYPICTURES, "\\Pictures"},
     {&FOLDERID_Music, CSIDL_MYMUSIC, "\\Music"},
     {&FOLDERID_Videos, CSIDL_MYVIDEO, "\\Videos"}}};

}  // namespace modproof::os
