#include "runner/addon/lock.hpp"

#include "os/files/files.hpp"
#include "protocol/pattern.hpp"

namespace modproof {
namespace {

std::string read_matching(const std::optional<Node>& node, const char* pattern, const char* expected) {
  if (node && !Pattern(pattern).found_in(node->text())) node->expected(expected);
  return node ? node->text() : "";
}

Pin read_pin(const Node& node) {
  if (const auto fault = fault_of_name(node.key())) node.key_error(*fault);
  Fields fields(node);
  Pin pin{read_git_address(fields), read_git_ref(fields)};
  if (!pin.git.empty()) {
    pin.commit =
        read_matching(fields.require("commit"), R"(\A([0-9a-f]{40}|[0-9a-f]{64})\z)", "a commit's whole id");
    return pin;
  }
  pin.package = fields.required_text("package");
  if (!pin.package.empty() && !is_package_name(pin.package)) node.error("write its package as author/name");
  if (const auto release = fields.require("release")) pin.release = release->integer({.min = 1});
  pin.sha256 = read_matching(fields.require("sha256"), R"(\A[0-9a-f]{64}\z)", "64 hexadecimal digits");
  return pin;
}

}  // namespace

fs::path Pin::folder(const std::string& id) const {
  return os::data_folder() / "deps" / (git.empty() ? sha256 : commit).substr(0, 40) / id;
}

std::string Pin::describe() const {
  if (git.empty()) return fmt::format("{}, release {}", package, release);
  return fmt::format("{}{}{}, commit {}", git, ref.empty() ? "" : " ", ref, commit.substr(0, 12));
}

Lock read_lock(const fs::path& addon_folder) {
  Lock lock;
  if (!fs::exists(addon_folder / lock_name)) return lock;
  const Document document(addon_folder / lock_name);
  if (document.has_root()) {
    Fields fields(document.root());
    fields.require_schema();
    for (const Node& member : fields.members("addons")) lock[member.key()] = read_pin(member);
  }
  document.throw_if_errors();
  return lock;
}

std::string lock_text(const Lock& lock) {
  Json addons = Json::object();
  for (const auto& [id, pin] : lock) {
    Json& entry = addons[id] =
        pin.git.empty() ? Json{{"package", pin.package}, {"release", pin.release}, {"sha256", pin.sha256}}
                        : Json{{"git", pin.git}, {"ref", pin.ref}, {"commit", pin.commit}};
    if (pin.ref.empty()) entry.erase("ref");
  }
  return to_text({{"schema", 1}, {"addons", std::move(addons)}}, 2) + "\n";
}

std::string read_git_address(Fields& fields) {
  return read_matching(
      fields.find("git"),
      R"(\A((https?|ssh)://\w[^\s]*|\w[\w.-]*@\w[\w.-]*:[\w/~][^\s]*|(file://|/|\.\.?/|[A-Z]:/)[^\x00-\x1f]*)\z)",
      "an address with https://, http://, ssh:// or user@host:, or a folder that starts with /, ./ or ../");
}

std::string read_git_ref(Fields& fields) {
  return read_matching(fields.find("ref"), R"(\A\w[\w./+@-]*\z)", "the name of a branch or a tag, or a commit");
}

bool is_package_name(const std::string& text) {
  return Pattern(R"(\A[A-Za-z0-9_-][A-Za-z0-9_. -]*/[a-z0-9_]+\z)").found_in(text);
}

}  // namespace modproof
