// Stands in for a mod loader that is the game's version.dll. The game prints what this function answers.
#include <windows.h>

extern "C" DWORD size_of_version(const wchar_t* /*file*/, DWORD* /*unused*/) { return 0; }
asm(".section .drectve\n.ascii \" -export:GetFileVersionInfoSizeW=size_of_version\"\n.text");
