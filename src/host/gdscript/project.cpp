#include "host/gdscript/project.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "os/files/files.hpp"
#include "protocol/json.hpp"
#include "protocol/pattern.hpp"

namespace modproof::host {
namespace {

constexpr std::uint32_t pack_magic = 0x43504447;  // GDPC
constexpr const char* own_section = "\n; modproof\n";

class PackedFile {
 public:
  explicit PackedFile(const fs::path& file) : name_(file.filename().string()), in_(file, std::ios::binary) {}

  template <class Number>
  Number number() {
    Number value = 0;
    if (!in_.read(reinterpret_cast<char*>(&value), sizeof value)) throw damaged();
    return value;
  }

  // With its length before it, and perhaps zeros at its end.
  std::string text() {
    constexpr std::uint32_t longest = 1 << 16;
    const auto length = number<std::uint32_t>();
    std::string value(std::min(length, longest), '\0');
    if (length > longest || !in_.read(value.data(), length)) throw damaged();
    return value.substr(0, value.find('\0'));
  }

  std::uint64_t place() { return static_cast<std::uint64_t>(in_.tellg()); }
  void go_to(std::uint64_t place) { in_.seekg(static_cast<std::streamoff>(place)); }
  void skip(std::uint64_t bytes) { go_to(place() + bytes); }

  // Within a program, it is at the end, followed by its length and the magic number.
  std::uint64_t find_start() {
    if (number<std::uint32_t>() == pack_magic) return 0;
    const std::uint64_t end = (in_.seekg(-12, std::ios::end), place());
    const auto length = number<std::uint64_t>();
    if (number<std::uint32_t>() != pack_magic || length > end)
      throw Error("{} holds no game, and none lies beside it under its name", name_);
    go_to(end - length + sizeof pack_magic);
    return end - length;
  }

  Error damaged() const { return Error("{} is cut short or damaged", name_); }
  Error encrypted() const { return Error("{} is encrypted, and modproof does not open such a game", name_); }

 private:
  std::string name_;
  std::ifstream in_;
};

void set_autoload(Project& project, const std::string& name, const std::string& value) {
  const auto known = std::ranges::find(project.autoloads, name, &std::pair<std::string, std::string>::first);
  if (known != project.autoloads.end()) project.autoloads.erase(known);
  if (value != "null") project.autoloads.emplace_back(name, value);
}

void read_binary_settings(PackedFile& file, Project& project) {
  constexpr std::string_view prefix = "autoload/";
  file.skip(4);  // ECFG
  for (auto left = file.number<std::uint32_t>(); left > 0; --left) {
    const std::string key = file.text();
    const auto length = file.number<std::uint32_t>();
    const std::uint64_t end = file.place() + length;
    if (key.starts_with(prefix)) {
      file.skip(4);  // its type
      set_autoload(project, key.substr(prefix.size()), to_text(file.text()));
    }
    file.go_to(end);
  }
}

Project read_packed(const fs::path& path) {
  constexpr std::uint32_t newest_format = 3;
  constexpr std::uint32_t is_encrypted = 1;
  constexpr std::uint32_t counts_from_start = 2;
  PackedFile file(path);
  const std::uint64_t start = file.find_start();
  const auto format = file.number<std::uint32_t>();
  Project project{file.number<std::uint32_t>(), file.number<std::uint32_t>()};
  file.skip(4);
  if (format < 1 || format > newest_format)
    throw Error("{} is packed in format {}, and modproof reads 1 to {}", path.filename().string(), format,
                newest_format);
  const std::uint32_t flags = format >= 2 ? file.number<std::uint32_t>() : 0;
  if ((flags & is_encrypted) != 0) throw file.encrypted();
  const std::uint64_t base = (format >= 2 ? file.number<std::uint64_t>() : 0) +
                             (format == 3 || (flags & counts_from_start) != 0 ? start : 0);
  format == 3 ? file.go_to(start + file.number<std::uint64_t>()) : file.skip(64);
  std::optional<std::uint64_t> settings;
  for (auto left = file.number<std::uint32_t>(); left > 0; --left) {
    const std::string name = file.text();
    const auto offset = file.number<std::uint64_t>();
    file.skip(24);  // its size and its checksum
    if ((format >= 2 && (file.number<std::uint32_t>() & is_encrypted) != 0) || name.ends_with(".gde"))
      throw file.encrypted();
    if (name == "project.binary" || name == "res://project.binary") settings = base + offset;
  }
  if (!settings) throw Error("{} has no project in it, so it is a mod and no game", path.filename().string());
  file.go_to(*settings);
  read_binary_settings(file, project);
  return project;
}

void read_autoloads(const std::string& settings, Project& project) {
  std::istringstream lines(settings);
  bool is_in_section = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('[')) is_in_section = line.starts_with("[autoload]");
    const Names name = Pattern(R"(\A([^\s;=]+)\s*=)").groups_in(line);
    const Names value = Pattern(R"(=\s*(".*"|null)\s*\z)").groups_in(line);
    if (is_in_section && !name.empty() && !value.empty()) set_autoload(project, name[0], value[0]);
  }
}

Project read_folder(const fs::path& folder) {
  if (!fs::is_regular_file(folder / "project.godot"))
    throw Error("the game's folder has no project.godot, no .pck and no program with one in it");
  const std::string settings = os::read_file(folder / "project.godot");
  Project project{Pattern(R"((?m)^config_version\s*=\s*[34]\b)").found_in(settings) ? 3U : 4U};
  read_autoloads(settings, project);
  const auto is_sidecar = [](const fs::path& file) { return file.extension() == ".import"; };
  if (!fs::exists(folder / (project.major == 3 ? ".import" : ".godot")) &&
      std::ranges::any_of(os::list_files(folder), is_sidecar))
    throw Error("the project's pictures and sounds are not imported: open it in the editor once{}",
                project.major == 3 ? "" : ", or run `godot --headless --import` in its folder");
  return project;
}

std::string games_own_overrides(const fs::path& folder) {
  const std::string text = fs::exists(folder / "override.cfg") ? os::read_file(folder / "override.cfg") : "";
  return text.substr(0, text.find(own_section));
}

}  // namespace

Project Project::read(const fs::path& folder, const fs::path& packed) {
  Project project = packed.empty() ? read_folder(folder) : read_packed(packed);
  read_autoloads(games_own_overrides(folder), project);
  return project;
}

void Project::put_first(const fs::path& folder, const std::string& settings, const fs::path& script) const {
  std::string text = games_own_overrides(folder) + own_section + settings;
  text += fmt::format("\n[autoload]\nModproof={}\n", to_text("*" + script.string()));
  // A setting that is taken away and given again comes last.
  for (const auto& [other, path] : autoloads) text += fmt::format("{0}=null\n{0}={1}\n", other, path);
  os::write_file(folder / "override.cfg", text);
}

}  // namespace modproof::host
