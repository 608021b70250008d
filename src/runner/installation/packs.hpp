// Finding packs, and the tools that ship beside them.
#pragma once

#include <string>
#include <vector>

#include "pack/pack.hpp"

namespace modproof {

// The folder of the host library, the keeper and the shipped packs.
fs::path tools_folder();
fs::path host_library(const Pack& pack);

// By id, or by the path of a pack's folder.
Pack find_pack(const std::string& id_or_folder);
std::vector<Pack> all_packs();

}  // namespace modproof
