#include "host/native/plugin.hpp"

#include "host/hooks/libraries.hpp"
#include "host/hooks/threads.hpp"
#include "host/host.hpp"
#include "host/native/abi_json.hpp"
#include "host/native/native_runtime.hpp"
#include "os/code/fault.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"

namespace modproof::host {

template <class Body>
void Plugin::enter(OnFault on_fault, const Body& body) {
  // Put back, not counted down: a fault may jump past the end of an inner call.
  const auto leave = [this, outer_depth = depth_++, was_in_mod = hooks::set_in_mod(role_ != Role::adapter)] {
    depth_ = outer_depth;
    hooks::set_in_mod(was_in_mod);
  };
  std::optional<os::Fault> fault;
  try {
    if (on_fault == OnFault::crash) {
      body();
    } else {
      fault = os::guarded(body);
    }
  } catch (const Error&) {
    leave();
    throw;
  } catch (...) {
    fault = {"an exception that left the mod", {}};
  }
  leave();
  if (!fault) return;
  if (on_fault == OnFault::answer_error) throw invalid_request("a bad pointer in the game ({})", fault->signal);
  stop(*fault);
}

class Plugin::Exchange {
 public:
  Exchange(Plugin& plugin, Handler handler, const std::vector<Json>& args)
      : plugin_(plugin.shared_from_this()), handler_(handler), args_(to_value(args)), view_(args_) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() { cancel(); }

  // Nothing while the handler needs more frames.
  std::optional<Json> ask(OnFault on_fault) {
    plugin_->throw_if_stopped();
    const modproof_status status = call(on_fault);
    if (status == MODPROOF_PENDING) {
      plugin_->unfinished_.insert(this);
      return std::nullopt;
    }
    plugin_->unfinished_.erase(this);
    plugin_->throw_if_stopped();
    if (status != MODPROOF_OK)
      throw CommandError(cause_of(status), result_.is_null() ? "failed" : display(result_));
    return std::move(result_);
  }

  void cancel() noexcept {
    if (plugin_->unfinished_.erase(this) == 0 || plugin_->state_ != State::running) return;
    call_.cancelled = 1;
    call(OnFault::stop_plugin);
  }

 private:
  modproof_status call(OnFault on_fault) {
    modproof_status status = MODPROOF_FAILED;
    plugin_->enter(on_fault, [&] { status = handler_.function(handler_.context, &call_); });
    return status;
  }

  std::shared_ptr<Plugin> plugin_;
  Handler handler_;
  Value args_;
  View view_;
  Json result_;
  modproof_call call_{view_.get(), sink_into(result_), nullptr, 0};
};

Plugin::Plugin(Host& host, NativeRuntime& runtime, Role role, fs::path file, const internal::AddonConfig& addon)
    : host_(host),
      runtime_(runtime),
      role_(role),
      file_(std::move(file)),
      addon_(addon),
      name_(file_.stem().string()),
      table_{make_host_table(), this} {
  table_.test_host_on = host.is_on ? 1 : 0;
  table_.storage = addon.storage.c_str();
}

// Mods are loaded from a copy: a rebuild may then overwrite the file, and a reload gets the new code even if the
// loader has kept the old.
void Plugin::open() {
  static int copies = 0;
  if (role_ != Role::adapter) {
    loaded_copy_ = fs::path(host_.config.runtime) / fmt::format("{}-{}", os::process_id(), ++copies);
    fs::create_directory(loaded_copy_);
    fs::copy_file(file_, loaded_copy_ / file_.filename());
  }
  library_.emplace(loaded_copy_.empty() ? file_ : loaded_copy_ / file_.filename());
  hooks::hook_new_libraries();
  auto* entry = reinterpret_cast<decltype(modproof_mod_entry)*>(library_->symbol("modproof_mod_entry"));
  if (entry == nullptr) throw Error("it names no game: add MODPROOF_MOD, or MODPROOF_TESTS() to a test library");
  const modproof_mod* description = entry();
  if (description->abi != MODPROOF_ABI) {
    throw Error("it is built for SDK version {}, and this host has {}: rebuild it", description->abi, MODPROOF_ABI);
  }
  name_ = role_ == Role::tests ? fmt::format("{}/{}", addon_.id, name_) : description->name;
  version_ = description->version;
  const std::string game = description->game != nullptr ? description->game : "";
  if (game.empty()) throw Error("it names no game");
  if (game != "*" && game != host_.pack.id && role_ != Role::adapter) {
    throw Error("it is made for {}, not {}", game, host_.pack.id);
  }
  if (name_ == "modproof" || name_ == "all" || runtime_.has_another_named(*this)) {
    throw Error("the name \"{}\" is taken", name_);
  }
  description_ = description;
}

void Plugin::load() {
  try {
    enter(OnFault::stop_plugin, [&] {
      try {
        open();
      } catch (const fs::filesystem_error& error) {
        throw Error("cannot read it: {}", error.code().message());
      }
    });
  } catch (const Error& error) {
    state_ = State::not_loaded;
    problem_ = error.what();
    host_.timeline.write("modproof", fmt::format("{} is not loaded: {}", file_.filename().string(), problem_));
  }
  if (state_ != State::running) return;
  has_name_ = true;
  Json error;
  modproof_status status = MODPROOF_OK;
  enter(OnFault::stop_plugin, [&] { status = description_->load(&table_, &instance_, sink_into(error)); });
  if (status != MODPROOF_OK) stop({display(error)});
}

void Plugin::unload() {
  while (!unfinished_.empty()) (*unfinished_.begin())->cancel();
  if (state_ == State::running) enter(OnFault::stop_plugin, [&] { description_->unload(instance_); });
  host_.services.cancel_all_of(this);
  if (has_name_) host_.services.forget(name_);
  // A faulted library's destructors would run on whatever the fault left, so it stays in memory.
  if (state_ == State::faulted) {
    runtime_.keep_forever(shared_from_this());
  } else {
    enter(OnFault::stop_plugin, [&] { library_.reset(); });
    state_ = State::not_loaded;
    problem_ = "it was reloaded meanwhile";
  }
  if (!loaded_copy_.empty()) os::Territory(loaded_copy_).discard();
}

void Plugin::stop(const os::Fault& fault) {
  if (state_ == State::faulted) return;
  state_ = State::faulted;
  problem_ = fault.signal;

  host_.services.note_fault(describe_fault(name_, problem_), fault.places, fault.rough_names);
}

void Plugin::throw_if_stopped() const {
  if (state_ == State::running) return;
  throw CommandError(Cause::failed, fmt::format("the mod {} {}: {}", name_,
                                                state_ == State::faulted ? "faulted" : "is gone", problem_));
}

void Plugin::run_frame() {
  static constexpr modproof_value no_arguments{MODPROOF_LIST};
  // By index, as a handler may add another.
  for (std::size_t i = 0; i < frame_handlers_.size() && state_ == State::running; ++i) {
    const Handler handler = frame_handlers_[i];
    Json error;
    modproof_call call{&no_arguments, sink_into(error), nullptr, 0};
    modproof_status status = MODPROOF_OK;
    enter(OnFault::stop_plugin, [&] { status = handler.function(handler.context, &call); });
    if (status != MODPROOF_OK) stop({display(error)});
  }
}

Task<Json> Plugin::run_command(Handler handler, std::vector<Json> args) {
  Exchange exchange(*this, handler, args);
  while (true) {
    std::optional<Json> result = exchange.ask(role_ == Role::adapter ? OnFault::crash : OnFault::stop_plugin);
    if (result) co_return std::move(*result);
    co_await next_frame;
  }
}

Json Plugin::access_value(Handler handler, const std::vector<Json>& args) {
  std::optional<Json> result =
      Exchange(*this, handler, args).ask(role_ == Role::adapter ? OnFault::answer_error : OnFault::stop_plugin);
  if (!result) throw invalid_request("a value must answer at once");
  return std::move(*result);
}

std::optional<Plugin::Handler> Plugin::find_test(const std::string& test) const {
  void* function =
      role_ == Role::tests && library_ ? library_->symbol(internal::test_symbol_prefix + test) : nullptr;
  if (function == nullptr) return std::nullopt;
  return Handler{reinterpret_cast<modproof_handler>(function), instance_};
}

ModState Plugin::describe() const {
  const std::string refusal =
      fmt::format("the {} {} did not load: {}: {}", role_ == Role::adapter ? "pack" : "addon", addon_.id,
                  file_.filename().string(), problem_);
  return {name_, addon_.id, version_, file_.string(), state_, problem_, refusal, role_ == Role::mod};
}

}  // namespace modproof::host
