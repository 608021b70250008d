#include "host/foreign/foreign_values.hpp"

namespace modproof::host {
namespace {

struct Variable {
  std::string kind;         // "global" or "instance"
  std::vector<Json> owner;  // the object and the number of its instance
  std::string name;

  static std::optional<Variable> at(const ValuePath& path) {
    const std::size_t dot = path.shape.find('.');
    const std::string owner = path.shape.substr(0, dot);
    const std::string name = dot == std::string::npos ? "" : path.shape.substr(dot + 1);
    if (name.empty() || name.find_first_of(".[") != std::string::npos) return std::nullopt;
    if (owner == "global") return Variable{"global", {}, name};
    const Json number = path.indices.size() == 1 ? json_or_text(path.indices[0]) : Json();
    if (!number.is_number_unsigned()) return std::nullopt;
    return Variable{"instance", {owner.substr(0, owner.find('[')), number}, name};
  }

  static Variable require(const ValuePath& path) {
    if (auto variable = at(path)) return std::move(*variable);
    throw invalid_request("unknown value \"{}\": write global.<name> or <object>[n].<variable>", path.text);
  }

  std::vector<Json> arguments(const std::string& variable) const {
    std::vector<Json> all = owner;
    all.emplace_back(variable);
    return all;
  }
};

// GameMaker answers `undefined` for a name that it has never heard of.
Task<> require_existing(ForeignLink& link, Variable variable) {
  std::vector<Json> arguments;
  arguments.emplace_back(fmt::format("variable_{}_exists", variable.kind));
  if (!variable.owner.empty()) {
    Task<Json> identifying = link.ask("instance-get", variable.arguments("id"));
    Json id = co_await std::move(identifying);
    arguments.push_back(std::move(id));
  }
  arguments.emplace_back(variable.name);
  Task<Json> asking = link.ask("builtin", std::move(arguments));
  const Json exists = co_await std::move(asking);
  if (exists != true && exists != 1) throw CommandError(Cause::absent, "the game has no such variable now");
}

}  // namespace

Task<Json> ForeignValues::read(ValuePath path) {
  const Variable variable = Variable::require(path);
  Task<Json> reading = link_.ask(variable.kind + "-get", variable.arguments(variable.name));
  Json value = co_await std::move(reading);
  if (!value.is_null()) co_return value;
  Task<> checking = require_existing(link_, variable);
  co_await std::move(checking);
  co_return nullptr;
}

Task<> ForeignValues::fetch(ValuePath path) {
  if (!Variable::at(path)) co_return;
  Task<Json> reading = read(path);
  while (!reading.poll()) co_await next_frame;
  try {
    latest_.insert_or_assign(path.text, reading.take());
  } catch (const CommandError& error) {
    const Cause cause = link_.is_open() ? Cause::absent : Cause::invalid;
    latest_.insert_or_assign(path.text, CommandError(cause, fmt::format("{}: {}", path.text, error.what())));
  }
}

Json ForeignValues::fetched(const ValuePath& path) const {
  Variable::require(path);
  const auto found = latest_.find(path.text);
  if (found == latest_.end()) throw invalid_request("{} can be read only by a step or a check", path.text);
  if (const auto* error = std::get_if<CommandError>(&found->second)) throw *error;
  return std::get<Json>(found->second);
}

// The game would make a variable of a misspelt name, and the test would then read its own value back.
Task<Json> ForeignValues::write(ValuePath path, Json value) {
  const Variable variable = Variable::require(path);
  try {
    Task<> checking = require_existing(link_, variable);
    co_await std::move(checking);
    std::vector<Json> arguments = variable.arguments(variable.name);
    arguments.push_back(std::move(value));
    Task<Json> writing = link_.ask(variable.kind + "-set", std::move(arguments));
    co_return co_await std::move(writing);
  } catch (const CommandError& error) {
    throw CommandError(Cause::absent, fmt::format("{}: {}", path.text, error.what()));
  }
}

}  // namespace modproof::host
