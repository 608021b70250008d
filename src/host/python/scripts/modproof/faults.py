"""Exceptions, as the messages and stacks of faults."""

from __future__ import annotations

import os
import sys
import threading
import traceback
from typing import Iterable

from . import game, host

OWN_FOLDER = os.path.dirname(__file__)


def addon_of(file: str) -> tuple[str, str]:
    """The addon that a file is part of, or "", and the name by which its author knows the file."""
    real = os.path.realpath(file)
    for addon in [*host.config["addons"], *host.config["tests"]]:
        for folder in (addon.get("files", addon["folder"]), addon["folder"]):
            if real.startswith(os.path.realpath(folder) + os.sep):
                return addon["id"], os.path.relpath(real, os.path.realpath(folder))
    return "", file


def games_own(frames: Iterable[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    """The innermost first."""
    ours = (OWN_FOLDER, host.config["folder"])
    return [frame for frame in frames if not frame.filename.startswith(ours)][::-1]


def place_of(frame: traceback.FrameSummary) -> str:
    return f"{addon_of(frame.filename)[1]}:{frame.lineno}"


def lines_of(frames: Iterable[traceback.FrameSummary]) -> list[str]:
    return [f"{place_of(frame)}: in {frame.name}" for frame in games_own(frames)]


def describe(error: BaseException) -> str:
    frames = games_own(traceback.extract_tb(error.__traceback__))
    places = [place_of(frame) for frame in frames if not game.is_engines(frame.filename)]
    text = f"{type(error).__name__}: {error}".rstrip(": ")
    if isinstance(error, SyntaxError) and error.filename:
        places, text = [f"{addon_of(error.filename)[1]}:{error.lineno}"], f"SyntaxError: {error.msg}"
    return f"{places[0]}: {text}" if places else text


def report(error: BaseException, addon: str = "") -> None:
    frames = traceback.extract_tb(error.__traceback__)
    owners = (addon_of(frame.filename)[0] for frame in games_own(frames))
    host.ask("fault", next(filter(None, owners), addon), describe(error), lines_of(frames))


def watch_for_uncaught() -> None:
    in_main, in_thread = sys.excepthook, threading.excepthook

    def hear_of_main(kind: type[BaseException], error: BaseException, trace: object) -> None:
        in_main(kind, error, error.__traceback__)
        report(error)

    def hear_of_thread(details: threading.ExceptHookArgs) -> None:
        in_thread(details)
        if isinstance(details.exc_value, Exception):
            of_threads.append(details.exc_value)

    sys.excepthook, threading.excepthook = hear_of_main, hear_of_thread


# Only the game's own thread may ask the host.
of_threads: list[BaseException] = []
handled_at_start: list[BaseException | None] = []


def is_mistake(error: Exception) -> bool:
    """A game may leave a scene by an exception of its own, so one of those counts only if it has passed a mod."""
    if type(error).__module__ == "builtins":
        return True
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
    return not game.is_control_flow(error) and any(addon_of(file)[0] for file in files)


def look_at_frame() -> None:
    """A game that shows frames while it handles an error has an error screen."""
    error = sys.exc_info()[1]
    if not handled_at_start:
        handled_at_start.append(error)
    if isinstance(error, Exception) and error is not handled_at_start[0] and is_mistake(error):
        report(error)


def report_those_of_threads() -> None:
    while of_threads:
        report(of_threads.pop(0))
