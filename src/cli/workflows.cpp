#include "cli/workflows.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "os/files/files.hpp"
#include "runner/installation/installation.hpp"

namespace modproof::cli {
namespace {

// The `get` of a pack that lists no builds.
std::vector<DebianBuild> builds_of(const Pack& pack) {
  const Names line =
      Pattern(R"(\Asudo apt install ((?:[a-z0-9][a-z0-9.+-]* ?)+)\z)").groups_in(pack.program.how_to_get);
  if (!pack.program.debian.empty() || line.empty()) return pack.program.debian;
  return {{"13", "any", Pattern(R"((\S+))").groups_in(line[0])}};
}

// As its container is tagged; empty on another system.
std::string own_release() {
  const bool is_debian =
      fs::exists("/etc/os-release") && Pattern("^ID=debian$").found_in(os::read_file("/etc/os-release"));
  if (!is_debian) return {};
  const Names number = Pattern(R"re(^VERSION_ID="?(\d+))re").groups_in(os::read_file("/etc/os-release"));
  return number.empty() ? "sid" : number[0];
}

}  // namespace

std::optional<Workflow> make_workflow(const std::string& service, const std::string& repository, const Pack& pack,
                                      const std::string& addon) {
  const std::map<std::string, const char*> files{{"github", ".github/workflows/modproof.yml"},
                                                 {"gitlab", ".gitlab-ci.yml"},
                                                 {"forgejo", ".forgejo/workflows/modproof.yml"}};
  if (!files.contains(service))
    throw Error("--ci: {}", unknown_name("service", service, {"github", "gitlab", "forgejo"}));
  const bool is_on_github = Pattern(R"(\A\w[\w.-]*/\w[\w.-]*\z)").found_in(repository);
  if (!is_on_github && (service == "github" || !Pattern(R"(\Ahttps://[\w.:/~-]+\z)").found_in(repository)))
    throw Error(
        "--repository: expected OWNER/NAME on GitHub, or for GitLab and Forgejo also an address with https://");
  const std::vector<DebianBuild> builds = builds_of(pack);
  if (builds.empty()) return std::nullopt;

  Names rows;
  for (const DebianBuild& build : builds) {
    rows.push_back(
        service == "gitlab"
            ? fmt::format(R"(      - {{ GAME_VERSION: "{}", DEBIAN: "{}" }})", build.version, build.release)
            : fmt::format(R"(          - {{ game: "{}", debian: "{}" }})", build.version, build.release));
  }
  std::string text = os::read_file(tools_folder() / "workflows" / (service + ".yml"));
  boost::replace_all(text, "@MATRIX@", join(rows, "\n"));
  boost::replace_all(text, "@REPOSITORY@", repository);
  boost::replace_all(text, "@ADDRESS@", is_on_github ? "https://github.com/" + repository : repository);
  // Where the folder's name is the id, the checkout must have it too. Any other would be read as YAML.
  boost::replace_all(text, "@ADDON@", Pattern(R"(\A\w[\w. +-]*\z)").found_in(addon) ? addon : "mod");
  return Workflow{files.at(service), text};
}

Names packages_for(const Pack& pack, const std::string& version) {
  const std::vector<DebianBuild> builds = builds_of(pack);
  if (builds.empty()) throw Error("the {} pack names no package of Debian's: install the game yourself", pack.id);
  const auto own = std::ranges::find(builds, own_release(), &DebianBuild::release);
  if (version.empty() || version == "any") return (own != builds.end() ? *own : builds.front()).packages;
  if (own != builds.end() && own->version == version) return own->packages;
  Names offered;
  for (const DebianBuild& build : builds)
    offered.push_back(fmt::format("{} in debian:{}", build.version, build.release));
  throw Error("this system's packages do not have {} {}: run the job in a container that has it ({})", pack.name,
              version, join(offered));
}

}  // namespace modproof::cli
