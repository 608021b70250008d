#include "runner/overnight/suite_files.hpp"

#include <fstream>

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "runner/fixture/kept_saves.hpp"
#include "runner/fixture/saves_layer.hpp"
#include "runner/report/text.hpp"
#include "steps/internal.hpp"

namespace modproof {
namespace {

std::string section(const std::string& title, const Listing& listing, const fs::path& saves) {
  const fs::path file = saves / listing.file;
  Names items = fs::is_regular_file(file) ? listing.item.groups_in(os::read_file(file)) : Names();
  if (items.empty()) items.emplace_back("(none)");
  std::string text = one_line(title) + "\n";
  for (const std::string& item : items) text += fmt::format("  {}\n", one_line(item));
  return text;
}

}  // namespace

void gather_logs(const Report& report, const fs::path& report_folder, const fs::path& file) {
  std::ofstream all(file, std::ios::binary);
  for (const BatchResult& batch : report.batches) {
    all << fmt::format("[modproof] start {}: {}\n", batch.index, one_line(batch.env));
    std::ifstream log(batch_folder(report_folder, batch.index) / internal::log_name, std::ios::binary);
    if (log.peek() != EOF) all << log.rdbuf();
  }
  if (!all.flush()) throw Error("cannot write {}", file.string());
}

void write_listing(const Listing& listing, const Report& report, const fs::path& report_folder,
                   const fs::path& file) {
  std::string text;
  for (const TestResult& test : report.tests) {
    if (test.saves.empty()) continue;
    const os::PrivateFolder scratch;
    SavesLayer::rebuild(KeptSaves::load(report_folder / test.saves).layer(), scratch.path(),
                        "save/" + listing.file);
    text += section("after " + test.title(), listing, scratch.path() / "save");
  }
  os::write_file(file, text);
}

}  // namespace modproof
