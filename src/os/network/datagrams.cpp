#include "os/network/datagrams.hpp"

#include <chrono>
#include <cstring>

namespace modproof::os {
namespace {

struct FileHeader {
  std::uint32_t magic = 0xa1b2c3d4;
  std::uint16_t version[2]{2, 4};
  std::uint32_t unused[2]{};
  std::uint32_t longest = 65'535;
  std::uint32_t link_type = 147;  // for private use: a packet is the payload alone
};

struct PacketHeader {
  std::uint32_t seconds;
  std::uint32_t microseconds;
  std::uint32_t kept;
  std::uint32_t sent;
};

template <class Header>
std::string bytes_of(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

std::string with_header(const std::string& packet) {
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  const auto size = static_cast<std::uint32_t>(packet.size());
  return bytes_of(PacketHeader{static_cast<std::uint32_t>(now / 1'000'000),
                               static_cast<std::uint32_t>(now % 1'000'000), size, size}) +
         packet;
}

}  // namespace

Error DatagramListener::refusal(int port) {
  return {
      "cannot listen for telemetry on UDP port {}: close the program that has it, or set MODPROOF_TELEMETRY_PORT "
      "to another",
      port};
}

PacketRecorder::PacketRecorder(int port, const fs::path& file) : listener_(port), file_(file) {
  if (file_.size() == 0) file_.append(bytes_of(FileHeader()));
  thread_ = std::jthread([this](const std::stop_token& stop) {
    constexpr int turn_ms = 20;
    while (!stop.stop_requested()) {
      if (const auto packet = listener_.receive(turn_ms)) file_.append(with_header(*packet));
    }
  });
}

PacketReader::PacketReader(const fs::path& file) : file_(file), offset_(sizeof(FileHeader)) {}

std::optional<std::string> PacketReader::next() {
  PacketHeader header{};
  const std::string start = file_.read(offset_, sizeof header);
  if (start.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, start.data(), sizeof header);
  std::string packet = file_.read(offset_ + sizeof header, header.kept);
  if (packet.size() < header.kept) return std::nullopt;
  offset_ += sizeof header + packet.size();
  return packet;
}

}  // namespace modproof::os
