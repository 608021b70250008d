#pragma once

#include <map>
#include <string>

#include "host/hooks/input.hpp"
#include "pack/pack.hpp"

namespace modproof::host {

// The pad and the keyboard by name, and what is held on them.
class Controls {
 public:
  struct Press {
    const hooks::Control* control;
    double value;
  };

  explicit Controls(const Pack& pack) : pack_(pack) {}

  // These throw for an unknown name, with the names that exist. The pack's aliases come first.
  Press button(const std::string& name) const;
  static Press axis(const std::string& name, double value);
  static Press key(const std::string& name);

  void hold(Press press);
  void release(Press press);
  void release_all();

 private:
  const Pack& pack_;
  std::map<std::string, const hooks::Control*> held_;
};

}  // namespace modproof::host
