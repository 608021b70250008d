#include "fuzz.hpp"
#include "runner/addon/setting_types.hpp"
#include "runner/addon/settings_file.hpp"

void modproof::try_input(const std::string& input) {
  read_setting_types(input);
  for (const bool are_optional : {false, true}) names_in_list(input, are_optional);
  for (const auto& [name, value] : read_settings(input)) {
    for (const std::string& part : names_in_setting(value)) require(!part.empty());
  }
  // No value may become a setting of its own, or come back changed.
  const auto again = read_settings(write_setting("first", input) + write_setting("last", "1"));
  require(again == decltype(again){{"first", display(input)}, {"last", "1"}});
}
