// The report as one page. Its script, in page/, makes it from the report's data, and may only put text in it.
#pragma once

#include "runner/report/report.hpp"

namespace modproof {

// `folder` holds the report's frames.
std::string to_page(Report report, const fs::path& folder);
// Up to the body. It allows the page's own style and script, and no other.
std::string page_head(const std::string& title);
// The picture itself, while the page has room for it; after that, the link.
std::string source_of_picture(const fs::path& file, const std::string& link, std::uintmax_t bytes_so_far);

// index.html, unless that is somebody else's.
fs::path page_file(const fs::path& folder);

}  // namespace modproof
