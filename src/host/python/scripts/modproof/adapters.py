"""What a pack's adapter has, besides all that a mod has."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Callable

from . import host, mods


def own() -> mods.Mod:
    return mods.Mod(host.config["game"])


def tick() -> bool:
    """Ends a frame, and tells whether anybody looks at the next."""
    return bool(host.ask("tick"))


def after_import(name: str, callback: Callable[[], None]) -> None:
    """For an adapter, which runs before any of the game's code."""

    class Finder:
        def find_spec(
            self, wanted: str, path: Sequence[str] | None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            if wanted != name:
                return None
            sys.meta_path.remove(self)
            spec = PathFinder.find_spec(wanted, path)
            loader: Any = spec and spec.loader
            if loader:
                run = loader.exec_module

                def run_and_tell(module: ModuleType) -> None:
                    run(module)
                    callback()

                loader.exec_module = run_and_tell
            return spec

    sys.meta_path.insert(0, Finder())


def load() -> None:
    """It is a module of a package, so that it can import the pack's other files."""
    package = sys.modules["modproof_pack"] = ModuleType("modproof_pack")
    package.__path__ = [host.config["folder"]]
    writes_nothing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    __import__("modproof_pack." + host.config["adapter"].rpartition(".")[0])
    sys.dont_write_bytecode = writes_nothing
