#include "runner/addon/test_functions.hpp"

#include <algorithm>

#include "os/code/image.hpp"
#include "os/files/files.hpp"
#include "steps/internal.hpp"

namespace modproof {
namespace {

void search_library(const fs::path& file, std::vector<TestFunction>& found) {
  const os::Image image(file);
  const std::string_view prefix = internal::test_symbol_prefix;
  const bool uses_graphics = find_named(image.exports(), "modproof_uses_graphics") != nullptr;
  for (const os::Image::Symbol& symbol : image.exports()) {
    if (symbol.name.starts_with(prefix))
      found.push_back({std::string(symbol.name.substr(prefix.size())), uses_graphics});
  }
}

void search_script(const fs::path& file, std::vector<TestFunction>& found) {
  const std::string source = os::read_file(file);
  const bool uses_graphics = !Pattern(R"(\bt[.:](pad|key|capture)\s*[("'{])").groups_in(source).empty();
  for (const std::string& name : Pattern(R"(\bmodproof\.test\s*\(\s*["']([^"'\n]+)["']\s*,)").groups_in(source)) {
    found.push_back({name, uses_graphics});
  }
}

}  // namespace

std::vector<TestFunction> find_test_functions(const Addon& addon, const Pack& pack) {
  std::vector<TestFunction> found;
  for (const fs::path& file : addon.test_libraries(pack)) search_library(file, found);
  for (const fs::path& file : pack.lua ? addon.test_scripts() : std::vector<fs::path>()) search_script(file, found);
  return found;
}

}  // namespace modproof
