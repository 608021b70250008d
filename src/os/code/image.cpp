#include <cxxabi.h>

#include <cstdlib>

#include "os/code/image_state.hpp"

namespace modproof::os {

std::string_view Image::State::bytes(std::uintptr_t address, std::size_t size) const {
  for (const Section& section : loaded) {
    if (address - section.address < section.bytes.size())
      return section.bytes.substr(address - section.address, size);
  }
  return {};
}

Image::Image(const fs::path& file) : state_(std::make_unique<State>()) {
  map_file(file, *state_);
  if (state_->file.starts_with("#!")) state_->kind = Kind::script;
  if (state_->file.starts_with("\177ELF")) read_elf(*state_);
  if (state_->file.starts_with("MZ")) read_pe(*state_);
}

Image::~Image() = default;

Image::Kind Image::kind() const { return state_->kind; }

const std::vector<Image::Symbol>& Image::exports() const { return state_->exports; }

const std::vector<Image::Section>& Image::code() const { return state_->code; }

std::string_view Image::bytes(std::uintptr_t address, std::size_t size) const {
  return state_->bytes(address, size);
}

std::string demangle(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  return name ? name.get() : symbol;
}

}  // namespace modproof::os
