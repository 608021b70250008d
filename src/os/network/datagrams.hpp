// UDP packets that come over loopback, and a pcap file of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <thread>

#include "os/files/append_file.hpp"

namespace modproof::os {

class DatagramListener {
 public:
  // Throws if another program has the port.
  explicit DatagramListener(int port);
  DatagramListener(const DatagramListener&) = delete;
  DatagramListener& operator=(const DatagramListener&) = delete;
  ~DatagramListener();

  std::optional<std::string> receive(int timeout_ms) const;

 private:
  static Error refusal(int port);

  std::intptr_t socket_;
};

// While it lives, all that comes to the port is added to the file.
class PacketRecorder {
 public:
  PacketRecorder(int port, const fs::path& file);

 private:
  DatagramListener listener_;
  AppendFile file_;
  std::jthread thread_;
};

// Reads such a file while it grows.
class PacketReader {
 public:
  explicit PacketReader(const fs::path& file);
  // Nothing if no further packet is there yet.
  std::optional<std::string> next();

 private:
  AppendFile file_;
  std::uint64_t offset_;
};

}  // namespace modproof::os
