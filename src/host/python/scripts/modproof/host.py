"""Asking the host, and the errors that pass between the two sides."""

from __future__ import annotations

import json
from typing import Any, Callable, Iterable

# The statuses are those of include/modproof/abi.h.
OK, PENDING, FAILED, INVALID, ABSENT = range(5)

serve: Callable[[str], str]
config: dict[str, Any] = {}


class Failed(Exception):
    """A failure whose message is shown as it is."""

    status = FAILED


class Invalid(Failed):
    """The request makes no sense, so the test is an error."""

    status = INVALID


class Absent(Failed):
    """Not now, so a wait goes on."""

    status = ABSENT


def exchange(*message: Any) -> tuple[Any, bool]:
    """The result, and whether that is still to come."""
    status, result = json.loads(serve(json.dumps(message)))
    if status > PENDING:
        raise {INVALID: Invalid, ABSENT: Absent}.get(status, Failed)(result)
    return result, status == PENDING


def ask(*message: Any) -> Any:
    return exchange(*message)[0]


def run_now(command: str, *arguments: Any) -> Any:
    ticket = ask("invoke", None, command, *arguments)
    result, is_pending = exchange("poll", ticket)
    if is_pending:
        ask("cancel", ticket)
        raise Invalid(f"{command} takes frames: await it")
    return result


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    return str(run_now("adapter.unknown", what, str(name), sorted(known)))
