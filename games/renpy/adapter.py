"""Takes hold of Ren'Py once it has imported itself, and before it reads the game."""

from __future__ import annotations

import importlib
import os
import sys
import threading
from typing import Any, cast

from modproof import adapters, game, host

# They work ahead on the real clock, and a copy of the game would lack them.
SPARED_THREADS = ("preload_thread_main", "run_scan_thread", "periodic_thread_main", "auto_thread_function")


def spare_threads() -> None:
    start, join = threading.Thread.start, threading.Thread.join

    def is_spared(thread: Any) -> bool:
        return getattr(getattr(thread, "_target", None), "__name__", "") in SPARED_THREADS

    setattr(threading.Thread, "start", lambda thread: is_spared(thread) or start(thread))
    setattr(threading.Thread, "join", lambda thread, timeout=None: is_spared(thread) or join(thread, timeout))


def link_what_lies_beside() -> None:
    """Some games read files from the folder above game/."""
    for name in os.listdir(host.config["content"]):
        if not os.path.lexists(name):
            os.symlink(os.path.join(host.config["content"], name), name)


def take_hold() -> None:
    renpy: Any = sys.modules["renpy"]
    import_all = renpy.import_all

    def import_and_change() -> None:
        import_all()
        game.variables = lambda: cast("dict[str, Any]", vars(renpy.store))
        game.is_control_flow = lambda error: isinstance(error, renpy.game.CONTROL_EXCEPTIONS)
        engine = ("renpy/", "<", os.path.dirname(os.path.dirname(renpy.__file__)), os.path.dirname(os.__file__))
        game.is_engines = lambda file: file.startswith(engine)
        writes_nothing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        for name in ("frames", "errors", "saving", "story", "steps", "branches"):
            importlib.import_module("." + name, __package__).install()
        sys.dont_write_bytecode = writes_nothing

    renpy.import_all = import_and_change


spare_threads()
link_what_lies_beside()
adapters.after_import("renpy", take_hold)
