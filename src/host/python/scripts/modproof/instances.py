"""The game's classes, as objects with instances."""

from __future__ import annotations

import gc
import sys
import weakref
from typing import Any, Callable

from . import game, host

HEAP_TYPE = 1 << 9
known: list[Callable[[], object]] = []
numbers: dict[int, int] = {}


def is_one(value: object) -> bool:
    """Whether its class is written in Python."""
    return bool(type(value).__flags__ & HEAP_TYPE) and hasattr(value, "__dict__") and not isinstance(value, type)


def id_of(value: object) -> int:
    number = numbers.get(id(value))
    if number is None or known[number - 1]() is not value:
        if type(value).__weakrefoffset__:
            known.append(weakref.ref(value))
        else:
            known.append(lambda: value)
        number = numbers[id(value)] = len(known)
    return number


def find(number: object) -> Any:
    value = known[number - 1]() if isinstance(number, int) and 0 < number <= len(known) else None
    if value is None:
        raise host.Absent(f"there is no instance {number} now")
    return value


def is_games(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    is_ours = kind.__module__.startswith("modproof")
    return bool(kind.__flags__ & HEAP_TYPE) and not is_ours and not game.is_engines(file or "<frozen")


def by_class() -> dict[str, list[object]]:
    gc.collect()
    everything = gc.get_objects()
    kinds = {kind for kind in everything if issubclass(type(kind), type) and is_games(kind)}
    found: dict[str, list[object]] = {kind.__name__: [] for kind in kinds}
    for value in everything:
        for kind in type(value).__mro__ if type(value) in kinds else ():
            if kind in kinds:
                found[kind.__name__].append(value)
    return found


def of(name: object) -> list[Any]:
    found = by_class()
    if str(name) not in found:
        raise host.Invalid(host.unknown("object", name, found))
    return sorted(found[str(name)], key=id_of)


def describe() -> list[dict[str, Any]]:
    return [
        {"name": name, "help": "", "count": len(values), "ids": sorted(map(id_of, values[:100]))}
        for name, values in sorted(by_class().items())
    ]
