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


def log_missing(text: object) -> None:
    """Ren'Py shows such an error in the picture, or not at all, and goes on. A line of the log can be allowed."""
    host.ask("log", "renpy fault", str(text))


def watch_for_missing_files() -> None:
    reference, image = renpy.display.image.ImageReference, renpy.display.im.ImageBase
    find_target, render, load_sound = reference.find_target, image.render, renpy.audio.audio.load

    def find_or_log(self: Any) -> Any:
        is_found = find_target(self)
        if not is_found and isinstance(self.name, tuple) and self.name[:1] != ("side",):
            log_missing(f"there is no image {' '.join(self.name)}")
        return is_found

    def render_or_log(self: Any, *arguments: Any) -> Any:
        result = render(self, *arguments)
        if self.fail is not None:
            log_missing(self.fail.text[0])
        return result

    def load_or_log(file: str) -> Any:
        try:
            return load_sound(file)
        except OSError as error:
            log_missing(error)
            raise

    reference.find_target, image.render, renpy.audio.audio.load = find_or_log, render_or_log, load_or_log


def install() -> None:
    watch_for_missing_files()
    renpy.error.report_exception = report_exception
    renpy.display.error.report_parse_errors = report_parse_errors
