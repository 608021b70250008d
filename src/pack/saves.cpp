#include "os/files/files.hpp"
#include "pack/reading.hpp"

namespace modproof {
namespace {

PrivateData read_private_data(const Node& node) {
  Fields fields(node);
  const auto file = fields.require("file");
  PrivateData data{file ? Pattern::read(*file) : Pattern(), read_pattern(fields, "keys"), ""};
  if (const auto format = data.keys ? fields.require("format") : std::nullopt)
    data.format = format->one_of({"lines", "xml", "json"});
  return data;
}

void read_folders(Fields& fields, Pack& pack) {
  for (const Node& node : fields.items("private")) pack.saves.private_data.push_back(read_private_data(node));
  pack.saves.own = fields.text("own_saves");
  for (const Node& node : fields.items("guarded")) {
    pack.saves.guarded.push_back(node.text());
    if (is_in_sandbox(pack.saves.guarded.back())) node.error("this is in the sandbox, and needs no guard");
  }
  pack.saves.are_with_steam = fields.boolean("steam_saves");
  pack.saves.players = fields.texts("players_saves");
  pack.saves.folder = "{home}";
  const auto saves = pack.saves.are_with_steam ? fields.find("saves") : fields.require("saves");
  if (!saves) return;
  pack.saves.folder = saves->text();
  if (pack.saves.folder.ends_with('/')) pack.saves.folder.pop_back();
  const bool is_guarded = std::ranges::any_of(pack.saves.guarded, [&](const std::string& place) {
    return place.ends_with('/') && (pack.saves.folder + "/").starts_with(place);
  });
  if (!os::stays_inside(fs::path(pack.saves.folder).relative_path()) ||
      !(is_guarded || (pack.saves.folder + "/").starts_with("{home}/"))) {
    saves->error(
        "this must be {home} or a folder below it, so that the sandbox can redirect it; or else be in a "
        "folder of \"guarded\", which ends with /");
  }
  if (pack.saves.players.empty() && is_guarded) pack.saves.players = {pack.saves.folder};
  if (pack.saves.players.empty() && pack.saves.folder.starts_with("{home}/")) {
    pack.saves.players = {"{user_" + pack.saves.folder.substr(1)};
  }
}

Listing read_listing(const Node& node) {
  Fields fields(node);
  const auto item = fields.require("item");
  if (const auto fault = fault_of_name(node.key())) node.key_error(*fault);
  const auto file = fields.find("file");
  if (file && !os::stays_inside(file->text())) file->error("name a file below the saves");
  return {node.key(), fields.required_text("file"), item ? Pattern::read(*item) : Pattern()};
}

Swaps read_swaps(const Node& node, const fs::path& folder) {
  Swaps swaps;
  for (const Node& member : node.members()) {
    if (const auto fault = fault_of_swap(member.key())) member.key_error(*fault);
    swaps[member.key()] = folder / member.text();
  }
  return swaps;
}

}  // namespace

bool is_in_sandbox(const std::string& path) {
  const std::string first = path.substr(0, path.find('/'));
  return os::stays_inside(path) && (first == "{home}" || first == "{temp}" || first == "{overlay}");
}

std::optional<std::string> fault_of_swap(const std::string& target) {
  const std::size_t start =
      target.starts_with("{home}/") || target.starts_with("{game}/") ? target.find('/') + 1 : 0;
  const fs::path rest = target.substr(start);
  if (os::stays_inside(rest) && rest.has_filename() && rest.filename() != "." &&
      target.find('{', start) == std::string::npos)
    return std::nullopt;
  return fmt::format("refused: \"{}\" leads out of its folder: name a file below the saves, {{home}}/ or {{game}}/",
                     target);
}

void read_saves(Fields& fields, Pack& pack) {
  read_folders(fields, pack);
  for (const Node& node : fields.members("listings")) pack.saves.listings.push_back(read_listing(node));
  for (const Node& node : fields.members("swaps")) pack.saves.swaps[node.key()] = read_swaps(node, pack.folder);
}

}  // namespace modproof
