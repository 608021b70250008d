#include "runner/session/launch_record.hpp"

#include "os/endpoint.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "os/territory.hpp"
#include "protocol/internal.hpp"

namespace modproof {

MODPROOF_JSON_FIELDS(LaunchRecord, tree.process, tree.started, pid, endpoint, log, program)

namespace {

fs::path record_file() { return LaunchRecord::folder() / "launch.json"; }

}  // namespace

fs::path LaunchRecord::folder() { return os::data_folder() / "launch"; }

std::optional<LaunchRecord> LaunchRecord::load() {
  if (!fs::exists(record_file())) return std::nullopt;
  return Json::parse(os::read_file(record_file())).get<LaunchRecord>();
}

void LaunchRecord::save() const { os::replace_file(record_file(), to_text(*this, 2)); }

void LaunchRecord::stop() const {
  os::end_detached(tree);
  for (const fs::path& file : {folder() / "output" / internal::endpoint_file, record_file()})
    os::Territory(file).remove();
  remove_marker(program);
}

bool LaunchRecord::has_endpoint(const std::string& name) const {
  return name == endpoint || name == fmt::format("modproof-{}", pid);
}

void remove_marker(const fs::path& program) {
  const fs::path marker = program.parent_path() / internal::marker_file;
  try {
    if (fs::is_regular_file(marker)) os::Territory(marker).remove();
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot remove {}, which keeps the test host on: {}", marker.string(), error.code().message());
  }
}

std::string find_endpoint(const std::string& given) {
  const std::optional<LaunchRecord> launch = LaunchRecord::load();
  if (!given.empty() && !(launch && launch->has_endpoint(given))) return given;
  if (!launch)
    throw os::Disconnected("no game is running: start one with `modproof launch --test-host`, or pass --endpoint");
  if (!os::is_running(launch->tree)) throw os::Disconnected("the launched game has ended: see {}", launch->log);
  if (launch->endpoint.empty()) throw os::Disconnected("the test host is off: launch again with --test-host");
  return launch->endpoint;
}

}  // namespace modproof
