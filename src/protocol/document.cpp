#include "protocol/document.hpp"

#include <algorithm>
#include <unordered_set>

#include "os/files/files.hpp"

namespace modproof {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// nlohmann-json tells positions only with syntax errors. This iterator lets us see how far it has read.
struct TrackedIterator {
  // NOLINTBEGIN(readability-identifier-naming)
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char* at;
  const char** furthest;

  reference operator*() const { return *at; }
  TrackedIterator& operator++() {
    *furthest = ++at;
    return *this;
  }
  bool operator==(const TrackedIterator& other) const { return at == other.at; }
};

// Builds the value and its places from the parser's events.
class Builder {
 public:
  Builder(std::string_view source, Json& root, Place& root_place, std::vector<Problem>& problems)
      : source_(source), read_up_to_(source.data()), root_(root), root_place_(root_place), problems_(problems) {}

  bool parse() {
    return Json::sax_parse(TrackedIterator{source_.data(), &read_up_to_},
                           TrackedIterator{source_.data() + source_.size(), &read_up_to_}, this,
                           Json::input_format_t::json, true, true);
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add_number(value); }
  bool number_unsigned(std::uint64_t value) { return add_number(value); }
  bool number_float(double value, const std::string& /*text*/) { return add_number(json_number(value)); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    key_offset_ = take_token();
    key_ = std::move(name);
    if (!open_.back().keys.insert(key_).second) {
      problems_.push_back({key_offset_, path(), fmt::format("the key \"{}\" is repeated: keep one", key_)});
    }
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) {
    const std::uint32_t offset = next_token();
    problems_.push_back({offset, "", explain(offset, error.what())});
    return false;
  }

 private:
  // A container is put together on the side: an ordered_json object copies its members each time it grows.
  struct Open {
    bool is_object;
    std::string key;
    Place place;
    std::vector<std::pair<std::string, Json>> children;
    std::unordered_set<std::string> keys;
  };

  std::uint32_t next_token() const {
    std::size_t at = token_end_;
    while ((at = source_.find_first_not_of(" \t\r\n,:", at)) != std::string_view::npos) {
      const std::string_view two = source_.substr(at, 2);
      if (two != "//" && two != "/*") break;
      const std::size_t end = source_.find(two == "//" ? "\n" : "*/", at + 2);
      if (end == std::string_view::npos) break;
      at = end + (two == "//" ? 1 : 2);
    }
    return static_cast<std::uint32_t>(std::min(at, source_.size()));
  }

  std::uint32_t take_token() {
    const std::uint32_t start = next_token();
    token_end_ = static_cast<std::size_t>(read_up_to_ - source_.data());
    return start;
  }

  std::string explain(std::size_t offset, std::string_view what) const {
    const std::string_view rest = source_.substr(offset);
    if (source_.substr(0, 4).find('\0') != std::string_view::npos) return "this is UTF-16: save it as UTF-8";
    if (rest.starts_with("“") || rest.starts_with("”") || rest.starts_with("‘") || rest.starts_with("'")) {
      return "use straight double quotes (\") here";
    }
    if (rest.empty()) return token_end_ == 0 ? "there is no JSON in it" : "it ends early: a } or ] is missing";
    if ((rest[0] == '}' || rest[0] == ']') &&
        source_.substr(token_end_, offset - token_end_).find(',') != std::string_view::npos) {
      return fmt::format("remove the trailing comma before this {}", rest[0]);
    }
    if (what.find("ill-formed UTF-8") != std::string_view::npos) return "this text is not UTF-8: save it as UTF-8";
    if (what.find("after backslash") != std::string_view::npos) return R"(a backslash in text is written \\)";
    const std::size_t dash = what.find(" - ");
    what.remove_prefix(dash == std::string_view::npos ? what.find("] ") + 2 : dash + 3);
    return fmt::format("not valid JSON: {}", what.substr(0, std::min<std::size_t>(what.find("; last read"), 200)));
  }

  std::string path() const {
    std::string text;
    for (std::size_t i = 0; i < open_.size(); ++i) {
      const std::string& key = i + 1 < open_.size() ? open_[i + 1].key : key_;
      text += open_[i].is_object ? (i == 0 ? "" : ".") + key : fmt::format("[{}]", open_[i].children.size());
    }
    return text;
  }

  void attach(std::string key, Json value, Place place) {
    if (open_.empty()) {
      root_ = std::move(value);
      root_place_ = std::move(place);
      return;
    }
    open_.back().children.emplace_back(std::move(key), std::move(value));
    open_.back().place.children.push_back(std::move(place));
  }

  bool add(Json value) {
    attach(std::exchange(key_, {}), std::move(value), {key_offset_, take_token(), {}});
    return true;
  }

  // The parser has read one character past a number, unless the text ends there.
  bool add_number(Json value) {
    add(std::move(value));
    if (const char last = source_[token_end_ - 1]; last < '0' || last > '9') --token_end_;
    return true;
  }

  bool open(const Json& kind) {
    const std::uint32_t offset = take_token();
    if (open_.size() == max_nesting) {
      problems_.push_back({offset, "", fmt::format("nested deeper than the limit of {}", max_nesting)});
      return false;
    }
    open_.push_back({kind.is_object(), std::exchange(key_, {}), {key_offset_, offset, {}}, {}, {}});
    return true;
  }

  bool close() {
    take_token();
    Open done = std::move(open_.back());
    open_.pop_back();
    Json value = done.is_object ? Json::object() : Json::array();
    if (done.is_object) {
      // As a plain vector, it takes a key without searching for it first.
      Json::object_t::Container& members = value.get_ref<Json::object_t&>();
      members.reserve(done.children.size());
      for (auto& [key, child] : done.children) members.emplace_back(std::move(key), std::move(child));
    } else {
      for (auto& entry : done.children) value.push_back(std::move(entry.second));
    }
    attach(std::move(done.key), std::move(value), std::move(done.place));
    return true;
  }

  std::string_view source_;
  const char* read_up_to_;
  std::size_t token_end_ = 0;
  Json& root_;
  Place& root_place_;
  std::vector<Problem>& problems_;
  std::vector<Open> open_;
  std::string key_;
  std::uint32_t key_offset_ = 0;
};

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

// The part of the line around `offset`, and a caret under it.
std::string excerpt(std::string_view source, std::size_t line_start, std::size_t offset) {
  constexpr std::size_t reach = 70;
  std::size_t start = offset - line_start > reach ? offset - reach : line_start;
  while (start < offset && !starts_character(source[start])) ++start;
  std::string_view after = source.substr(offset, reach);
  after = after.substr(0, after.find_first_of("\r\n"));
  std::string line(source.substr(start, offset - start + after.size()));
  std::ranges::replace_if(line, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  const auto column = std::ranges::count_if(source.substr(start, offset - start), starts_character);
  return fmt::format("    {}\n    {:>{}}", line, '^', column + 1);
}

std::string read_limited(const fs::path& file) {
  std::string source = os::read_file(file, max_document_bytes + 1);
  if (source.size() > max_document_bytes) {
    throw Error("{}: larger than the limit of {} MiB: split it", file.string(), max_document_bytes >> 20);
  }
  return source;
}

// Short where the file is below the working folder, as editors and terminals then link it.
std::string shown_name(const fs::path& file) {
  const fs::path relative = fs::absolute(file).lexically_relative(fs::current_path());
  return (os::stays_inside(relative) ? relative : file).string();
}

}  // namespace

Document::Document(std::string name, std::string source) : name_(std::move(name)), source_(std::move(source)) {
  if (source_.starts_with(byte_order_mark)) source_.erase(0, byte_order_mark.size());
  has_root_ = Builder(source_, value_, place_, problems_).parse();
}

Document::Document(const fs::path& file) : Document(shown_name(file), read_limited(file)) {}

bool Document::has_errors() const { return !problems_.empty(); }

Names Document::errors() const {
  std::ranges::stable_sort(problems_, {}, &Problem::offset);
  Names texts;
  std::size_t at = 0;
  std::size_t line = 1;
  std::size_t column = 1;
  std::size_t line_start = 0;
  for (const Problem& problem : problems_) {
    for (; at < problem.offset; ++at) {
      if (starts_character(source_[at])) ++column;
      if (source_[at] != '\n') continue;
      ++line;
      column = 1;
      line_start = at + 1;
    }
    texts.push_back(fmt::format("{}:{}:{}: error: {}{}{}\n{}", name_, line, column, problem.path,
                                problem.path.empty() ? "" : ": ", problem.message,
                                excerpt(source_, line_start, problem.offset)));
  }
  // A matrix reads the same text once for each combination.
  std::unordered_set<std::string> seen;
  std::erase_if(texts, [&](const std::string& text) { return !seen.insert(text).second; });
  return texts;
}

void Document::throw_if_errors() const {
  if (has_errors()) throw InvalidFiles(join(errors(), "\n"));
}

}  // namespace modproof
