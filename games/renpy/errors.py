"""An error is a fault, and never a screen that waits for the player."""

from __future__ import annotations

import re
from typing import Any

import renpy

from modproof import adapters, faults, host


def stand_still() -> None:
    """The host then fails what is under way, and a script can still look at the game."""
    while True:
        adapters.tick()


def note(file: str, line: object, text: str) -> None:
    addon, name = faults.addon_of(file)
    host.ask("fault", addon, f"{name}:{line}: {text}", [])


def report_exception(error: Exception, editor: bool = True) -> None:
    # Some errors, such as a jump to nowhere, are raised by the engine for the statement that it is at.
    node = renpy.game.script and renpy.game.contexts and renpy.game.script.namemap.get(renpy.game.context().current)
    if node and not re.match(r".*?\.(rpy|rpym|py):\d+: ", faults.describe(error)):
        note(node.filename, node.linenumber, faults.describe(error))
    faults.report(error)
    stand_still()


def report_parse_errors(errors: str, _file: Any) -> None:
    file, line, text = (re.findall(r'File "(.*?)", line (\d+): (.*)', errors) or [("game", 0, errors)])[0]
    note(file, line, text)
    stand_still()


def install() -> None:
    renpy.error.report_exception = report_exception
    renpy.display.error.report_parse_errors = report_parse_errors
