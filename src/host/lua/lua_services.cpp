// The part of LuaRuntime that answers what only scripts/host.lua asks.
#include "host/hooks/datagrams.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/threads.hpp"
#include "host/host.hpp"
#include "host/lua/lua_runtime.hpp"
#include "os/files/files.hpp"

namespace modproof::host {

void LuaRuntime::offer_own_services() {
  offer("task_thread", [this](const Call&) { task_thread_ = caller_; });
  // [address, size, place]: LuaJIT has made machine code of a loop, which no hook interrupts.
  offer("machine_code", [this](const Call& call) {
    const auto address = call.args.at(0).get<std::uint64_t>();
    machine_code_[address + call.args.at(1).get<std::uint64_t>()] = {address, call.text(2)};
  });
  offer("in_script", [](const Call& call) { hooks::set_in_script(call.args.at(0) == true); });
  offer("frame", [](const Call&) { hooks::notice_adapters_frame(); });
  offer("give_turns", [](const Call&) {
    if (!hooks::is_game_thread()) throw invalid_request("only a step, a command or a test can wait for the server");
    hooks::give_turns(hooks::Workers::all);
  });
  offer("watch_real_peer", [](const Call&) { hooks::datagrams().is_real_peer_watched = true; });
  offer("send_datagram", [](const Call& call) {
    hooks::datagrams().to_server.push_back(
        {static_cast<int>(call.integer(0, {0, hooks::last_peer})), call.text(1)});
  });
  // Answers a peer and its bytes by turns, or null.
  answer("take_datagrams", [](const Call&) {
    Json all;
    for (auto& waiting = hooks::datagrams().from_server; !waiting.empty(); waiting.pop_front()) {
      all.push_back(waiting.front().peer);
      all.push_back(std::move(waiting.front().bytes));
    }
    return all;
  });
  answer("waiting",
         [](const Call&) { return hooks::input_wait().is_endless ? Json(hooks::input_wait().place) : Json(); });
  answer("read_file", [](const Call& call) {
    return fs::is_regular_file(call.text(0)) ? Json(os::read_file(call.text(0))) : Json();
  });
  answer("read_json", [](const Call& call) {
    const Json tree =
        fs::is_regular_file(call.text(0)) ? Json::parse(os::read_file(call.text(0)), nullptr, false) : Json();
    return tree.is_discarded() ? Json() : tree;
  });
  answer("list_files", [](const Call& call) {
    Json files = Json::array();
    for (const fs::path& file : os::list_files(call.text(0))) files.push_back(file.generic_string());
    return files;
  });
}

}  // namespace modproof::host
