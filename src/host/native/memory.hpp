#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/values.hpp"
#include "os/code/native_call.hpp"
#include "pack/pack.hpp"

namespace modproof::host {

// The game's own memory and functions, as the pack's rows describe them. A bad pointer is an error, not a crash.
class GameMemory {
 public:
  GameMemory(const Pack& pack, const Bindings& bindings);

  // An address in this process, or an offset. `user` names who needs it, for the error if it is lost.
  std::uintptr_t row_value(const std::string& user, const std::string& row) const;

  // Adds the values that the pack gives as rows.
  void add_values(Values& values) const;

  // `self` is the address of the instance, for a function that has one.
  Json call(const FunctionKind& function, std::uintptr_t self, const std::vector<Json>& args) const;

  // Tells `observer` the arguments of each call.
  std::unique_ptr<os::CallTrap> watch(const FunctionKind& function,
                                      std::function<void(const Json&)> observer) const;

 private:
  std::uintptr_t base_of(const std::string& row) const;
  bool is_microsofts(const std::string& row) const;
  std::uintptr_t address_of(const std::string& row) const;

  const Pack& pack_;
  const Bindings& bindings_;
  std::uintptr_t base_;
};

// "int name(float, bool)"
std::string signature_of(const FunctionKind& function);

}  // namespace modproof::host
