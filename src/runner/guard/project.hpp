#pragma once

#include <string>

#include "os/error.hpp"

// A project is the folder that a command is given in. Each has its own runs and its own launched game.
namespace modproof {

// As JSON holds it.
std::string this_project();

// Its folder in the data folder, which this makes.
fs::path project_data_folder();

}  // namespace modproof
