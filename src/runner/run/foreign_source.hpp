#pragma once

#include "runner/run/source.hpp"
#include "runner/session/client.hpp"

namespace modproof {

// A host of somebody else's, through the public commands alone.
class ForeignSource : public Source {
 public:
  ForeignSource(std::string endpoint, const Json& mods_at_first, double hang_timeout_ms)
      : endpoint_(std::move(endpoint)),
        hang_timeout_s_(std::clamp(hang_timeout_ms / 1000, 1.0, 600.0)),
        mods_at_first_(mods_at_first) {}

  std::string endpoint() const override { return endpoint_; }
  void check_health() override;
  Json read(const ValuePath& path) override { return access(path, "get", {}); }
  Json write(const ValuePath& path, const Json& value) override { return access(path, "set", {value}); }
  Json send(const std::string& command, const std::vector<Json>& args, double limit_ms) override;
  std::int64_t frame() override;

 private:
  Client& client();
  Reply ask(const std::string& command, std::vector<Json> args = {});
  Json access(const ValuePath& path, const char* verb, std::vector<Json> args);

  std::string endpoint_;
  double hang_timeout_s_;
  std::optional<Client> client_;
  const Json& mods_at_first_;
};

}  // namespace modproof
