#pragma once

#include <map>

#include "protocol/json.hpp"
#include "protocol/names.hpp"

// The formats that a pack's manifests can name, each read by its grammar. docs/packs.md describes them.
namespace modproof {

// "settings". The last of a name counts, and what is in a group does not.
std::map<std::string, std::string> read_settings(const std::string& text);

// A value of those: names between commas, in which white space means nothing.
Names names_in_setting(const std::string& value);

// The lines that give one of those. Throws if the format cannot hold the name or the value.
std::string write_setting(const std::string& name, const Json& value);

// Whether it is {x, y, z}, which a setting has as "(x,y,z)".
bool is_vector(const Json& value);

// "list": a name a line. One with a question mark after it is optional.
Names names_in_list(const std::string& text, bool are_optional);

}  // namespace modproof
