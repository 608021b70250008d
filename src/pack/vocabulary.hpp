// What tests can name in one game: its environments, steps, values, events, functions, buttons and screens.
#pragma once

#include "pack/parameter.hpp"

namespace modproof {

struct EnvironmentKind {
  std::string name;
  std::string help;
  std::vector<Parameter> keys;
  Names needs;
  std::string same_as;  // another kind, with the keys in `fixed`
  Json fixed = Json::object();
};

struct StepKind {
  std::string name;
  std::string help;
  Parameter operand;
  bool jumps = false;           // the game time that it takes does not count
  std::vector<Parameter> keys;  // beside its name
};

enum class NativeType : std::uint8_t { none, boolean, int32, float32, float64, string };

// As a pack writes them, in the order above.
const Names& native_type_names();

// A value that the host reads at `row`, or else one that the adapter serves.
struct ValueKind {
  std::string name;
  std::string help;
  Names needs;
  std::string row;
  NativeType type = NativeType::none;
  bool writable = false;
  Range range;
};

struct EventKind {
  std::string name;
  std::string help;
  Names needs;
};

struct FunctionKind {
  std::string name;
  std::string help;
  std::string row;
  std::string self;  // the kind of object that it is called as
  std::vector<NativeType> args;
  NativeType returns = NativeType::none;
  bool builtin = false;
  Json example;  // arguments with which it changes nothing
};

struct PadAlias {
  std::string name;
  std::string control;
  double value = 1;
};

struct Vocabulary {
  std::vector<EnvironmentKind> environments;
  std::vector<StepKind> steps;
  std::vector<ValueKind> values;
  std::vector<EventKind> events;
  std::vector<FunctionKind> functions;
  std::vector<PadAlias> pad_aliases;
  Names screens;
  std::map<std::string, std::string> screen_aliases;
  Names screen_needs;
};

}  // namespace modproof
