#include "host/inbox.hpp"

#include <algorithm>

#include "host/hooks/clock.hpp"
#include "os/system.hpp"
#include "steps/internal.hpp"

namespace modproof::host {
namespace {

constexpr std::int64_t sweep_interval_ns = 20'000'000;

bool has_expired(const Inbox::Entry& entry, std::int64_t now_ns) {
  return !is_internal(entry.request) &&
         static_cast<double>(now_ns - entry.received_ns) > entry.request.patience_s() * 1e9;
}

}  // namespace

bool is_internal(const Request& request) { return request.command.starts_with(internal::prefix); }

Inbox::Inbox(const std::string& endpoint, Shortcut shortcut)
    : shortcut_(std::move(shortcut)),
      server_(
          endpoint, max_request_bytes, [this](os::LineServer::Line line) { receive(std::move(line)); },
          [this] { expire(); }) {}

void Inbox::receive(os::LineServer::Line line) {
  Entry entry{line.client, {}, line.sent_ns};
  if (line.text.empty()) {
    entry.request.error = fmt::format("the line is longer than the limit of {} MiB", max_request_bytes >> 20);
  } else {
    entry.request = Request::parse(std::move(line.text));
  }
  // An error waits its turn behind the client's earlier requests, as it may have no id to be known by.
  if (!entry.request.error.empty() && !line.has_earlier) {
    reply(entry, failure_line(entry.request.id, entry.request.error));
  } else if (auto answer = entry.request.error.empty() ? shortcut_(entry.request) : std::nullopt) {
    reply(entry, std::move(*answer));
  } else {
    {
      const std::lock_guard lock(mutex_);
      waiting_.push_back(std::move(entry));
      waiting_count_ = waiting_.size();
    }
    arrived_.notify_one();
  }
}

void Inbox::expire() {
  const std::int64_t now = os::real_nanoseconds();
  if (now - last_sweep_ns_ < sweep_interval_ns) return;
  last_sweep_ns_ = now;
  const std::lock_guard lock(mutex_);
  std::erase_if(waiting_, [&](const Entry& entry) {
    if (has_expired(entry, now)) reply_expired(entry);
    return has_expired(entry, now);
  });
  waiting_count_ = waiting_.size();
}

void Inbox::reply_expired(const Entry& entry) {
  const Request& request = entry.request;
  const std::string expiry = fmt::format("expired: the game did not take up {} within {} s, so it never ran",
                                         request.command, request.patience_s());
  reply(entry, failure_line(request.id, request.error.empty() ? expiry : request.error));
}

std::optional<Inbox::Entry> Inbox::take(std::optional<std::int64_t> until_ns) {
  const hooks::RealTime real_time;
  const auto has_request = [&] { return !waiting_.empty(); };
  std::unique_lock lock(mutex_);
  while (true) {
    if (!until_ns) {
      arrived_.wait(lock, has_request);
    } else if (!arrived_.wait_for(lock, std::chrono::nanoseconds(*until_ns - os::real_nanoseconds()),
                                  has_request)) {
      return std::nullopt;
    }
    Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    waiting_count_ = waiting_.size();
    // The sweep may not have come by yet, as when the whole process was stopped.
    if (!has_expired(entry, os::real_nanoseconds())) return entry;
    reply_expired(entry);
  }
}

}  // namespace modproof::host
