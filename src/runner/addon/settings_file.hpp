#pragma once

#include <map>

#include "protocol/names.hpp"

// The formats that a pack's manifests can name, each read by its grammar. docs/packs.md describes them.
namespace modproof {

// "settings". The last of a name counts, and what is in a group does not.
std::map<std::string, std::string> read_settings(const std::string& text);

// A value of those: names between commas, in which white space means nothing.
Names names_in_setting(const std::string& value);

// "list": a name a line. One with a question mark after it is optional, and is left out.
Names required_in_list(const std::string& text);

// "setting_types": the names that are declared.
Names declared_settings(const std::string& text);

}  // namespace modproof
