#pragma once

#include <string>

#include "runner/addon/catalog.hpp"

namespace modproof {

// Reads the settings that a test or a suite gives its addons, and checks them against what those declare.
// The game's own may stand under any addon of the test or under the pack's id, and are kept under that id.
class SettingsReader {
 public:
  // `named` are the addons of the test. Only a suite's defaults may have settings for others.
  SettingsReader(AddonCatalog& catalog, Names named, bool allows_others)
      : catalog_(catalog), named_(std::move(named)), allows_others_(allows_others) {}

  // From `{addon: {option: value}}`.
  void read_all(const Node& node, Json& settings) const;

  // From a matrix, where `name` is `<addon>.<option>`, or the option alone for the first addon.
  void read_one(const std::string& name, const Node& value, Json& settings) const;

 private:
  void read_option(const std::string& addon_id, const std::string& option, const Node& value, Json& settings) const;
  void read_games_own(const std::string& option, const Node& value, Json& settings, const Addon* addon) const;
  void require_writable(const std::string& option, const Node& value) const;
  const Addon* meant_by(const std::string& id) const;
  bool is_in_test(const Addon* addon) const;

  AddonCatalog& catalog_;
  Names named_;
  bool allows_others_;
};

// A test's `addons`: ids, and for each {"path"} what the catalog knows that folder by.
Names read_addon_list(const Node& list, const fs::path& suites_folder, AddonCatalog& catalog);

}  // namespace modproof
