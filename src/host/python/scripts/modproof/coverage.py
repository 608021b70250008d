"""How often each line of the covered files has run."""

from __future__ import annotations

import dis
import functools
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from types import CodeType, FrameType
from typing import Any

from . import host

lines_with_code: dict[int, set[int]] = {}
counts: Counter[tuple[int, int]] = Counter()


@functools.lru_cache(maxsize=None)
def number_of(file: str) -> int | None:
    number: int | None = host.ask("number_of_covered", os.path.realpath(file))
    return number


def declare(number: int, lines: Iterable[int]) -> None:
    lines_with_code[number] = set(lines)
    host.ask("append_coverage", "".join(f"{number} {line} 0\n" for line in lines_with_code[number]))


def lines_in(code: CodeType) -> Iterator[int]:
    yield from (line for _, line in dis.findlinestarts(code) if line)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from lines_in(constant)


def trace(frame: FrameType, _event: str, _argument: object) -> Any:
    number = number_of(frame.f_code.co_filename)
    if number is None or not frame.f_code.co_filename.endswith(".py"):
        return None

    file = number

    def count(frame: FrameType, event: str, _argument: object) -> Any:
        counts[file, frame.f_lineno] += event == "line"
        return count

    return count


def begin(files: list[str]) -> None:
    for number, file in enumerate(files):
        if not file.endswith(".py"):
            continue
        with open(file, "rb") as source:
            try:
                declare(number, lines_in(compile(source.read(), file, "exec", dont_inherit=True)))
            except (SyntaxError, ValueError):
                declare(number, [0])
        sys.settrace(trace)


def write_down() -> None:
    known = [(place, count) for place, count in counts.items() if place[1] in lines_with_code.get(place[0], ())]
    host.ask("append_coverage", "".join(f"{number} {line} {count}\n" for (number, line), count in known))
    counts.clear()
