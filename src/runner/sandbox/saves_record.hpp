#pragma once

#include "runner/fixture/kept_saves.hpp"
#include "runner/fixture/saves_layer.hpp"
#include "runner/sandbox/folder_state.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace modproof {

// Keeps what the tests of one start do to its saves, for `fixture capture`.
class SavesRecord {
 public:
  SavesRecord(const Sandbox& sandbox, const Pack& pack, const Fixture* fixture);

  // False if the saves are not among the changes. With `stays`, the next test begins on these saves.
  bool keep(KeptSaves kept, const FolderState& before, const FolderState::Changes& changes, bool stays);

  // The saves as they are now.
  void keep_whole(KeptSaves kept);

  // What the user must be told of it.
  std::optional<std::string> note() const;

 private:
  // As a layer names it; empty for a file that is not among the saves.
  std::string name_of(const std::string& path) const;
  fs::path place_for(KeptSaves& kept) const;

  const Sandbox& sandbox_;
  const Fixture* fixture_;
  Privacy privacy_;
  std::map<std::string, std::string> parts_;  // the folders of save/ and storage/
  std::string closed_folder_;
  std::string below_;
};

}  // namespace modproof
