#include "patches.hpp"

#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <fstream>
#include <sstream>

namespace lovely {
namespace {

std::string read(const fs::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) panic(file.string() + " not found in preloaded sources");
  return (std::ostringstream() << in.rdbuf()).str();
}

void sort_by_name(std::vector<fs::path>& paths) {
  std::ranges::stable_sort(paths, {},
                           [](const fs::path& path) { return boost::to_lower_copy(path.filename().string()); });
}

std::vector<fs::path> patch_files(const fs::path& mod) {
  std::vector<fs::path> files;
  std::error_code none;
  for (const auto& entry : fs::recursive_directory_iterator(mod / "lovely", none)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".toml") files.push_back(file);
  }
  sort_by_name(files);
  if (fs::exists(mod / "lovely.toml")) files.insert(files.begin(), mod / "lovely.toml");
  return files;
}

// Each with its line break.
std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < text.size(); at += lines.back().size())
    lines.push_back(text.substr(at, std::min(text.find('\n', at), text.size() - 1) + 1 - at));
  return lines;
}

// The text, and the bytes that each patch has written in it.
struct Work {
  struct Region {
    std::size_t patch, start, end;
  };
  std::string& text;
  std::vector<Region> regions;

  void replace(std::size_t patch, std::size_t start, std::size_t length, const std::string& payload) {
    text.replace(start, length, payload);
    for (Region& region : regions) {
      if (start < region.end || start <= region.start) region.end += payload.size() - length;
      if (start <= region.start) region.start += payload.size() - length;
    }
    regions.push_back({patch, start, start + payload.size()});
  }

  std::ptrdiff_t line_of(std::size_t byte) const { return std::ranges::count(text.substr(0, byte), '\n') + 1; }
};

void apply_pattern(const Patch& patch, std::size_t number, const std::string& target, Work& work) {
  const auto pattern = patch.keys.at("pattern").get<std::string>();
  const std::string what = " on target '" + target + "' for pattern patch from " + patch.file;
  const std::vector<std::string> wanted = lines_of(pattern);
  const std::vector<std::string> lines = lines_of(work.text);
  if (wanted.empty()) return log("WARN", "Pattern" + what + " has no lines");
  const auto matches = [](const std::string& glob, const std::string& line) {
    return fnmatch(boost::replace_all_copy(boost::trim_copy(glob), "[", "[[]").c_str(),
                   boost::trim_copy(line).c_str(), FNM_NOESCAPE) == 0;
  };
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at + wanted.size() <= lines.size();) {
    const bool is_here =
        std::equal(wanted.begin(), wanted.end(), lines.begin() + static_cast<std::ptrdiff_t>(at), matches);
    if (is_here) found.push_back(at);
    at += is_here ? wanted.size() : 1;
  }
  if (found.empty()) {
    std::string escaped = boost::replace_all_copy(pattern, "\\", "\\\\");
    for (const auto& [plain, written] : {std::pair{"\n", "\\n"}, {"\t", "\\t"}, {"'", "\\'"}, {"\"", "\\\""}})
      boost::replace_all(escaped, plain, written);
    return log("WARN", "Pattern '" + escaped + "'" + what + " resulted in no matches");
  }
  if (const std::size_t times = patch.keys.value("times", found.size()); times != found.size()) {
    const std::string shown = wanted.size() > 1 ? "'''\n" + pattern + "'''" : "'" + pattern + "'";
    for (const std::string& line :
         lines_of(("Pattern " + shown).append(what) + " resulted in " + std::to_string(found.size()) +
                  " matches, wanted " + std::to_string(times)))
      log("WARN", boost::trim_right_copy(line));
    if (found.size() > times) log("WARN", "Ignoring excess matches");
    found.resize(std::min(found.size(), times));
  }
  const auto byte_of = [&](std::size_t line) {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < line; ++i) bytes += lines[i].size();
    return bytes;
  };
  const std::size_t size_before = work.text.size();
  for (const std::size_t at : found) {
    const std::string indent =
        patch.keys.at("match_indent") == true ? lines[at].substr(0, lines[at].find_first_not_of(" \t")) : "";
    std::string payload;
    for (const std::string& line : lines_of(patch.keys.at("payload"))) payload += indent + line;
    if (!payload.ends_with('\n')) payload += '\n';
    const std::size_t start = byte_of(at) + work.text.size() - size_before;
    const std::size_t length = byte_of(at + wanted.size()) - byte_of(at);
    const Json& position = patch.keys.at("position");
    work.replace(number, position == "after" ? start + length : start, position == "at" ? length : 0, payload);
  }
}

}  // namespace

bool Patch::is_for(const std::string& target) const {
  const Json targets = keys.value(kind == "module" ? "before" : "target", Json());
  return std::count(targets.begin(), targets.end(), Json(target)) > 0;
}

Patches::Patches(const fs::path& mods) {
  if (fs::exists(mods / "lovely/blacklist.txt")) panic("the stand-in has no blacklist");
  log("INFO", "No blacklist.txt in Mods/lovely.");
  std::vector<fs::path> folders(fs::directory_iterator(mods), {});
  sort_by_name(folders);
  for (const fs::path& mod : folders) {
    if (fs::exists(mod / ".lovelyignore")) {
      log("INFO", "Found .lovelyignore in '" + mod.filename().string() + "', skipping it.");
      continue;
    }
    for (const fs::path& file : patch_files(mod)) {
      const toml::table table =
          toml::parse(boost::replace_all_copy(read(file), "{{lovely_hack:patch_dir}}", mod.string()));
      std::ostringstream text;
      toml::json_formatter as_json(table);
      text << as_json;
      const Json tree = Json::parse(text.str());
      if (!tree.at("manifest").contains("version")) panic("Failed to parse patch file " + file.string());
      for (const auto& [name, value] : tree.value("vars", decltype(variables)())) variables[name] = value;
      for (const Json& entry : tree.at("patches")) {
        Patch& patch =
            all.emplace_back(Patch{entry.begin().key(), entry.front(), tree["manifest"].value("priority", 0),
                                   file.lexically_relative(mods)});
        for (const Json& source : patch.keys.value(patch.kind == "module" ? "source" : "sources", Json()))
          patch.sources.push_back(read(mod / source.get<std::string>()));
        if (patch.kind == "copy" && patch.keys.contains("payload")) patch.sources.push_back(patch.keys["payload"]);
      }
    }
  }
  std::ranges::stable_sort(all, {}, &Patch::priority);
}

Json Patches::apply(const std::string& target, std::string& text, int& count) const {
  Work work{text};
  std::vector<const Patch*> applied;
  for (const bool copies : {true, false}) {
    for (const Patch& patch : all) {
      if (patch.kind == "module" || (patch.kind == "copy") != copies || !patch.is_for(target)) continue;
      if (patch.kind == "regex") panic("the stand-in has no regex patches");
      if (patch.kind == "pattern") apply_pattern(patch, applied.size(), target, work);
      const bool is_first = patch.keys.at("position") == "prepend";
      for (const std::string& source : patch.sources)
        work.replace(applied.size(), is_first ? 0 : text.size(), 0, is_first ? source + "\n" : "\n" + source);
      applied.push_back(&patch);
    }
  }
  Json entries = Json::array();
  for (const Patch* patch : applied)
    entries.push_back(
        {{"patch_source", {{"file", patch->file}, {"patch_type", patch->kind}}}, {"regions", Json::array()}});
  for (const auto& [patch, start, end] : work.regions)
    entries[patch]["regions"].push_back({{"start_line", work.line_of(start)}, {"end_line", work.line_of(end - 1)}});
  for (const auto& [name, value] : variables) boost::replace_all(text, "{{lovely:" + name + "}}", value);
  count += static_cast<int>(applied.size());
  return entries;
}

}  // namespace lovely
