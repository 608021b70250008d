// The report as one page. Its script, in page/, makes it from the report's data, and may only put text in it.
#pragma once

#include "runner/report/report.hpp"

namespace modproof {

// `folder` holds the report's frames.
std::string to_page(Report report, const fs::path& folder);
// Up to the body. It allows the page's own style and script, and no other.
std::string page_head(const std::string& title);
// An element with data for the script, which no text in it can end.
std::string as_data(const char* id, std::string json);
// The data that the script makes the page of, and the script.
std::string page_end(const char* id, std::string json);
// For a plot: the lowest and the highest of each stretch, so that no spike is lost.
Series thinned(Series all);
// The picture itself, while the page has room for it; after that, the link.
std::string source_of_picture(const fs::path& file, const std::string& link, std::uintmax_t bytes_so_far);

// index.html, unless that is somebody else's.
fs::path page_file(const fs::path& folder);

}  // namespace modproof
