// The host's side of include/modproof/abi.h. No exception may leave these functions.
#include "host/host.hpp"
#include "host/native/abi_json.hpp"
#include "host/native/plugin.hpp"

namespace modproof::host {

struct PluginApi {
  static Plugin& of(const modproof_host* self) { return *static_cast<const Plugin::Table*>(self)->plugin; }

  // What a mod offers to tests is of no use without the test host. The adapter's also serves other mods.
  static bool registers(const Plugin& plugin) {
    return plugin.host_.is_on || plugin.role_ == Plugin::Role::adapter;
  }

  static Services::Owner owner(const Plugin& plugin) {
    return {plugin.name_, plugin.role_ == Plugin::Role::adapter};
  }

  static std::string text(const char* pointer) { return pointer != nullptr ? pointer : ""; }

  template <class Body>
  static modproof_status reply(modproof_sink sink, const Body& body) {
    return answer(sink, [&]() -> modproof_status {
      try {
        return body();
      } catch (const CommandError& error) {
        throw Failure(error.what(), status_of(error.cause));
      }
    });
  }

  template <class Body>
  static modproof_status registering(const modproof_host* self, modproof_sink error, const Body& body) {
    return reply(error, [&] {
      if (registers(of(self))) body(of(self), of(self).host_.services);
      return MODPROOF_OK;
    });
  }

  static void log(const modproof_host* self, const char* line) {
    of(self).host_.services.log(of(self).name_, text(line));
  }

  static void settings(const modproof_host* self, modproof_sink result) {
    put(result, to_value(of(self).addon_.settings));
  }

  static void on_frame(const modproof_host* self, modproof_handler handler, void* context) {
    of(self).frame_handlers_.push_back({handler, context});
  }

  template <bool IsAction>
  static modproof_status add_command(const modproof_host* self, const char* name, const char* help,
                                     modproof_handler function, void* context, modproof_sink error) {
    return registering(self, error, [&](Plugin& plugin, Services& services) {
      const auto start = [&plugin, function, context](const Call& call) {
        return plugin.run_command({function, context}, call.args);
      };
      services.add_command(owner(plugin), text(name), text(help), start, Services::Answers{IsAction});
    });
  }

  static modproof_status add_value(const modproof_host* self, const char* pattern, const char* help,
                                   modproof_handler get, void* get_context, modproof_handler set, void* set_context,
                                   modproof_sink error) {
    return registering(self, error, [&](Plugin& plugin, Services& services) {
      const auto access = [&](Plugin::Handler handler) -> Values::Access {
        if (handler.function == nullptr) return nullptr;
        return [&plugin, handler](const std::vector<Json>& args) { return plugin.access_value(handler, args); };
      };
      services.add_value(owner(plugin), text(pattern), text(help), access({get, get_context}),
                         access({set, set_context}));
    });
  }

  static modproof_status add_event(const modproof_host* self, const char* name, const char* help,
                                   modproof_sink error) {
    return registering(self, error, [&](Plugin& plugin, Services& services) {
      services.add_event(owner(plugin), text(name), text(help));
    });
  }

  static modproof_status emit(const modproof_host* self, const char* event, const char* detail,
                              modproof_sink error) {
    return registering(self, error, [&](Plugin&, Services& services) { services.emit(text(event), text(detail)); });
  }

  static modproof_status invoke(const modproof_host* self, const char* command, const modproof_value* args,
                                const modproof_value* as, modproof_sink result, std::uint64_t* ticket) {
    return reply(result, [&] {
      Plugin& plugin = of(self);
      Json list = to_json(args);
      Call call{list.is_array() ? std::move(list.get_ref<Json::array_t&>()) : std::vector<Json>(), to_json(as)};
      *ticket = plugin.host_.services.invoke(&plugin, text(command), std::move(call));
      return poll(self, *ticket, result);
    });
  }

  static modproof_status poll(const modproof_host* self, std::uint64_t ticket, modproof_sink result) {
    return reply(result, [&]() -> modproof_status {
      const std::optional<Json> answered = of(self).host_.services.poll(ticket);
      if (!answered) return MODPROOF_PENDING;
      put(result, to_value(*answered));
      return MODPROOF_OK;
    });
  }

  static void cancel(const modproof_host* self, std::uint64_t ticket) { of(self).host_.services.cancel(ticket); }

  static modproof_status row(const modproof_host* self, const char* name, std::uintptr_t* value,
                             modproof_sink error) {
    return reply(error, [&] {
      *value = of(self).host_.memory.row_value(of(self).name_, text(name));
      return MODPROOF_OK;
    });
  }
};

modproof_host make_host_table() {
  return {.abi = MODPROOF_ABI,
          .size = sizeof(modproof_host),
          .log = PluginApi::log,
          .settings = PluginApi::settings,
          .on_frame = PluginApi::on_frame,
          .add_command = PluginApi::add_command<false>,
          .add_value = PluginApi::add_value,
          .add_event = PluginApi::add_event,
          .emit = PluginApi::emit,
          .invoke = PluginApi::invoke,
          .poll = PluginApi::poll,
          .cancel = PluginApi::cancel,
          .row = PluginApi::row,
          .add_action = PluginApi::add_command<true>};
}

}  // namespace modproof::host
