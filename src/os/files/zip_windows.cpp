#include "os/files/zip.hpp"

namespace modproof::os {

void visit_zip(const fs::path& file, const std::function<void(const ZipEntry&)>& /*visit*/) {
  throw Error("modproof.exe cannot read a .zip: unpack {}, and name its folder", file.string());
}

}  // namespace modproof::os
