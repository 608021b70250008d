#include "pack/rows.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <sstream>
#include <unordered_map>

#include "os/code/image.hpp"
#include "os/files/files.hpp"

namespace modproof {
namespace {

using Binding = Bindings::Binding;
using Signature = std::vector<std::optional<char>>;

std::optional<std::int64_t> parse_hex(std::string_view digits) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(number) : std::nullopt;
}

// "48 8b ?? 10"; empty if it is malformed.
Signature parse_signature(const std::string& text) {
  Signature signature;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const auto byte = parse_hex(word);
    if (word.size() != 2 || (!byte && (word != "??" || signature.empty()))) return {};
    signature.push_back(byte ? std::optional(static_cast<char>(*byte)) : std::nullopt);
  }
  return signature;
}

std::int64_t read_offset(const Node& node) {
  const std::string text = node.json().is_string() ? node.text() : "";
  const auto hex = text.starts_with("0x") ? parse_hex(std::string_view(text).substr(2)) : std::nullopt;
  return hex ? *hex : node.integer({-0x1p31, 0x1p31});
}

Row read_row(const Node& node, const Names& earlier, const Names& builds) {
  Row row;
  row.name = node.key();
  const auto chosen = choose_key(node, "row", {"symbol", "bytes", "offset", "all", "absent"});
  if (!chosen) return row;
  Fields fields(node);
  fields.find(chosen->key());
  row.builds = fields.texts("builds");
  const bool has_place = chosen->key() != "all" && chosen->key() != "absent";
  if (const auto library = has_place ? fields.find("module") : std::nullopt) {
    row.library = library->text();
    if (!os::stays_inside(row.library)) library->error("name a library in or below the program's folder");
  }
  if (chosen->key() == "offset") {
    row.kind = Row::Kind::offset;
    row.offset = read_offset(*chosen);
    if (const auto from = fields.find("from")) row.from = from->one_of(earlier);
    row.used_by = fields.text("used_by");
    if (row.builds.empty()) row.builds = builds;
    if (row.builds.empty()) node.error("an offset holds for certain builds only: name them in \"builds\"");
  } else if (chosen->key() == "all") {
    row.kind = Row::Kind::group;
    for (const Node& member : chosen->items()) row.members.push_back(member.one_of(earlier));
  } else {
    if (chosen->key() == "symbol") row.other_symbols = chosen->text_or_texts();
    row.text = row.other_symbols.empty() ? chosen->text() : row.other_symbols.front();
    if (!row.other_symbols.empty()) row.other_symbols.erase(row.other_symbols.begin());
    if (chosen->key() == "absent") row.kind = Row::Kind::absent;
    if (const auto shift = has_place ? fields.find("shift") : std::nullopt) row.offset = read_offset(*shift);
    if (chosen->key() != "bytes") return row;
    row.kind = Row::Kind::bytes;
    if (parse_signature(row.text).empty()) chosen->error("expected bytes in hexadecimal, as in \"48 8b ?? 10\"");
    row.follows = fields.boolean("follow");
  }
  return row;
}

class RowFinder {
 public:
  RowFinder(const fs::path& file, const std::vector<Row>& rows, const Bindings::Sources& sources) : image_(file) {
    for (const Row& row : rows) {
      symbols_[row.kind == Row::Kind::symbol ? row.text : row.used_by];
      for (const std::string& name : row.other_symbols) symbols_[name];
    }
    symbols_.erase("");
    for (const os::Image::Symbol& symbol : image_.exports()) {
      if (const auto wanted = symbols_.find(symbol.name); wanted != symbols_.end()) wanted->second = symbol;
    }
    std::set<std::string> missing;
    for (const auto& [name, symbol] : symbols_) {
      if (!symbol) missing.emplace(name);
    }
    if (missing.empty() || !sources.unexported) return;
    for (const auto& [name, symbol] : sources.unexported(missing))
      symbols_.at(name) = {{}, symbol.first, symbol.second};
  }

  std::string text_at(const Binding& binding) const {
    const std::string_view bytes = image_.bytes(binding.value, 64);
    return std::string(bytes.substr(0, bytes.find('\0')));
  }

  void bind(const Row& row, Binding& binding) const {
    if (row.kind == Row::Kind::bytes) bind_bytes(row, binding);
    if (row.kind == Row::Kind::offset && !row.used_by.empty()) check_use(row, binding);
    if (row.kind != Row::Kind::symbol) return;
    const auto other = std::ranges::find_if(row.other_symbols,
                                            [&](const std::string& name) { return symbols_.at(name).has_value(); });
    if (const auto& symbol =
            exported(symbols_.at(row.text) || other == row.other_symbols.end() ? row.text : *other, binding)) {
      binding.value = symbol->address + static_cast<std::uintptr_t>(row.offset);
      binding.size = symbol->size;
    }
  }

 private:
  const std::optional<os::Image::Symbol>& exported(const std::string& name, Binding& binding) const {
    const std::optional<os::Image::Symbol>& symbol = symbols_.at(name);
    if (!symbol) binding.problem = "the game does not export " + os::demangle(name);
    return symbol;
  }

  void bind_bytes(const Row& row, Binding& binding) const {
    const Signature signature = parse_signature(row.text);
    const auto fits = [](char byte, std::optional<char> wanted) { return !wanted || byte == *wanted; };
    std::size_t matches = 0;
    for (const os::Image::Section& section : image_.code()) {
      const auto* const end = section.bytes.end();
      for (const auto* at = section.bytes.begin();
           (at = std::search(at, end, signature.begin(), signature.end(), fits)) != end; ++at) {
        ++matches;
        binding.value = section.address + static_cast<std::uintptr_t>(at - section.bytes.begin() + row.offset);
      }
    }
    if (matches != 1) binding.problem = fmt::format("its bytes occur {} times in the game, not once", matches);
    if (matches != 1 || !row.follows) return;
    // It counts from the end of the instruction, which is taken to end with it.
    std::int32_t displacement = 0;
    image_.bytes(binding.value, sizeof displacement)
        .copy(reinterpret_cast<char*>(&displacement), sizeof displacement);
    binding.value += sizeof displacement + static_cast<std::uintptr_t>(std::intptr_t{displacement});
  }

  // An instruction holds a small offset as one byte, and a larger one as four.
  void check_use(const Row& row, Binding& binding) const {
    const std::optional<os::Image::Symbol>& user = exported(row.used_by, binding);
    if (!user) return;
    const auto displacement = static_cast<std::int32_t>(row.offset);
    std::string encoded(std::in_range<std::int8_t>(displacement) ? 1 : sizeof displacement, '\0');
    std::memcpy(encoded.data(), &displacement, encoded.size());
    if (image_.bytes(user->address, user->size).find(encoded) == std::string_view::npos) {
      binding.problem = fmt::format("{} does not use the offset {:#x}", os::demangle(row.used_by), row.offset);
    }
  }

  os::Image image_;
  std::unordered_map<std::string_view, std::optional<os::Image::Symbol>> symbols_;
};

}  // namespace

MODPROOF_JSON_FIELDS(Bindings::Binding, value, size, is_address, from, problem, library, cause)

std::vector<Row> Row::read_all(const fs::path& file, const Json& changes) {
  Json changed;
  if (!changes.empty()) (changed = Document(file).take_value())["rows"].update(changes);
  const Document document =
      changes.empty() ? Document(file) : Document(file.string() + ", with the overlays", to_text(changed, 1));
  std::vector<Row> rows;
  if (document.has_root()) {
    Fields fields(document.root());
    fields.find("$schema");
    const Names builds = fields.texts("builds");
    Names earlier;
    for (const Node& node : fields.members("rows")) {
      rows.push_back(read_row(node, earlier, builds));
      earlier.push_back(node.key());
    }
  }
  document.throw_if_errors();
  return rows;
}

Bindings::Bindings(const std::vector<Row>& rows, const std::optional<fs::path>& program,
                   const std::string& version_row, const Sources& sources) {
  std::map<std::string, RowFinder> images;
  const auto bind = [&](const Row& row, Binding& binding) {
    const fs::path file = row.library.empty() ? *program : program->parent_path() / row.library;
    if (!row.library.empty() && !fs::is_regular_file(file)) {
      binding.problem = "the game has no " + row.library;
      return;
    }
    images.try_emplace(row.library, file, rows, row.library.empty() ? sources : Sources())
        .first->second.bind(row, binding);
  };
  if (const Row* row = find_named(rows, version_row); row != nullptr && program) {
    Binding text;
    bind(*row, text);
    if (text.problem.empty()) version_ = images.at(row->library).text_at(text);
  }
  if (version_.empty() && sources.version) version_ = sources.version();
  for (const Row& row : rows) {
    Binding& binding = bindings_[row.name];
    binding.value = static_cast<std::uintptr_t>(row.offset);
    binding.is_address = row.kind == Row::Kind::symbol || row.kind == Row::Kind::bytes;
    binding.from = row.from;
    binding.cause = row.name;
    if (row.kind == Row::Kind::absent) binding.problem = row.text;
    binding.library = fs::path(row.library).filename().string();
    if (program) bind(row, binding);
    if (program && !row.builds.empty() && std::ranges::find(row.builds, version_) == row.builds.end()) {
      binding.problem = fmt::format("it holds for version {}, and the game is {}", join(row.builds, " or "),
                                    version_.empty() ? "of no known version" : version_);
    }
    for (const std::string& part : row.from.empty() ? row.members : Names{row.from}) {
      const Binding& used = bindings_.at(part);
      if (!binding.problem.empty() || used.problem.empty()) continue;
      binding.problem = used.problem;
      binding.cause = used.cause;
    }
  }
}

Bindings::Bindings(const Json& written) : version_(written.at("version").get<std::string>()) {
  for (const Json& row : written.at("rows")) bindings_[row.at(0).get<std::string>()] = row.at(1).get<Binding>();
}

Json Bindings::to_json() const {
  Json rows = Json::array();
  for (const auto& [name, binding] : bindings_) rows.push_back(Json::array({name, binding}));
  return {{"version", version_}, {"rows", std::move(rows)}};
}

const Binding* Bindings::find(const std::string& row) const {
  const auto found = bindings_.find(row);
  return found == bindings_.end() ? nullptr : &found->second;
}

std::optional<std::string> Bindings::unavailable(std::string_view what, const Names& needs) const {
  for (const std::string& row : needs) {
    const Binding* binding = find(row);
    if (binding == nullptr) return fmt::format("unavailable: {}: needs {} (the pack has no such row)", what, row);
    if (!binding->problem.empty()) {
      return fmt::format("unavailable: {}: needs {} ({})", what, binding->cause, binding->problem);
    }
  }
  return std::nullopt;
}

}  // namespace modproof
