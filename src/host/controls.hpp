#pragma once

#include <map>
#include <string>

#include "host/commands.hpp"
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

  Controls(const Pack& pack, const Commands& commands) : pack_(pack), commands_(commands) {}

  // These throw for an unknown name, with the names that exist. The pack's aliases come first.
  Press button(const std::string& name) const;
  static Press axis(const std::string& name, double value);
  Press key(const std::string& name);

  void hold(Press press);
  void release(Press press);
  void release_all();

  // As the hooks of these names, or through the adapter if the pack says so.
  void type_character(const std::string& character) const;
  Point window_size() const;
  Point pointer() const;
  void move_mouse(Point by) const;
  void turn_wheel(Point notches) const;

 private:
  bool is_adapters() const { return pack_.launch.has_own_input; }
  Json tell_adapter(std::vector<Json> words) const;
  void move(const hooks::Control& control, double value) const;

  const Pack& pack_;
  const Commands& commands_;
  std::vector<hooks::Control> adapters_keys_;
  std::map<std::string, const hooks::Control*> held_;
};

}  // namespace modproof::host
