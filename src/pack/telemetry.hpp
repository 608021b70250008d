// What a game's UDP packets hold: a pack's telemetry.json, which docs/packs.md describes.
#pragma once

#include <map>

#include "protocol/document.hpp"

namespace modproof {

struct Telemetry {
  // A little-endian number in a packet.
  struct Field {
    std::size_t at = 0;
    std::string type;

    std::size_t size() const;
    // The packet must be long enough.
    Json read(std::string_view packet, std::size_t shift = 0) const;
  };

  struct Packet {
    std::string name;
    std::int64_t id = 0;
    std::size_t size = 0;
  };

  // What may stand in the brackets after a name.
  struct Index {
    std::string name;
    std::size_t count = 0;
    Names positions;                      // names, in place of numbers
    std::map<std::string, Field> chosen;  // names for the number that each packet has there
  };

  struct Value {
    std::string name;  // a path's shape
    std::string packet;
    Field field;
    double divisor = 1;
    std::vector<std::pair<Index, std::size_t>> strides;
  };

  // It happens with each such packet that has `text` at `at`; or else with each whose `size` bytes there are new.
  struct Event {
    std::string name;
    std::string packet;
    std::size_t at = 0;
    std::size_t size = 0;
    std::string text;
    bool is_last = false;                                      // silence may follow
    std::vector<std::pair<Field, std::vector<Json>>> details;  // each field must be one of its numbers

    bool has_details(std::string_view bytes) const;
  };

  int port = 0;
  double silence_s = 0;
  std::string when_silent;  // which settings to change
  Field format;
  Json known_format;
  std::string when_unreadable;
  Field id;
  std::vector<Packet> packets;
  std::vector<Value> values;
  std::vector<Event> events;

  static Telemetry load(const fs::path& file);
  // Its own, unless MODPROOF_TELEMETRY_PORT says otherwise.
  int port_in_use() const;
};

}  // namespace modproof
