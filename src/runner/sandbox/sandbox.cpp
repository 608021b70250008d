#include "runner/sandbox/sandbox.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "os/code/image.hpp"
#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "runner/installation/wine.hpp"
#include "runner/sandbox/delivery.hpp"
#include "runner/sandbox/games_files.hpp"
#include "runner/sandbox/games_settings.hpp"
#include "runner/sandbox/switching_on.hpp"

namespace modproof {
namespace {

Names texts_of(const std::vector<fs::path>& paths) {
  Names texts;
  for (const fs::path& path : paths) texts.push_back(path.string());
  return texts;
}

// A file named *.in loses that ending, and has its placeholders filled in.
void copy_templates(const fs::path& from, const fs::path& to, const Placeholders& placeholders) {
  for (const fs::path& file : os::list_files(from)) {
    const bool is_template = file.extension() == ".in";
    const std::string content = os::read_file(from / file);
    os::write_file(to / (is_template ? fs::path(file).replace_extension() : file),
                   is_template ? expand(content, placeholders) : content);
  }
}

}  // namespace

std::vector<fs::path> Sandbox::game_places() const {
  std::vector<fs::path> places = in_place_->guarded();
  places.insert(places.end(), {home(), storage(), temporary()});
  std::ranges::move(copies_.folders(), std::back_inserter(places));
  return places;
}

std::vector<fs::path> Sandbox::delivered() const {
  std::vector<fs::path> places;
  for (const fs::path& place : delivered_) places.push_back(in_place_->reach(place));
  return places;
}

const char* Sandbox::guard_of_saves() const {
  return os::is_within(saves_, root()) ? "redirected" : in_place_->has_moved_files() ? "journal" : "overlay";
}

void Sandbox::keep() {
  root_.release();
  in_place_->leave_to_keeper();
}

// Before the addons come, so that there is no link of theirs to write through.
void Sandbox::swap_files(const Swaps& swaps) {
  for (const auto& [target, source] : swaps) {
    os::Territory(root()).copy(source, in_place_->clear(saves_ / expand(target, placeholders_)),
                               os::permissions_for_copy_of(source));
  }
}

// Our host follows a game through the children of a 64-bit launcher. On Windows, a launcher or Steam may also be
// running already, and start a copy that is no child of ours.
bool Sandbox::needs_proxy(const Pack& pack, const fs::path& program) const {
  const std::string& launcher = pack.launch.launcher.program;
  if (os::is_windows || launcher.empty()) return os::is_windows && (!launcher.empty() || pack.program.is_steams);
  Placeholders known = placeholders_;
  known["program"] = program.string();
  const fs::path file = expand(launcher, known);
  return !fs::is_regular_file(file) || os::Image(file).kind() != os::Image::Kind::windows;
}

void Sandbox::install_decoy(const Pack& pack, const fs::path& program) {
  if (!pack.program.is_for_windows) {
    if (!pack.launch.launcher.program.empty())
      in_place_->replace_program(program, os::decoy(set_aside(program), root(), tools_folder()));
    return;
  }
  // A library of that name is a mod loader's, and stays.
  has_proxy_ = needs_proxy(pack, program) &&
               std::ranges::none_of(os::list_folder(program.parent_path()), [](const fs::path& file) {
                 return boost::iequals(file.filename().string(), os::proxy_name);
               });
  if (!has_proxy_) return;
  for (const auto& [name, content] : os::proxy_files(os::proxy_name, root(), tools_folder()))
    in_place_->write(program.parent_path() / name, content);
}

void Sandbox::set_placeholders(const GameSetup& setup, const StartSpec& spec) {
  placeholders_["home"] = home().string();
  placeholders_["temp"] = temporary().string();
  placeholders_["overlay"] = (root() / "overlay").string();
  placeholders_["seed"] = std::to_string(setup.seed);
  // For a kernel that gives no private network: the folder's name is random, and this is below the ports it hands
  // out.
  placeholders_["port"] = std::to_string(10'000 + fs::hash_value(root()) % 20'000);
  if (setup.pack.telemetry) placeholders_["port"] = std::to_string(setup.pack.telemetry->port_in_use());
  // In the game's own prefix, the user's folder is the sandbox's home.
  for (const auto& [name, folder] : setup.game.wine ? users_folders_below(home()) : Placeholders())
    placeholders_[name] = folder;
  for (const auto& [key, value] : spec.environment.settings.items()) placeholders_["env." + key] = display(value);
}

void Sandbox::furnish(const GameSetup& setup, const StartSpec& spec) {
  const Pack& pack = setup.pack;
  std::vector<fs::path> emptied{saves_};
  for (const AddonFolder& kind : pack.addons.folders) {
    if (kind.over.empty()) emptied.emplace_back(expand(kind.to, placeholders_));
  }
  if (pack.files.frame_times) emptied.emplace_back(expand(pack.files.frame_times->folder, placeholders_));
  in_place_->guard(placeholders_, emptied);
  if (!os::is_within(saves_, root()) && !in_place_->is_guarded(saves_)) {
    throw Error("refused: {} is a link that leads out of the folder that the pack guards",
                expand(pack.saves.folder, placeholders_));
  }
  for (const fs::path& folder : {home(), saves(), storage(), temporary(), runtime()})
    os::Territory(root()).make_folder(folder);
  for (const std::string& folder : pack.launch.needed_folders)
    os::Territory(root()).make_folder(expand(folder, placeholders_));
  copy_templates(pack.folder / "home", home(), placeholders_);
  copy_templates(pack.folder / "profile", saves(), placeholders_);
  if (spec.fixture) {
    os::copy_files(spec.fixture->folder / "save", saves());
    os::copy_files(spec.fixture->folder / "storage", storage());
  }
  prepare_games_files(pack, setup.game.folders, placeholders_, *in_place_);
  swap_files(setup.swaps);
}

// A game that is a folder runs in that, and may write to it, so it gets a copy also where it is no addon.
void Sandbox::bring_content() {
  fs::path content = placeholders_["content"];
  const bool is_folder = !content.empty() && fs::is_directory(content);
  if (is_folder && !os::is_within(content, root())) {
    content_.root = content;
    const AddonCopy* copy = copies_.of(content_);
    content = (copy != nullptr ? *copy : copies_.make(content_, parts_of_content_)).folder();
    real_folders_.add(content, content_.root.string());
    placeholders_["content"] = content.string();
  }
  placeholders_["content_folder"] = (is_folder ? content : home()).string();
}

void Sandbox::bring_addons(const Pack& pack, const StartSpec& spec, const fs::path& output) {
  const os::Territory own(root());
  const auto lies_over_content = [](const AddonFolder& kind) { return kind.over.starts_with("{content}"); };
  if (std::ranges::any_of(pack.addons.folders, lies_over_content)) bring_content();
  Delivery delivery{pack, placeholders_, own, output, *in_place_, copies_, {}};
  const std::vector<Delivery::Parcel> parcels = delivery.deliver(spec.addons);
  delivered_ = std::move(delivery.places);
  for (const Addon* addon : spec.addons) {
    own.make_folder(storage() / addon->id);
    const AddonCopy* copy = copies_.of(*addon);
    if (copy != nullptr) real_folders_.add(copy->folder(), addon->root.string());
    for (const AddonFolder& kind : pack.addons.folders) {
      for (const Addon::Item& item : kind.over.empty() ? addon->items_for(kind, pack) : std::vector<Addon::Item>())
        real_folders_.add(expand(kind.to, placeholders_) / item.name, item.source.string());
    }
    // An engine's game may be the addon itself.
    const bool has_own_game = addon->is_other_version && !addon->game_dir.empty() &&
                              os::is_within(os::normal_path(addon->game_dir), addon->root);
    const fs::path content = has_own_game ? os::normal_path(addon->game_dir) : fs::path(placeholders_["content"]);
    const bool is_game = copy != nullptr && os::is_within(content, addon->root) && fs::is_directory(content) &&
                         !os::is_within(content, addon->folder / "tests");
    if (is_game)
      placeholders_["content"] = os::normal_path(copy->folder() / content.lexically_relative(addon->root)).string();
    Names requirements;
    for (const Addon::Requirement& wanted : addon->requirements) requirements.push_back(wanted.id);
    const Delivery::Parcel& parcel = parcels[addons_.size()];
    addons_.push_back({addon->id,
                       addon->version,
                       spec.settings_of(*addon),
                       (storage() / addon->id).string(),
                       texts_of(addon->mods(pack)),
                       {},
                       parcel.content,
                       addon->folder.string(),
                       addon->members,
                       {},
                       copy != nullptr ? copy->slot().string() : "",
                       parcel.source.string(),
                       addon->root.string(),
                       requirements,
                       addon->targets,
                       is_game});
  }
  switch_addons(pack, spec.addons, placeholders_, own, true);
  bring_content();
}

void Sandbox::change_addons(const GameSetup& setup, const StartSpec& earlier, const StartSpec& spec,
                            const fs::path& output) {
  give_settings(setup.pack, spec);
  if (earlier.addons == spec.addons) {
    for (std::size_t i = 0; i < addons_.size(); ++i) addons_[i].settings = spec.settings_of(*spec.addons[i]);
    return;
  }
  const os::Territory own(root());
  Delivery{setup.pack, placeholders_, own, output, *in_place_, copies_, {}}.withdraw(earlier.addons, addons_,
                                                                                     spec.addons);
  switch_addons(setup.pack, earlier.addons, placeholders_, own, false);
  if (const auto content = setup.game.folders.find("content"); content != setup.game.folders.end())
    placeholders_["content"] = content->second;
  addons_.clear();
  // The first that fits is taken, and a place may now hold another addon.
  const os::PathAliases so_far = std::exchange(real_folders_, {});
  bring_addons(setup.pack, spec, output);
  std::ranges::copy(so_far.pairs, std::back_inserter(real_folders_.pairs));
  switch_other_copies_off(setup.pack, spec);
  steady_names(setup, spec);
  in_place_->lay();
}

// The order of Lua's tables depends on every text that it has seen. A restart only adds names, as the log has the
// old.
void Sandbox::steady_names(const GameSetup& setup, const StartSpec& spec) {
  constexpr std::size_t most_folders = 300;
  const Pack& pack = setup.pack;
  if (!pack.lua || pack.program.is_for_windows || pack.works_in_place()) return;
  if (steady_folders_.empty())
    steady_folders_ = {root(), tools_folder(), pack.folder, setup.game.content.parent_path()};
  for (const Addon* addon : spec.addons) steady_folders_.push_back(addon->folder);
  if (spec.holder != nullptr) steady_folders_.push_back(spec.holder->folder);
  steady_folders_.resize(std::min(steady_folders_.size(), most_folders));
  for (const auto& [real, steady] : os::steady_names(steady_folders_))
    real_folders_.pairs.emplace(real_folders_.pairs.begin(), steady, real);
}

// Its mods may write to their folders as any other.
void Sandbox::bring_base(const Pack& pack, const StartSpec& spec) {
  for (const AddonFolder& kind : pack.addons.folders) {
    if (kind.players_own.empty() || fault_of_name(spec.base) || !is_in_sandbox(kind.to)) continue;
    const fs::path place = fs::path(expand(kind.to, placeholders_)) / spec.base;
    const fs::path folder = fs::path(expand(kind.players_own, placeholders_)) / spec.base;
    if (fs::exists(place) || !kind.is_marked(folder)) continue;
    base_.root = os::normal_path(folder);
    const fs::path& copy = copies_.make(base_, {}).folder();
    os::Territory(root()).share(copy, place);
    for (const fs::path& alias : {place, copy}) real_folders_.add(alias, folder.string());
    return;
  }
}

// The last line of a name counts, so these win over the pack's, and over those that the game has written back.
void Sandbox::give_settings(const Pack& pack, const StartSpec& spec) {
  const std::string lines = settings_for_game(pack, spec);
  if (lines.empty()) return;
  const fs::path file = home() / pack.addons.settings.file;
  const std::string so_far = fs::is_regular_file(fs::symlink_status(file)) ? os::read_file(file) : "";
  os::Territory(root()).write(file, so_far + "\n" + lines);
}

// A fixture may tell the game to load a copy that is installed.
void Sandbox::switch_other_copies_off(const Pack& pack, const StartSpec& spec) {
  const fs::path file = saves() / pack.addons.switch_file;
  if (!spec.fixture || pack.addons.switch_file.empty() || !fs::exists(file)) return;
  std::string text = os::read_file(file);
  for (const Addon* addon : spec.addons) {
    for (const std::string& member : addon->members)
      text += "\n" + expand(pack.addons.switch_line, {{"id", member}}) + "\n";
  }
  os::Territory(root()).write(file, text);
}

Sandbox::Sandbox(const GameSetup& setup, const StartSpec& spec, const fs::path& output, bool is_for_tests)
    : placeholders_(setup.game.folders), parts_of_content_(setup.game.shipped.parts) {
  const Pack& pack = setup.pack;
  os::require_room(root());
  std::vector<fs::path> needed{output};
  for (const Addon* addon : spec.addons) needed.push_back(addon->folder);
  // The host is told of these in JSON.
  for (const fs::path& path : needed) require_utf8(path);
  for (const fs::path& path : {root(), pack.folder, setup.game.program}) require_utf8(path);
  needed.push_back(fs::current_path());
  if (spec.fixture) needed.push_back(spec.fixture->folder);

  set_placeholders(setup, spec);
  saves_ = os::normal_path(expand(pack.saves.folder, placeholders_));
  in_place_.emplace(pack, setup.game, root(), std::move(needed));
  furnish(setup, spec);
  if (pack.foreign_host && is_for_tests) switch_players_mods_off(pack, spec, placeholders_, *in_place_);
  give_settings(pack, spec);
  cache_.emplace(pack, setup.game, placeholders_, root() / "cache");
  bring_addons(pack, spec, output);
  bring_base(pack, spec);
  switch_other_copies_off(pack, spec);
  if (pack.has_our_host()) install_decoy(pack, setup.game.program_for(pack, spec.graphics));
  real_folders_.add(root(), "{sandbox}");
  steady_names(setup, spec);
  in_place_->lay();
}

}  // namespace modproof
