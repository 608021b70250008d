"""What an adapter may replace, to tell how its game is laid out."""

from __future__ import annotations

import sys
from typing import Any


def variables() -> dict[str, Any]:
    """Where value paths begin, before the modules. The console runs in it too."""
    return vars(sys.modules["__main__"])


def is_control_flow(error: BaseException) -> bool:
    """Whether the game raises that in order to go elsewhere."""
    return not isinstance(error, Exception)


def raise_in_game(error: BaseException) -> None:
    """A step or a test has raised such an exception."""
    raise error


def is_engines(file: str) -> bool:
    """Whether the lines of that file say little of where a fault is."""
    return file.startswith(sys.base_prefix + "/lib/python") or file.startswith("<frozen")
