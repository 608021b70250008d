#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <memory>

#include "os/descriptor_linux.hpp"
#include "os/sha256.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string in_hexadecimal(const Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

}  // namespace

std::string sha256(std::string_view bytes) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return in_hexadecimal(digest);
}

std::string sha256_of_file(const fs::path& file) {
  const Descriptor in(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!in) throw system_error("cannot read " + file.string());
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(hash.get(), EVP_sha256());
  std::array<char, 1 << 16> block{};
  for (ssize_t got = 0; (got = read(in.get(), block.data(), block.size())) != 0;) {
    if (got < 0) throw system_error("cannot read " + file.string());
    heed_interrupt();
    EVP_DigestUpdate(hash.get(), block.data(), static_cast<std::size_t>(got));
  }
  Digest digest{};
  EVP_DigestFinal(hash.get(), digest.data(), nullptr);
  return in_hexadecimal(digest);
}

}  // namespace modproof::os
