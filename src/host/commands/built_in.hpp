#pragma once

#include "host/host.hpp"

namespace modproof::host {

void add_host_commands(Host& host);       // ping, status, mods, log, reload, ...
void add_step_commands(Host& host);       // each step's verb, and env
void add_input_commands(Host& host);      // type, click
void add_object_commands(Host& host);     // call, builtin, global-*, instance-*, object-count
void add_discovery_commands(Host& host);  // objects, vars, functions, events, find, spy
void add_runner_commands(Host& host);     // protocol/internal.hpp

// The `log` command. Any thread may call it.
Json tail_of_log(const Host& host, const Call& call);

// Confirms that the game has loaded each addon, and takes it to the environment.
Task<Json> enter_environment(Host& host, Json env);

// Takes the game to the environment, wherever it is now.
Task<Json> go_to_environment(Host& host, Json env);

}  // namespace modproof::host
