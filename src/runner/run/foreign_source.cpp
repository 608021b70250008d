#include "runner/run/foreign_source.hpp"

#include "os/system.hpp"
#include "runner/run/game.hpp"

namespace modproof {

Client& ForeignSource::client() { return client_ ? *client_ : client_.emplace(endpoint_); }

// Such a host says nothing while its game is frozen, or says that the request has expired.
Reply ForeignSource::ask(const std::string& command, std::vector<Json> args) {
  try {
    const Request request{nullptr, command, std::move(args), nullptr, hang_timeout_s_};
    const double expiry_ms = os::waking_ms() + request.patience_s() * 900;
    Reply reply = client().send(request);
    if (reply.ok || os::waking_ms() < expiry_ms) return reply;
  } catch (const NoAnswer&) {  // NOLINT(bugprone-empty-catch): see below
  }
  throw GameLost(fmt::format("the game hung: no answer for {:g} s", hang_timeout_s_), {});
}

// The player's other mods are there too, and one of them may have faulted at the start.
void ForeignSource::check_health() {
  const Json mods = ask("mods").result;
  for (const Json& mod : mods) {
    if (!mod.contains("fault") || mod["fault"].is_null() ||
        std::find(mods_at_first_.begin(), mods_at_first_.end(), mod) != mods_at_first_.end())
      continue;
    throw GameLost(fmt::format("the mod {} faulted: {}", display(mod.value("name", Json())), display(mod["fault"])),
                   {});
  }
}

Json ForeignSource::access(const ValuePath& path, const char* verb, std::vector<Json> args) {
  const std::size_t dot = path.shape.find('.');
  const std::string owner = path.shape.substr(0, dot);
  const std::string variable = dot == std::string::npos ? "" : path.shape.substr(dot + 1);
  const Json number = path.indices.size() == 1 ? json_or_text(path.indices[0]) : Json();
  const bool is_global = owner == "global";
  if (variable.empty() || variable.find_first_of(".[") != std::string::npos ||
      !(is_global || number.is_number_unsigned())) {
    throw invalid_request("unknown value \"{}\": write global.<name> or <object>[n].<variable>", path.text);
  }
  args.insert(args.begin(), variable);
  if (!is_global) args.insert(args.begin(), {Json(owner.substr(0, owner.find('['))), number});
  Reply reply = ask(fmt::format("{}-{}", is_global ? "global" : "instance", verb), std::move(args));
  if (!reply.ok) throw CommandError(Cause::absent, fmt::format("{}: {}", path.text, reply.error));
  return std::move(reply.result);
}

Json ForeignSource::send(const std::string& command, const std::vector<Json>& args, double limit_ms) {
  try {
    Reply reply = client().send_and_follow({nullptr, command, args, nullptr, std::max(limit_ms / 1000, 1.0)});
    if (reply.ok) return std::move(reply.result);
    if (reply.error.find("expired") != std::string::npos) ask("wait-frames");
    throw CommandError(reply.error.starts_with("unknown command") ? Cause::invalid : Cause::failed, reply.error);
  } catch (const NoAnswer& late) {
    // The connection is still busy with that request.
    client_.reset();
    ask("wait-frames");
    throw CommandError(Cause::failed, late.what());
  }
}

std::int64_t ForeignSource::frame() { return ask("status").result.at("frame").get<std::int64_t>(); }

}  // namespace modproof
