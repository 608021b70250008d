// Stands in for the native half of Lodestone: a version.dll that starts .NET on a thread of its own, and patches
// the code of Present to give its managed half a frame.
#include <d3d11.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <utility>

namespace {

namespace fs = std::filesystem;

template <class Function>
Function* function_in(HMODULE library, const char* name) {
  return reinterpret_cast<Function*>(GetProcAddress(library, name));
}

using Code = std::array<unsigned char, 12>;
Code* present_code = nullptr;
Code unpatched{};
void (*managed_frame)() = nullptr;
HANDLE game_thread = nullptr;

HRESULT WINAPI on_present(IDXGISwapChain* chain, UINT interval, UINT flags) {
  managed_frame();
  const Code patched = std::exchange(*present_code, unpatched);
  const HRESULT result = reinterpret_cast<decltype(&on_present)>(present_code)(chain, interval, flags);
  *present_code = patched;
  return result;
}

void patch_present() {
  const DXGI_SWAP_CHAIN_DESC shape{
      .BufferDesc = {.Width = 64, .Height = 64, .Format = DXGI_FORMAT_R8G8B8A8_UNORM},
      .SampleDesc = {1, 0},
      .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
      .BufferCount = 1,
      .OutputWindow = CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 64, 64, nullptr, nullptr, nullptr, nullptr),
      .Windowed = TRUE};
  IDXGISwapChain* probe = nullptr;
  D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                                &shape, &probe, nullptr, nullptr, nullptr);
  present_code = (*reinterpret_cast<Code***>(probe))[8];
  probe->Release();
  DestroyWindow(shape.OutputWindow);
  // mov rax, on_present; jmp rax
  Code jump{0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xe0};
  const auto address = reinterpret_cast<std::uintptr_t>(on_present);
  std::memcpy(&jump[2], &address, sizeof address);
  DWORD before = 0;
  VirtualProtect(present_code, sizeof jump, PAGE_EXECUTE_READWRITE, &before);
  SuspendThread(game_thread);
  unpatched = std::exchange(*present_code, jump);
  ResumeThread(game_thread);
}

DWORD WINAPI start(void* /*unused*/) {
  std::array<wchar_t, MAX_PATH> program{};
  GetModuleFileNameW(nullptr, program.data(), MAX_PATH);
  const fs::path folder = fs::path(program.data()).parent_path() / "Lodestone";
  const fs::path root = folder / "dotnet";
  HMODULE resolver = LoadLibraryW((fs::directory_iterator(root / "host" / "fxr")->path() / "hostfxr.dll").c_str());
  const struct {
    std::size_t size;
    const wchar_t* host;
    const wchar_t* root;
  } parameters{sizeof parameters, nullptr, root.c_str()};
  void* context = nullptr;
  function_in<int(const wchar_t*, const void*, void**)>(resolver, "hostfxr_initialize_for_runtime_config")(
      (folder / "CoreLoader.runtimeconfig.json").c_str(), &parameters, &context);
  constexpr int assembly_loader = 5;
  int (*bind)(const wchar_t*, const wchar_t*, const wchar_t*, std::intptr_t, void*, void*) = nullptr;
  function_in<int(void*, int, void*)>(resolver, "hostfxr_get_runtime_delegate")(context, assembly_loader,
                                                                                static_cast<void*>(&bind));
  if (bind == nullptr) ExitProcess(9);
  const fs::path assembly = folder / "CoreLoader.dll";
  constexpr const wchar_t* entry = L"CoreLoader.Runtime.Entry, CoreLoader";
  int (*managed_start)() = nullptr;
  bind(assembly.c_str(), entry, L"Init", -1, nullptr, static_cast<void*>(&managed_start));
  bind(assembly.c_str(), entry, L"Frame", -1, nullptr, static_cast<void*>(&managed_frame));
  if (managed_start == nullptr || managed_start() == 0) ExitProcess(9);
  patch_present();
  return 0;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" BOOL WINAPI DllMain(HINSTANCE /*self*/, DWORD reason, void* /*reserved*/) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  game_thread = OpenThread(THREAD_SUSPEND_RESUME, FALSE, GetCurrentThreadId());
  CloseHandle(CreateThread(nullptr, 0, start, nullptr, 0, nullptr));
  return TRUE;
}
