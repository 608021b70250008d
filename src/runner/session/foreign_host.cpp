// The part of Stage that is for a host of somebody else's.

#include <boost/algorithm/string/predicate.hpp>

#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/session/client.hpp"
#include "runner/session/stage.hpp"

namespace modproof {
namespace {

// An addon may also bring libraries that are no mods. The host's `notLoaded` has no documented shape.
void require_loaded(const internal::AddonConfig& addon, const Json& mods, const Json& not_loaded) {
  Names libraries;
  bool is_listed = false;
  for (const Json& item : addon.content) {
    const fs::path file = display(item["name"]);
    if (!boost::iends_with(file.string(), ".dll")) continue;
    libraries.push_back(file.filename().string());
    const std::string stem = file.stem().string();
    const auto is_named_in = [&](const Json& entry) {
      const std::string text = to_text(entry);
      return std::ranges::any_of(std::string_view(R"("/\)"), [&](char start) {
        return boost::icontains(text, start + stem + ".dll") || boost::icontains(text, start + stem + '"');
      });
    };
    for (const Json& refused : not_loaded) {
      if (is_named_in(refused))
        throw NotReady("the addon {} did not load: the host lists {} as not loaded", addon.id, display(refused));
    }
    for (Json mod : mods) {
      if (!is_named_in(mod["file"])) continue;
      if (!mod["fault"].is_null()) throw NotReady("the addon {} did not load: {}", addon.id, display(mod["fault"]));
      is_listed = true;
    }
  }
  if (!is_listed && !libraries.empty())
    throw NotReady("the addon {} did not load: the host's mods do not include {}; its log says why", addon.id,
                   join(libraries, " or "));
}

}  // namespace

fs::path Stage::live_log() const {
  return pack_.foreign_host ? place_of(pack_.foreign_host->log) : output_ / internal::log_name;
}

void Stage::follow_foreign_log() {
  if (!pack_.foreign_host) return;
  if (!foreign_logs_) {
    std::vector files{live_log()};
    for (const std::string& file : pack_.log.files) files.push_back(place_of(file));
    foreign_logs_.emplace(files);
  }
  foreign_logs_->follow(log_);
}

void Stage::await_foreign_host(double deadline_ms) {
  const std::string awaited = "the mods had started";
  const std::string endpoint = await_endpoint(deadline_ms);
  for (Json status;; pause(deadline_ms, awaited)) {
    try {
      Client client(endpoint);
      // It is silent while the game loads.
      status = client.send(Request{.command = "status", .timeout_s = 2}).result;
      if (!status.is_object() || status["modsStarted"] != true) {
        tree_.wait_for_exit(100);
        continue;
      }
      foreign_mods_ = client.send("mods").result;
      follow_foreign_log();
      for (const internal::AddonConfig& addon : sandbox_.addons())
        require_loaded(addon, foreign_mods_, status["notLoaded"]);
      return;
    } catch (const NoAnswer&) {  // NOLINT(bugprone-empty-catch): the pause has the deadline
    } catch (const os::Disconnected&) {
      tree_.wait_for_exit(100);
    }
  }
}

}  // namespace modproof
