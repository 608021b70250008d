#pragma once

#include <map>

#include "protocol/document.hpp"

namespace modproof {

// A setting as the format "setting_types" declares it.
struct SettingType {
  std::string name;  // of the type
  Range range;
  Names choices;  // of an enum, or the flags

  // Leaves an error at a value that is not of this type.
  void check(const Node& value) const;
};

using SettingTypes = std::map<std::string, SettingType>;

// By the settings' names.
SettingTypes read_setting_types(const std::string& text);

}  // namespace modproof
