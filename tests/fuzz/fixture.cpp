#include "runner/fixture/fixture.hpp"

#include "fuzz.hpp"

void modproof::try_input(const std::string& input) {
  os::write_file(scratch() / "fixture.json", input);
  os::write_file(scratch() / "save" / "players.xml", "<players/>");
  const Fixture fixture = Fixture::load(scratch());
  for (const auto& [path, file] : fixture.files)
    require(os::is_within((scratch() / path).lexically_normal(), scratch()));
  require(fixture.files.size() == 1 || !fixture.damage().empty());
}
