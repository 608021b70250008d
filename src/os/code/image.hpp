#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

// A program or library on disk. Addresses are relative to where it gets loaded.
class Image {
 public:
  struct Symbol {
    std::string_view name;
    std::uintptr_t address;
    std::size_t size;
  };
  struct Section {
    std::uintptr_t address;
    std::string_view bytes;
  };

  // A file of another format, such as a wrapper script, has no symbols and no code.
  explicit Image(const fs::path& file);
  ~Image();

  // `dynamic` is a Linux program that a library can be loaded into, and `windows` any for 64-bit Windows. One that
  // is `foreign` is for another system or processor.
  enum class Kind : std::uint8_t { dynamic, self_contained, windows, script, foreign, other };
  Kind kind() const;

  const std::vector<Symbol>& exports() const;
  const std::vector<Section>& code() const;

  // What the file holds for this address, at most `size` bytes of it.
  std::string_view bytes(std::uintptr_t address, std::size_t size) const;

  struct State;

 private:
  std::unique_ptr<State> state_;
};

// Where the running program's own image is loaded.
std::uintptr_t program_base();

// The same for a library, by its file's name; nothing while it is not loaded.
std::optional<std::uintptr_t> library_base(const std::string& name);

// Whether the program or library that is loaded there has Microsoft's C++ library, and its ways to call.
bool follows_microsofts_abi(std::uintptr_t base);

// The C++ name behind a symbol, or the symbol itself.
std::string demangle(const std::string& symbol);

}  // namespace modproof::os
