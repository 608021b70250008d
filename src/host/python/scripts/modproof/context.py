"""The `t` that a test gets."""

from __future__ import annotations

import sys
from collections.abc import Awaitable, Generator
from typing import Any

from . import faults, host, plain, tasks
from .mods import Mod


class Ended(BaseException):
    """Ends a test whose failure the host has been told of."""


def place_in_test() -> str:
    frame = sys._getframe()
    while frame.f_back and not frame.f_code.co_filename.endswith(".test.py"):
        frame = frame.f_back
    return f"{faults.addon_of(frame.f_code.co_filename)[1]}:{frame.f_lineno}"


def fail(expected: str, actual: str, message: object = None) -> None:
    place = place_in_test() + ("" if message is None else f": {message}")
    host.run_now("test.fail", place, plain.of(expected[:2000]), plain.of(actual[:2000]), [])
    raise Ended


def operand(key: str, what: Any) -> Any:
    return what if isinstance(what, dict) else {key: what}


class Step:
    """It begins when it is awaited."""

    def __init__(self, step: dict[str, Any]) -> None:
        self.step, self.place, self.is_awaited = step, place_in_test(), False

    def __await__(self) -> Generator[None, None, Any]:
        self.is_awaited = True
        return tasks.Command("step", self.step).__await__()


class Context:
    def __init__(self, mod: Mod) -> None:
        self.mod, self.read, self.set = mod, mod.read, mod.set
        self.steps: list[Step] = []

    def note_forgotten(self, _coroutine: object) -> None:
        """Python tells of a function that was called, but never awaited."""
        self.steps.append(Step({}))

    def require_all_awaited(self) -> None:
        for step in self.steps:
            if not step.is_awaited:
                raise host.Invalid(f"{step.place}: this step was never done: write await before it")

    def step(self, step: dict[str, Any], timeout_s: float | None = None) -> Awaitable[Any]:
        self.steps.append(Step(step if timeout_s is None else {**step, "timeout_s": timeout_s}))
        return self.steps[-1]

    def wait(self, what: str | dict[str, Any], timeout_s: float | None = None) -> Awaitable[Any]:
        return self.step({"wait": operand("event", what)}, timeout_s)

    def log(self, regex: str, timeout_s: float | None = None) -> Awaitable[Any]:
        return self.wait({"log": regex}, timeout_s)

    def ms(self, duration: float) -> Awaitable[Any]:
        return self.wait({"ms": duration})

    def frames(self, count: int = 1) -> Awaitable[Any]:
        return self.wait({"frames": count})

    def key(self, what: str | dict[str, Any]) -> Awaitable[Any]:
        return self.step({"key": operand("press", what)})

    def pad(self, what: str | dict[str, Any]) -> Awaitable[Any]:
        return self.step({"pad": operand("press", what)})

    def mouse(self, what: str | dict[str, Any]) -> Awaitable[Any]:
        return self.step({"mouse": operand("press", what)})

    def type(self, text: str) -> Awaitable[Any]:
        return self.command("type", text)

    def capture(self, name: str) -> Awaitable[Any]:
        return self.step({"capture": name})

    def command(self, name: str, *arguments: Any) -> Awaitable[Any]:
        return self.step({"command": name, "args": arguments})

    def equal(self, actual: object, expected: object, message: object = None) -> None:
        if not actual == expected:
            fail(repr(expected), repr(actual), message)

    def near(self, actual: float, expected: float, tolerance: float = 1e-6, message: object = None) -> None:
        if not 0 <= tolerance < float("inf"):
            raise host.Invalid("the tolerance of t.near must be a finite number, and not negative")
        if not abs(actual - expected) <= tolerance:
            fail(f"{expected!r} within {tolerance}", repr(actual), message)
