#include <d3d11.h>

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "window.hpp"

namespace {

IDXGISwapChain* chain = nullptr;
ID3D11DeviceContext* context = nullptr;
ID3D11RenderTargetView* target = nullptr;

}  // namespace

void open_window() {
  const WNDCLASSW kind{.lpfnWndProc = DefWindowProcW, .lpszClassName = L"self-test"};
  RegisterClassW(&kind);
  const DXGI_SWAP_CHAIN_DESC shape{.BufferDesc = {.Format = DXGI_FORMAT_R8G8B8A8_UNORM},
                                   .SampleDesc = {1, 0},
                                   .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                   .BufferCount = 1,
                                   .OutputWindow = CreateWindowW(kind.lpszClassName, L"", WS_POPUP | WS_VISIBLE, 0,
                                                                 0, 160, 120, nullptr, nullptr, nullptr, nullptr),
                                   .Windowed = TRUE};
  ID3D11Device* device = nullptr;
  for (const D3D_DRIVER_TYPE driver : {D3D_DRIVER_TYPE_HARDWARE, D3D_DRIVER_TYPE_WARP}) {
    if (chain == nullptr)
      D3D11CreateDeviceAndSwapChain(nullptr, driver, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &shape, &chain,
                                    &device, nullptr, &context);
  }
  if (chain == nullptr) throw std::runtime_error("Direct3D 11 has no device");
  ID3D11Texture2D* buffer = nullptr;
  chain->GetBuffer(0, IID_PPV_ARGS(&buffer));
  device->CreateRenderTargetView(buffer, nullptr, &target);
}

bool was_space_pressed() {
  bool was_pressed = false;
  for (MSG message{}; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) != 0; DispatchMessageW(&message))
    was_pressed = was_pressed || (message.message == WM_KEYDOWN && message.wParam == VK_SPACE);
  return was_pressed;
}

void show_blue() {
  context->ClearRenderTargetView(target, std::array{0.F, 0.F, 1.F, 1.F}.data());
  chain->Present(1, 0);
}

void hang_with_child() {
  std::wstring line = GetCommandLineW() + std::wstring(L" child");
  STARTUPINFOW startup{sizeof startup};
  PROCESS_INFORMATION child{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB,
                     nullptr, nullptr, &startup, &child) == 0)
    throw std::runtime_error("a child cannot be started");
  while (true) WaitForSingleObject(GetCurrentProcess(), INFINITE);
}
