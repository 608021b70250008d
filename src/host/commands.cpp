#include "host/commands.hpp"

#include "steps/words.hpp"

namespace modproof::host {
namespace {

template <class Reader>
auto read_argument(const Call& call, std::size_t index, const Reader& reader) {
  if (index >= call.args.size()) throw WrongArguments(fmt::format("argument {} is missing", index + 1));
  try {
    return read_strictly(call.args[index], reader);
  } catch (const CommandError& error) {
    throw WrongArguments(fmt::format("argument {}: {}", index + 1, error.what()));
  }
}

std::string name_in(const std::string& help) { return help.substr(0, help.find_first_of(" :")); }

}  // namespace

void Call::expect(std::size_t least, std::size_t most) const { expect_words(args, least, most); }

std::string Call::text(std::size_t index) const {
  return read_argument(*this, index, [](const Node& node) { return node.text(); });
}

std::int64_t Call::integer(std::size_t index, Range range) const {
  return read_argument(*this, index, [&](const Node& node) { return node.integer(range); });
}

Task<Json> ready(Json result) { co_return std::move(result); }

void Commands::add(const std::string& name, Command command) {
  if (const Command* taken = find(name); taken != nullptr && taken->owner != command.owner) {
    throw invalid_request("the command name \"{}\" is reserved: it belongs to {}", name, taken->owner);
  }
  commands_[name] = std::move(command);
}

void Commands::add_instant(const std::string& help, const std::function<Json(const Call&)>& answer) {
  add(name_in(help), {help, [answer](const Call& call) { return ready(answer(call)); }});
}

void Commands::add_task(const std::string& help, std::function<Task<Json>(const Call&)> start, bool hurries) {
  add(name_in(help), {.help = help, .start = std::move(start), .hurries = hurries});
}

void Commands::remove_owned_by(const std::string& owner) {
  std::erase_if(commands_, [&](const auto& entry) { return entry.second.owner == owner; });
}

const Command* Commands::find(const std::string& name) const {
  const auto found = commands_.find(name);
  return found == commands_.end() ? nullptr : &found->second;
}

Task<Json> Commands::run(std::string name, Call call) const {
  const Command* command = find(name);
  if (command == nullptr && fallback_) {
    Task<Json> elsewhere = fallback_(name, call);
    co_return co_await std::move(elsewhere);
  }
  if (command == nullptr) {
    Names known;
    for (const Json& entry : list()) known.push_back(entry["name"].get<std::string>());
    throw CommandError(Cause::invalid, unknown_name("command", name, known));
  }
  std::optional<Task<Json>> task;
  try {
    task = command->start(call);
  } catch (const WrongArguments& error) {
    throw invalid_request("{}: {} (usage: {})", name, error.what(),
                          command->help.substr(0, command->help.find(": ")));
  }
  while (!task->poll()) co_await next_frame;
  co_return task->take();
}

Json Commands::run_now(const std::string& name, Call call) const {
  Task<Json> task = run(name, std::move(call));
  if (!task.poll()) throw invalid_request("{} must answer at once", name);
  return task.take();
}

Json Commands::list() const {
  Json entries = Json::array();
  for (const auto& [name, command] : commands_) {
    if (!command.hidden) entries.push_back({{"name", name}, {"help", command.help}, {"owner", command.owner}});
  }
  return entries;
}

}  // namespace modproof::host
