// Direct3D 11. A device leads to the factory of swap chains, and a swap chain to `Present`; each is hooked in the
// table of its methods.

#include <cstring>

#include "host/hooks/frame.hpp"
#include "host/hooks/viewing.hpp"
#include "host/hooks/windows/imports_windows.hpp"
// After windows.h.
#include <d3d11.h>
#include <dxgi1_2.h>
#include <wrl/client.h>

namespace modproof::host::hooks {
namespace {

using Microsoft::WRL::ComPtr;

template <auto Replacement>
void hook_method(IUnknown* object, std::size_t number) {
  void** slot = *reinterpret_cast<void***>(object) + number;
  DWORD protection = 0;
  if (real<Replacement> != nullptr || VirtualProtect(slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &protection) == 0)
    return;
  real<Replacement> = reinterpret_cast<decltype(Replacement)>(*slot);
  *slot = reinterpret_cast<void*>(Replacement);
  VirtualProtect(slot, sizeof *slot, protection, &protection);
}

template <class Wanted>
ComPtr<Wanted> as(IUnknown* object) {
  ComPtr<Wanted> found;
  object->QueryInterface(IID_PPV_ARGS(&found));
  return found;
}

ComPtr<IDXGIAdapter> adapter_of(ID3D11Device* device) {
  ComPtr<IDXGIAdapter> adapter;
  as<IDXGIDevice>(device)->GetAdapter(&adapter);
  return adapter;
}

// Empty for a format that has no four bytes a pixel.
std::vector<unsigned char> to_rgba(const D3D11_TEXTURE2D_DESC& shape, const D3D11_MAPPED_SUBRESOURCE& mapped) {
  const DXGI_FORMAT format = shape.Format;
  const bool is_red_first = format >= DXGI_FORMAT_R8G8B8A8_TYPELESS && format <= DXGI_FORMAT_R8G8B8A8_UNORM_SRGB;
  const bool is_blue_first = format == DXGI_FORMAT_B8G8R8A8_UNORM || format == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB;
  if (!is_red_first && !is_blue_first && format != DXGI_FORMAT_R10G10B10A2_UNORM) return {};
  using Shifts = std::array<int, 4>;
  const Shifts shifts = is_red_first    ? Shifts{0, 8, 16, 24}
                        : is_blue_first ? Shifts{16, 8, 0, 24}
                                        : Shifts{2, 12, 22, 24};
  std::vector<unsigned char> rgba;
  rgba.reserve(std::size_t{4} * shape.Width * shape.Height);
  for (std::size_t y = 0; y < shape.Height; ++y) {
    const auto* row =
        reinterpret_cast<const std::uint32_t*>(static_cast<const char*>(mapped.pData) + y * mapped.RowPitch);
    for (std::size_t x = 0; x < shape.Width; ++x) {
      for (const int shift : shifts) rgba.push_back(static_cast<unsigned char>(row[x] >> shift));
    }
  }
  return rgba;
}

// Without pixels if it cannot be read.
Picture read_back_buffer(IDXGISwapChain* chain, ID3D11Device* device, ID3D11DeviceContext* context) {
  ComPtr<ID3D11Texture2D> source;
  if (FAILED(chain->GetBuffer(0, IID_PPV_ARGS(&source)))) return {};
  D3D11_TEXTURE2D_DESC shape{};
  source->GetDesc(&shape);
  shape.BindFlags = shape.MiscFlags = 0;
  if (std::exchange(shape.SampleDesc, {1, 0}).Count > 1) {
    ComPtr<ID3D11Texture2D> resolved;
    if (FAILED(device->CreateTexture2D(&shape, nullptr, &resolved))) return {};
    context->ResolveSubresource(resolved.Get(), 0, source.Get(), 0, shape.Format);
    source = resolved;
  }
  shape.Usage = D3D11_USAGE_STAGING;
  shape.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
  ComPtr<ID3D11Texture2D> readable;
  if (FAILED(device->CreateTexture2D(&shape, nullptr, &readable))) return {};
  context->CopyResource(readable.Get(), source.Get());
  D3D11_MAPPED_SUBRESOURCE mapped{};
  if (FAILED(context->Map(readable.Get(), 0, D3D11_MAP_READ, 0, &mapped))) return {};
  const std::vector<unsigned char> rgba = to_rgba(shape, mapped);
  context->Unmap(readable.Get(), 0);
  return rgba.empty() ? Picture()
                      : from_rgba(static_cast<int>(shape.Width), static_cast<int>(shape.Height), rgba, false);
}

bool is_presenting = false;  // one of the two methods may call the other

template <class... Rest>
HRESULT WINAPI present(IDXGISwapChain* chain, UINT interval, UINT flags, Rest... rest) {
  const auto show = [&] { return real<present<Rest...>>(chain, interval, flags, rest...); };
  ComPtr<ID3D11Device> device;
  if (!is_game_thread() || is_presenting || (flags & DXGI_PRESENT_TEST) != 0 ||
      FAILED(chain->GetDevice(IID_PPV_ARGS(&device))))
    return show();
  ComPtr<ID3D11DeviceContext> context;
  device->GetImmediateContext(&context);
  const auto name = [&] {
    DXGI_ADAPTER_DESC adapter{};
    adapter_of(device.Get())->GetDesc(&adapter);
    return os::narrow(adapter.Description);
  };
  note_picture("Direct3D 11", name, [&] { return read_back_buffer(chain, device.Get(), context.Get()); });

  HRESULT result = S_OK;
  const bool is_unseen = viewing().is_hooked && !viewing().on_display;
  if (is_unseen && !has_foreign_host()) {
    context->Flush();
  } else {
    if (is_unseen) interval = 0;
    is_presenting = true;
    result = show();
    is_presenting = false;
  }
  notice_picture();
  return result;
}

void hook_swap_chain(IDXGISwapChain* chain) {
  hook_method<present<>>(chain, 8);
  if (const auto later = as<IDXGISwapChain1>(chain)) hook_method<present<const void*>>(later.Get(), 22);
}

HRESULT WINAPI create_swap_chain(IDXGIFactory* factory, IUnknown* device, void* shape, IDXGISwapChain** chain) {
  const HRESULT result = real<create_swap_chain>(factory, device, shape, chain);
  if (SUCCEEDED(result)) hook_swap_chain(*chain);
  return result;
}

HRESULT WINAPI create_window_swap_chain(IDXGIFactory2* factory, IUnknown* device, HWND window, const void* shape,
                                        const void* full_screen, void* output, IDXGISwapChain1** chain) {
  const HRESULT result = real<create_window_swap_chain>(factory, device, window, shape, full_screen, output, chain);
  if (SUCCEEDED(result)) hook_swap_chain(*chain);
  return result;
}

void hook_factory_of(ID3D11Device** device) {
  ComPtr<IDXGIFactory> factory;
  if (device == nullptr || FAILED(adapter_of(*device)->GetParent(IID_PPV_ARGS(&factory)))) return;
  hook_method<create_swap_chain>(factory.Get(), 10);
  if (const auto later = as<IDXGIFactory2>(factory.Get())) hook_method<create_window_swap_chain>(later.Get(), 15);
}

using Word = std::uintptr_t;

HRESULT WINAPI create_device(Word a, Word b, Word c, Word d, Word e, Word f, Word g, ID3D11Device** device, Word h,
                             Word i) {
  const HRESULT result = real<create_device>(a, b, c, d, e, f, g, device, h, i);
  if (SUCCEEDED(result)) hook_factory_of(device);
  return result;
}

HRESULT WINAPI create_both(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, IDXGISwapChain** chain,
                           ID3D11Device** device, Word i, Word j) {
  const HRESULT result = real<create_both>(a, b, c, d, e, f, g, h, chain, device, i, j);
  if (SUCCEEDED(result)) hook_factory_of(device);
  if (SUCCEEDED(result) && chain != nullptr) hook_swap_chain(*chain);
  return result;
}

}  // namespace

Hooks direct3d_hooks() {
  return {hook<create_device>("D3D11CreateDevice"), hook<create_both>("D3D11CreateDeviceAndSwapChain")};
}

}  // namespace modproof::host::hooks
