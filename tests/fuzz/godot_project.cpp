#include "fuzz.hpp"
#include "host/gdscript/project.hpp"

void modproof::try_input(const std::string& input) {
  const bool is_packed = input.find("GDPC") != std::string::npos;
  const fs::path file = scratch() / (is_packed ? "game.pck" : "project.godot");
  os::write_file(file, input);
  host::Project::read(scratch(), is_packed ? file : fs::path());
}
