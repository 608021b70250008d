"""What `modproof.mod(id)` gives a mod."""

from __future__ import annotations

import os
import sys
from collections.abc import Awaitable
from types import ModuleType
from typing import Any, Callable

from . import faults, host, paths, plain, tasks

commands: dict[str, Callable[..., Any]] = {}
frame_callbacks: list[tuple[str, Callable[[], object]]] = []


class Mod:
    def __init__(self, name: str) -> None:
        addon: dict[str, Any] = next(
            (one for one in [*host.config["addons"], *host.config["tests"]] if one["id"] == name), {}
        )
        self.id = name
        self.settings: dict[str, Any] = addon.get("settings") or {}
        self.storage: str | None = addon.get("storage")

    def log(self, text: object) -> None:
        host.ask("log", self.id, plain.of(str(text)))

    def on_frame(self, callback: Callable[[], object]) -> None:
        frame_callbacks.append((self.id, callback))

    def add_command(self, name: str, help: str, handler: Callable[..., Any]) -> None:
        host.ask("add_command", self.id, name, help)
        commands[name] = handler

    def add_value(
        self, pattern: str, help: str, get: Callable[..., Any], set: Callable[..., Any] | None = None
    ) -> None:
        shape = host.ask("add_value", self.id, pattern, help, set is not None)
        paths.sources[shape] = paths.Source(self.id, get, set)

    def add_event(self, name: str, help: str) -> None:
        host.ask("add_event", self.id, name, help)

    def emit(self, name: str, detail: object = "") -> None:
        host.ask("emit", name, plain.of(str(detail)))

    def command(self, name: str, *arguments: Any) -> Awaitable[Any]:
        return tasks.Command(name, *arguments)

    def read(self, path: str) -> Any:
        return plain.to_game(host.run_now("read", path))

    def set(self, path: str, value: Any) -> Any:
        return plain.to_game(host.run_now("set", path, plain.of(value)))


def mod(name: str) -> Mod:
    if name in (host.config["game"], "modproof"):
        raise ValueError("expected modproof.mod(<the mod's id>)")
    return Mod(name)


def run_frame() -> None:
    for entry in list(frame_callbacks):
        try:
            entry[1]()
        except Exception as error:
            frame_callbacks.remove(entry)
            faults.report(error, entry[0])


def run_file(name: str, file: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    with open(file, "rb") as source:
        exec(compile(source.read(), file, "exec", dont_inherit=True), vars(module))
    return module


def entry_of(addon: dict[str, Any]) -> str | None:
    file = os.path.join(addon.get("files", ""), "mod.py")
    return file if "files" in addon and os.path.isfile(file) else None


def load(addon: dict[str, Any]) -> None:
    """Runs the mod.py of an addon that has one."""
    file = entry_of(addon)
    if file is None:
        return
    sys.path.append(addon["files"])
    try:
        run_file("mod_" + addon["id"].replace("-", "_"), file)
    except Exception as error:
        faults.report(error, addon["id"])


def reload(name: str) -> None:
    [addon] = (one for one in host.config["addons"] if one["id"] == name)
    if entry_of(addon) is None:
        raise host.Invalid(f"{name} has no mod.py to run again: start the game anew")
    host.ask("forget", name)
    frame_callbacks[:] = [entry for entry in frame_callbacks if entry[0] != name]
    for shape in [shape for shape, source in paths.sources.items() if source.owner == name]:
        del paths.sources[shape]
    load(addon)
