// Manifests of a game's own that are trees of keys.
#pragma once

#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

// These throw with the file's name and the place of a mistake.
Json read_json_tree(const fs::path& file);
Json read_toml_tree(const fs::path& file);

// The texts under keys such as "patches.*.target". A list stands for each of its items, and * for any key.
Names texts_at(const Json& tree, const std::string& path);

}  // namespace modproof
