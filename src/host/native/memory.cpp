#include "host/native/memory.hpp"

#include <bit>
#include <cstring>
#include <list>
#include <modproof/value.hpp>

#include "host/native/microsoft_string.hpp"
#include "os/code/fault.hpp"
#include "os/code/image.hpp"
#include "protocol/marked_text.hpp"

namespace modproof::host {
namespace {

constexpr Range int_range{-0x1p31, 0x1p31 - 1};

bool is_floating(NativeType type) { return type == NativeType::float32 || type == NativeType::float64; }

std::size_t size_of(NativeType type) {
  if (type == NativeType::boolean) return 1;
  return type == NativeType::float64 ? 8 : 4;
}

// A value as it lies in a register. A string is passed by its address.
Json from_word(NativeType type, std::uint64_t word, bool is_microsofts) {
  switch (type) {
    case NativeType::boolean: return (word & 0xff) != 0;
    case NativeType::int32: return static_cast<std::int32_t>(word);
    case NativeType::float32: return json_number(widen(std::bit_cast<float>(static_cast<std::uint32_t>(word))));
    case NativeType::float64: return json_number(std::bit_cast<double>(word));
    case NativeType::string:
      return value_of_bytes(is_microsofts ? reinterpret_cast<const MicrosoftString*>(word)->text()
                                          : *reinterpret_cast<const std::string*>(word));
    default: return nullptr;
  }
}

std::uint64_t to_word(NativeType type, const Node& node, Range range) {
  switch (type) {
    case NativeType::boolean: return node.boolean() ? 1 : 0;
    case NativeType::float32: return std::bit_cast<std::uint32_t>(static_cast<float>(node.number(range)));
    case NativeType::float64: return std::bit_cast<std::uint64_t>(node.number(range));
    default:
      return static_cast<std::uint64_t>(
          node.integer({std::max(range.min, int_range.min), std::min(range.max, int_range.max)}));
  }
}

template <class Body>
Json safely(const Body& body) {
  Json result;
  if (const auto fault = os::guarded([&] { result = body(); })) {
    throw invalid_request("a bad pointer in the game ({})", fault->signal);
  }
  return result;
}

Json call_with(std::uintptr_t address, NativeType returns, const os::Arguments& arguments) {
  switch (returns) {
    case NativeType::float32: return json_number(widen(os::call_native<float>(address, arguments)));
    case NativeType::float64: return json_number(os::call_native<double>(address, arguments));
    case NativeType::string: return value_of_bytes(os::call_native<std::string>(address, arguments));
    default: return from_word(returns, os::call_native<std::uint64_t>(address, arguments), false);
  }
}

// The place for the result comes after the object, where g++ has it first. The result's memory is not given back.
Json call_for_microsofts_string(std::uintptr_t address, os::Arguments arguments, bool has_self) {
  MicrosoftString result;
  arguments.insert(arguments.begin() + (has_self ? 1 : 0), {reinterpret_cast<std::uintptr_t>(&result)});
  os::call_native<std::uint64_t>(address, arguments);
  return value_of_bytes(result.text());
}

}  // namespace

GameMemory::GameMemory(const Pack& pack, const Bindings& bindings)
    : pack_(pack), bindings_(bindings), base_(os::program_base()) {}

std::uintptr_t GameMemory::row_value(const std::string& user, const std::string& row) const {
  if (const auto lost = bindings_.unavailable(user, {row})) throw CommandError(Cause::invalid, *lost);
  const Bindings::Binding& binding = *bindings_.find(row);
  return binding.value + (binding.is_address ? base_of(row) : 0);
}

// An offset belongs to the code that its object comes from.
std::uintptr_t GameMemory::base_of(const std::string& row) const {
  const Bindings::Binding& binding = *bindings_.find(row);
  if (binding.library.empty()) return binding.from.empty() ? base_ : base_of(binding.from);
  if (const auto base = os::library_base(binding.library)) return *base;
  throw CommandError(Cause::absent, fmt::format("the game has not loaded {}", binding.library));
}

bool GameMemory::is_microsofts(const std::string& row) const { return os::follows_microsofts_abi(base_of(row)); }

std::uintptr_t GameMemory::address_of(const std::string& row) const {
  const std::uintptr_t own = row_value("read", row);
  const std::string& from = bindings_.find(row)->from;
  if (from.empty()) return own;
  const std::uintptr_t object = *reinterpret_cast<const std::uintptr_t*>(address_of(from));
  if (object == 0) throw CommandError(Cause::absent, fmt::format("there is no {} now", from));
  return object + own;
}

void GameMemory::add_values(Values& values) const {
  for (const ValueKind& kind : pack_.vocabulary.values) {
    if (kind.row.empty()) continue;
    const auto get = [this, &kind](const std::vector<Json>&) {
      return safely([&] {
        std::uint64_t word = address_of(kind.row);
        if (kind.type != NativeType::string) {
          const void* place = reinterpret_cast<const void*>(std::exchange(word, 0));
          std::memcpy(&word, place, size_of(kind.type));
        }
        return from_word(kind.type, word, is_microsofts(kind.row));
      });
    };
    const Values::Access set = [this, &kind](const std::vector<Json>& args) {
      const std::uint64_t word =
          read_strictly(args.back(), [&](const Node& node) { return to_word(kind.type, node, kind.range); });
      return safely([&] {
        std::memcpy(reinterpret_cast<void*>(address_of(kind.row)), &word, size_of(kind.type));
        return Json();
      });
    };
    values.add(kind.name, kind.help, pack_.id, get,
               kind.writable && kind.type != NativeType::string ? set : nullptr);
  }
}

Json GameMemory::call(const FunctionKind& function, std::uintptr_t self, const std::vector<Json>& args) const {
  const std::uintptr_t address = row_value(function.name, function.row);
  if (args.size() != function.args.size()) {
    throw invalid_request("{} takes {}, not {}", signature_of(function), count_of(function.args.size(), "argument"),
                          args.size());
  }
  os::Arguments arguments;

  std::list<std::string> texts;
  std::list<MicrosoftString> microsofts_texts;
  if (!function.self.empty()) arguments.push_back({self});
  for (std::size_t i = 0; i < args.size(); ++i) {
    const NativeType type = function.args[i];
    try {
      const std::uint64_t word = read_strictly(args[i], [&](const Node& node) {
        if (type != NativeType::string) return to_word(type, node, {});
        const std::string& text = texts.emplace_back(args[i] == "" ? "" : node.text());
        return std::uint64_t{is_microsofts(function.row)
                                 ? reinterpret_cast<std::uintptr_t>(&microsofts_texts.emplace_back(text))
                                 : reinterpret_cast<std::uintptr_t>(&text)};
      });
      arguments.push_back({word, is_floating(type)});
    } catch (const CommandError& error) {
      throw invalid_request("{}: argument {}: {}", signature_of(function), i + 1, error.what());
    }
  }
  return safely([&] {
    return function.returns == NativeType::string && is_microsofts(function.row)
               ? call_for_microsofts_string(address, arguments, !function.self.empty())
               : call_with(address, function.returns, arguments);
  });
}

std::unique_ptr<os::CallTrap> GameMemory::watch(const FunctionKind& function,
                                                std::function<void(const Json&)> observer) const {
  // A string is returned through a pointer that comes before the arguments.
  os::Arguments kinds((function.returns == NativeType::string ? 1U : 0U) + (function.self.empty() ? 0U : 1U));
  for (const NativeType type : function.args) kinds.push_back({0, is_floating(type)});
  const std::uintptr_t address = row_value(function.name, function.row);
  return std::make_unique<os::CallTrap>(address, std::move(kinds),
                                        [&function, microsofts = is_microsofts(function.row),
                                         observer = std::move(observer)](const os::Arguments& raw) {
                                          auto next = raw.end() - std::ssize(function.args);
                                          Json args = Json::array();
                                          for (const NativeType type : function.args)
                                            args.push_back(from_word(type, (next++)->word, microsofts));
                                          observer(args);
                                        });
}

std::string signature_of(const FunctionKind& function) {
  const auto name = [](NativeType type) { return native_type_names().at(static_cast<std::size_t>(type)); };
  Names args;
  for (const NativeType type : function.args) args.push_back(name(type));
  return fmt::format("{} {}({})", name(function.returns), function.name, join(args));
}

}  // namespace modproof::host
