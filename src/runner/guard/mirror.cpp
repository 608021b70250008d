#include "runner/guard/mirror.hpp"

#include <set>

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/sha256.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

using Type = fs::file_type;

// A file on its way to its place. One that a kill has left is no part of any tree.
constexpr const char* partial_name = ".modproof-partial";

Type type_of(const fs::path& path) {
  if (os::is_windows && os::is_link(path)) {
    throw Error("{} is a link or a junction, which cannot be backed up on Windows: move it away for the test",
                path.string());
  }
  const fs::file_status status = fs::symlink_status(path);
  return fs::is_other(status) ? Type::not_found : status.type();
}

// Throws if it cannot be read, which must never pass for being empty.
std::set<fs::path> names_in(const fs::path& folder) {
  std::set<fs::path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (type_of(entry.path()) != Type::not_found) names.insert(entry.path().filename());
  }
  names.erase(partial_name);
  return names;
}

void mirror_file(const fs::path& from, const fs::path& to, const os::Territory& own) {
  if (type_of(to) == Type::regular && fs::file_size(to) == fs::file_size(from) && has_hash(to, hash_of_tree(from)))
    return;
  const os::Territory partial(to.parent_path() / partial_name);
  partial.remove();
  partial.copy(from, partial.root(), fs::perms::owner_read | fs::perms::owner_write);
  os::give_to_owner_of_folder(partial.root());
  if (os::is_windows && fs::exists(to)) fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  partial.move(partial.root(), own, to);
}

void mirror_tree(const fs::path& from, const fs::path& to, const os::Territory& own);

// What is too much goes first, to make room on a full disk.
void mirror_folder(const fs::path& from, const fs::path& to, const os::Territory& own) {
  if (fs::create_directory(to)) os::give_to_owner_of_folder(to);
  std::error_code not_ours;
  fs::permissions(to, fs::perms::owner_all, fs::perm_options::add, not_ours);
  own.remove(to / partial_name);
  const std::set<fs::path> wanted = names_in(from);
  for (const fs::path& name : names_in(to)) {
    if (!wanted.contains(name)) own.remove(to / name);
  }
  for (const fs::path& name : wanted) mirror_tree(from / name, to / name, own);
}

void mirror_tree(const fs::path& from, const fs::path& to, const os::Territory& own) {
  os::heed_interrupt();
  const Type type = type_of(from);
  if (type != type_of(to) || (type == Type::symlink && fs::read_symlink(from) != fs::read_symlink(to)))
    own.remove(to);
  if (type == Type::symlink && type_of(to) != type) own.link(fs::read_symlink(from), to);
  if (type == Type::regular) mirror_file(from, to, own);
  if (type == Type::directory) mirror_folder(from, to, own);
  if (type == Type::regular || type == Type::directory) os::copy_attributes(from, to);
}

}  // namespace

void mirror(const fs::path& from, const fs::path& to) { mirror_tree(from, to, os::Territory(to)); }

std::string hash_of_tree(const fs::path& root) {
  const Type type = type_of(root);
  if (type == Type::regular) return os::sha256("file " + os::sha256_of_file(root));
  if (type == Type::symlink) return os::sha256("link " + fs::read_symlink(root).string());
  if (type != Type::directory) return os::sha256("nothing");
  std::string entries = "folder ";
  for (const fs::path& name : names_in(root))
    entries += fmt::format("{}/{}", name.string(), hash_of_tree(root / name));
  return os::sha256(entries);
}

bool has_hash(const fs::path& root, const std::string& hash) {
  try {
    return hash_of_tree(root) == hash;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace modproof
