"""The first code that the host runs in the game's interpreter."""

from __future__ import annotations

import importlib.util
import sys
from typing import Callable


def start(folder: str, serve: Callable[[str], str]) -> Callable[[str, str], str]:
    """Loads the package `modproof` without a change to sys.path, and returns what takes the host's requests."""
    spec = importlib.util.spec_from_file_location("modproof", f"{folder}/modproof/__init__.py")
    if spec is None or spec.loader is None:
        raise ImportError(f"{folder} lacks the package modproof")
    writes_nothing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    package = sys.modules["modproof"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    requests = importlib.import_module("modproof.requests")
    sys.dont_write_bytecode = writes_nothing
    package.host.serve = serve
    dispatch: Callable[[str, str], str] = requests.dispatch
    return dispatch
