#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <optional>

#include "host/host.hpp"
#include "host/inbox.hpp"

namespace modproof::host {

// Everything that the host does between two frames: mods, running commands and new requests.
class Pump {
 public:
  explicit Pump(Host& host);

  void on_frame();

 private:
  struct Job {
    std::optional<Inbox::Entry> asked_by;
    Task<Json> task;
    bool hurries;
  };

  void open_endpoint();
  std::optional<std::string> answer_off_thread(const Request& request) const;
  void start_mods();
  void serve_requests();
  void accept(Inbox::Entry entry);
  bool advance(Job& job);
  void fork_copy(const Inbox::Entry& entry);
  std::optional<Inbox::Entry> wait_for_request(std::optional<std::int64_t> until_ns);

  Host& host_;
  std::unique_ptr<Inbox> inbox_;  // null while the test host is off
  std::list<Job> jobs_;

  // What the endpoint's thread may tell until the game has loaded.
  std::atomic<bool> loading_ = true;
  std::map<std::string, Json> answers_while_loading_;

  std::int64_t frame_began_ns_ = 0;
  std::int64_t next_frame_due_ns_ = 0;
  std::int64_t waited_ns_ = 0;
  // On the virtual clock: when the last frame ended, and how long it took.
  std::int64_t clock_ns_ = host_.config.clock_ns;
  std::int64_t frame_ns_ = 0;
};

}  // namespace modproof::host
