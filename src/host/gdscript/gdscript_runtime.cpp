#include "host/gdscript/gdscript_runtime.hpp"

#include "host/gdscript/project.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/mailbox.hpp"
#include "host/host.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof::host {
namespace {

// The engine reads a variable as Latin-1.
std::string in_ascii(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

}  // namespace

GdScriptRuntime::GdScriptRuntime(Host& host, const ScriptLanguage& language) : ScriptRuntime(host, language) {
  const Project project = Project::read(host.config.content, host.config.content_file);
  const std::string own = fmt::format("{}.", project.major);
  const bool is_newer = host.build.starts_with(own) && std::stoul(host.build.substr(own.size())) < project.minor;
  if (!host.build.starts_with(own) || is_newer) {
    throw Error("the game is for {} {}{}, and the engine that was found is {}: put the right one first on the PATH",
                host.pack.name, own, is_newer ? std::to_string(project.minor) : "x", host.build);
  }
  project.put_first(host.config.content, os::read_file(host.pack.folder / "override.cfg"),
                    host.pack.folder / language.adapter);
  answer("configuration", [this](const Call&) {
    Json config = configuration();
    config["temporary"] = os::variable("TMPDIR").value_or("");
    return config;
  });
  offer("attached", [this](const Call&) { is_attached_ = true; });
  hooks::open_mailbox([this](std::string_view letter) { serve_from(letter); });
}

// A letter is empty for a frame, a list for a service, and an object for an answer. So are the replies.
ScriptRuntime::Answer GdScriptRuntime::serve_from(std::string_view letter) {
  while (true) {
    if (letter.empty()) {
      hooks::notice_tick();
      const bool is_news = std::exchange(draws_, host().draws_this_frame) != host().draws_this_frame;
      letter = hooks::reply(!is_news ? "" : draws_ ? "draw" : "skip");
      continue;
    }
    Json message = Json::parse(letter, nullptr, false);
    if (message.is_object()) return {message.value("status", MODPROOF_FAILED), std::move(message["result"])};
    const Answer answer = serve_parsed(std::move(message));
    letter = hooks::reply(in_ascii({{"status", answer.status}, {"result", answer.result}}));
  }
}

std::optional<Json> GdScriptRuntime::exchange(const std::string& request, const std::vector<Json>& args) {
  if (!hooks::can_reply()) throw CommandError(Cause::absent, "the game's scripts cannot be asked now");
  return serve_from(hooks::reply(in_ascii(Json::array({request, args})))).take();
}

}  // namespace modproof::host
