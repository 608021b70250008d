// Tries an unknown game in the sandbox, to find the best pack that works for it.
#pragma once

#include <functional>

#include "os/error.hpp"
#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

struct Probe {
  Json pack;                       // game.json
  Json findings = Json::object();  // sentences, by topic
};

// `sample` is an addon, or empty. `folder` takes the logs and the captures of the trials. Throws an error that says
// why there can be no pack.
Probe probe_game(const fs::path& program, const Names& arguments, const fs::path& sample, const fs::path& folder,
                 const std::function<void(const std::string&)>& on_trial);

// The program of this name or path. Throws unless the host can be loaded into it.
fs::path find_probeable(const std::string& name);

// Throws if the program that a script starts has a pack that ships.
void refuse_shipped(const fs::path& script, const fs::path& program);

}  // namespace modproof
