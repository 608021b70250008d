#include "fuzz.hpp"

// The input is game.json, and after a zero byte rows.json.
void modproof::try_input(const std::string& input) {
  const std::size_t split = input.find('\0');
  os::write_file(scratch() / "game.json", input.substr(0, split));
  fs::remove(scratch() / "rows.json");
  if (split != std::string::npos) os::write_file(scratch() / "rows.json", input.substr(split + 1));
  const Pack pack = Pack::load(scratch());
  require(os::stays_inside(pack.id) && (is_in_sandbox(pack.saves.folder) || pack.launch.most_at_once == 1));
  Bindings(pack.rows, std::nullopt, "").unavailable("test", pack.needs);
}
