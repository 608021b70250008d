// A runtime whose logic is written in its own language. This side carries requests to that, and serves its own.
#pragma once

#include <modproof/abi.h>

#include <atomic>
#include <map>
#include <optional>
#include <set>

#include "host/runtime.hpp"
#include "host/services.hpp"
#include "pack/pack.hpp"

namespace modproof::host {

struct Host;

class ScriptRuntime : public Runtime {
 public:
  void load_mods() override { ask_if_attached("start_mods"); }
  void settle() override { ask_if_attached("settle"); }
  void run_frame() override;
  std::vector<ModState> mods() const override;
  Names faults() const override;
  bool halts_on_fault() const override { return true; }
  void reload(const std::string& name, Names& done) override;
  std::optional<Task<Json>> list_tests(const std::string& addon, const std::string& file) override {
    return run_on_own_file("list_tests", addon, file);
  }
  std::optional<Task<Json>> preload(const std::string& addon, const std::string& file) override {
    return run_on_own_file("preload", addon, file);
  }
  std::optional<Task<Json>> run_test(const internal::FunctionCall& call) override {
    return run("test", {with_steady_names(call)});
  }
  std::optional<Json> read(const ValuePath& path) override;
  bool write(const ValuePath& path, const Json& value) override;
  void glance(const Names& paths, internal::TraceMark& mark) override;
  Json find_fields(const std::string& text) override { return ask("find_fields", {text}); }

  Json objects() override { return ask("objects"); }
  Json instance_ids(const std::string& object) override { return ask("instance_ids", {object}); }
  std::string path_of_instance(const Json& id) override { return display(ask("path_of_instance", {id})); }
  Json variables(const std::string& object) override { return ask("variables", {object}); }
  Json functions() override { return ask("functions"); }
  Json call(const Call& call, bool builtin) override;
  Watch watch(const std::string& function) override;

 protected:
  // What the other side may ask. Nothing if a command needs more frames.
  using Service = std::function<std::optional<Json>(const Call&)>;
  struct Answer {
    modproof_status status = MODPROOF_OK;
    Json result;  // or the message

    // Nothing while it is pending. Throws an error.
    std::optional<Json> take() &&;
  };

  ScriptRuntime(Host& host, const ScriptLanguage& language);

  // Nothing if it needs more frames.
  virtual std::optional<Json> exchange(const std::string& request, const std::vector<Json>& args) = 0;
  virtual void note_end_of_task() {}

  // Requests that `run` makes may take frames.
  Json ask(const std::string& request, const std::vector<Json>& args = {});
  void ask_if_attached(const std::string& request);
  Task<Json> run(std::string request, std::vector<Json> args);

  // What the request "configure" gets.
  Json configuration() const;
  // The scripts get no path that differs from run to run.
  Json with_steady_names(Json value) const;

  // The first of `message` names the service.
  Answer serve(std::vector<Json> message);
  // For a message that has come as text, and may be no list.
  Answer serve_parsed(Json message);
  void answer(const char* name, Service service) { services_[name] = std::move(service); }
  // One that answers nothing.
  void offer(const char* name, const std::function<void(const Call&)>& service);
  // Without an addon's id, it is the game's own.
  void note_fault(const std::string& addon, const std::string& problem, const Names& stack);
  // The runtime itself has failed, so no test can begin.
  void give_up(const std::string& problem);
  // Drops all that the scripts have added to the host.
  void forget_scripts();

  // For `stack_of_hang`. The scripts may be stuck where no interrupt reaches them, so it does not wait long.
  static void await_interrupt(const std::atomic<bool>& has_answered);

  Host& host() const { return host_; }

 private:
  std::optional<Task<Json>> run_on_own_file(const char* request, const std::string& addon, const std::string& file);
  void offer_services();
  Services::Owner owner_in(const Call& call);

  Host& host_;
  const ScriptLanguage& language_;
  std::map<std::string, Service> services_;
  std::set<std::string> owners_;               // of what has been added to the host
  std::map<std::string, std::string> faults_;  // by addon
  bool wants_frames_ = false;
  int serving_ = 0;
  std::int64_t last_task_ = 0;
};

}  // namespace modproof::host
