// A game and everything that it starts, fenced in, and ended for certain.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

struct Exit {
  int code = 0;
  std::string signal;  // such as "SIGSEGV"; empty after an ordinary exit
};

// Which guards the kernel gave.
struct Confinement {
  std::string fence = "none";    // "landlock", "landlock without truncation" or "none"
  std::string network = "open";  // "loopback only", "no tcp" or "open"
};

Confinement probe_confinement();

struct Launch {
  fs::path program;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> variables;  // over our own; an empty value unsets
  fs::path inject;                               // a library to load into the program
  fs::path output;                               // takes standard output and errors
  fs::path scratch;                              // removed once all processes are gone
  fs::path home;                                 // stands in for the user's home
  fs::path working_folder;
  fs::path temporary;
  std::vector<fs::path> writable;
  bool on_display = false;    // may show a window and use the GPU
  bool own_x_server = false;  // gets an X11 display that nobody sees
};

// The program that `own_x_server` takes.
constexpr const char* x_server = "Xvfb";

// Identifies a detached tree, also after its process id has been given to another process.
struct TreeId {
  int process = 0;
  std::string started;
};

// A keeper process watches over the tree. It ends the tree when this object goes, or when we are killed.
class ProcessTree {
 public:
  // `tools` is the folder of modproof's helper programs.
  ProcessTree(const Launch& launch, const fs::path& tools);
  ~ProcessTree();

  int process_id() const;
  const Confinement& confinement() const;

  // How the program ended, if it has by then.
  std::optional<Exit> wait_for_exit(int timeout_ms);

  // From now on the tree outlives us, until the program ends or `end_detached` is called.
  TreeId detach();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

bool is_running(const TreeId& tree);

// Returns once the tree and its scratch folder are gone.
void end_detached(const TreeId& tree);

}  // namespace modproof::os
