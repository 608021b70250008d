#pragma once

#include "host/commands.hpp"
#include "host/values.hpp"

namespace modproof::host {

struct Host;

// The commands by which the host and the pack's adapter talk. docs/packs.md describes them.
constexpr std::string_view adapter_prefix = "adapter.";

// What mods and adapters may ask of the host, in whichever runtime they are. What it refuses throws CommandError.
class Services {
 public:
  struct Owner {
    std::string name;
    bool is_adapter = false;
  };
  enum class Answers : bool { when_done, with_a_ticket };
  using Start = std::function<Task<Json>(const Call&)>;
  using Ticket = std::uint64_t;

  explicit Services(Host& host) : host_(host) {}

  void log(const std::string& source, const std::string& text) const;
  void add_command(const Owner& owner, const std::string& name, const std::string& help, Start start,
                   Answers answers);
  void add_value(const Owner& owner, const std::string& pattern, const std::string& help, Values::Access get,
                 Values::Access set);
  void add_event(const Owner& owner, const std::string& name, const std::string& help);
  void emit(const std::string& event, const std::string& detail);
  // Drops all that it has added.
  void forget(const std::string& owner);

  // Begins any command for `caller`, which is only told apart from others.
  Ticket invoke(const void* caller, const std::string& command, Call call);
  // Nothing while it needs more frames. An answer or an error ends the ticket.
  std::optional<Json> poll(Ticket ticket);
  void cancel(Ticket ticket);
  void cancel_all_of(const void* caller);

  // Fails the test in hand. `stack` is for the report, and `shown` for the log.
  void note_fault(const std::string& message, const Names& stack, const Names& shown);
  // The game is on its way out. With `asks_for_restart`, it wants to be started again.
  void note_quitting(bool asks_for_restart, bool for_an_error);

 private:
  struct Begun {
    const void* caller;
    Task<Json> task;
  };

  Host& host_;
  std::map<Ticket, Begun> begun_;
  Ticket last_ticket_ = 0;
};

}  // namespace modproof::host
