#include "host/inbox.hpp"

#include <gtest/gtest.h>

#include <set>
#include <thread>

#include "host/hooks/clock.hpp"
#include "os/files/private_folder.hpp"
#include "os/system.hpp"

namespace modproof::host {

// There is no virtual clock here to leave.
hooks::RealTime::RealTime() : was_virtual_(false) {}
hooks::RealTime::~RealTime() { EXPECT_FALSE(was_virtual_); }

namespace {

constexpr int patience_ms = 60'000;

class Requests : public testing::Test {
 protected:
  // Plays the game's thread until `done`, and returns the ids that it took.
  std::multiset<int> serve(const std::function<bool()>& done) {
    std::multiset<int> taken;
    while (!done()) {
      const auto entry = inbox.take(os::real_nanoseconds() + 1'000'000);
      if (!entry) continue;
      taken.insert(entry->request.id.get<int>());
      const bool is_awaited = inbox.server().is_connected(entry->client);
      inbox.reply(*entry, success_line(entry->request.id, is_awaited));
    }
    return taken;
  }

  static Json receive(os::LineClient& client) { return Json::parse(client.receive(patience_ms).value()); }

  os::PrivateFolder folder;
  std::string endpoint = os::endpoint_name(folder.path(), 1);
  Inbox inbox{endpoint, [](const Request& request) {
                return request.command == "ping" ? std::optional(success_line(request.id, "pong")) : std::nullopt;
              }};
};

TEST_F(Requests, OfManyClientsAreEachAnsweredOnce) {
  constexpr int clients = 8;
  constexpr int each = 300;
  std::atomic<int> finished = 0;
  std::vector<std::jthread> threads;
  threads.reserve(clients);
  for (int number = 0; number < clients; ++number) {
    threads.emplace_back([&, number] {
      os::LineClient client(endpoint);
      std::set<int> owed;
      for (int id = number * each; id < (number + 1) * each; ++id) {
        client.send(Request{.id = id, .command = id % 3 == 0 ? "ping" : "work", .timeout_s = 600}.to_line());
        owed.insert(id);
        while (owed.size() > 9 || (!owed.empty() && id + 1 == (number + 1) * each))
          EXPECT_EQ(owed.erase(receive(client)["id"].get<int>()), 1);
      }
      ++finished;
    });
  }
  EXPECT_EQ(serve([&] { return finished == clients; }).size(), clients * each * 2 / 3);
}

TEST_F(Requests, AreTakenOrExpireButNeverBoth) {
  constexpr int count = 60;
  std::set<int> expired;
  std::atomic<bool> has_one_expired = false;
  std::atomic<bool> is_done = false;
  std::jthread asker([&] {
    os::LineClient client(endpoint);
    for (int id = 0; id < count; ++id) {
      client.send(Request{.id = id, .command = "work", .timeout_s = 1}.to_line());
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    for (int answers = 0; answers < count; ++answers) {
      if (const Json reply = receive(client); reply["ok"] == false) expired.insert(reply["id"].get<int>());
      has_one_expired = true;
    }
    is_done = true;
  });
  while (!has_one_expired) std::this_thread::yield();
  std::multiset<int> all = serve([&] { return is_done.load(); });
  asker.join();
  all.insert(expired.begin(), expired.end());
  EXPECT_FALSE(expired.empty());
  EXPECT_EQ(all.size(), count);
  EXPECT_EQ(std::set<int>(all.begin(), all.end()).size(), count);
}

TEST_F(Requests, OfClientsThatHangUpDisturbNobody) {
  std::atomic<bool> is_done = false;
  const std::jthread asker([&] {
    for (int id = 0; id < 100; ++id) {
      os::LineClient(endpoint).send(Request{.id = id, .command = "work"}.to_line());
      const std::unique_lock as_for_a_fork = inbox.server().freeze();
    }
    os::LineClient client(endpoint);
    client.send(Request{.id = -1, .command = "work", .timeout_s = 600}.to_line());
    EXPECT_EQ(receive(client)["result"], true);
    is_done = true;
  });
  EXPECT_EQ(serve([&] { return is_done.load(); }).count(-1), 1);
}

}  // namespace
}  // namespace modproof::host
