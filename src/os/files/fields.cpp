#include "os/files/fields.hpp"

#include <fstream>

#include "os/files/files.hpp"

namespace modproof::os {

void write_fields(const fs::path& file, const std::vector<std::string>& fields) {
  std::string bytes;
  for (const std::string& field : fields) bytes.append(field.c_str()) += '\0';
  replace_file(file, bytes);
}

std::vector<std::string> read_fields(const fs::path& file) {
  std::vector<std::string> fields;
  std::ifstream in(file, std::ios::binary);
  for (std::string field; std::getline(in, field, '\0');) fields.push_back(field);
  return fields;
}

}  // namespace modproof::os
