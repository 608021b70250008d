"""Between the game's values and those that JSON can hold, with the marks of marked_text.hpp."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

from . import instances

MARK = "\ufdd0"
DEEPEST, MOST_VALUES = 8, 100_000


def fields_of(value: object) -> dict[str, Any]:
    names = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
    fields = {name: getattr(value, name) for name in names if not name.startswith("__") and hasattr(value, name)}
    return {name: field for name, field in fields.items() if not callable(field)}


def of_bytes(data: bytes) -> str:
    return MARK + "b" + "".join(chr(byte) if byte < 128 and byte != 92 else f"\\x{byte:02x}" for byte in data)


def of_scalar(value: object) -> Any:
    if isinstance(value, str):
        is_utf8 = not any("\ud800" <= letter <= "\udfff" for letter in value)
        return str(value) if is_utf8 else of_bytes(value.encode(errors="surrogatepass"))
    if isinstance(value, (bytes, bytearray)):
        return of_bytes(bytes(value))
    if isinstance(value, float) and not math.isfinite(value):
        return f"{MARK}n{value}"
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return f"{MARK}i{value}"
    return value


def of(outermost: object, is_open: bool = False) -> Any:
    """An instance becomes {"instance": id, "object": name}. If it `is_open`, the outermost shows its fields."""
    above: set[int] = set()
    left = MOST_VALUES

    def convert(value: Any, depth: int) -> Any:
        nonlocal left
        if value is None or isinstance(value, (bool, int, float, str, bytes, bytearray)):
            return of_scalar(value)
        is_instance = instances.is_one(value) and not isinstance(value, (Mapping, Sequence, AbstractSet))
        # Such as pygame's rectangles and vectors.
        is_list = not is_instance and not isinstance(value, type) and hasattr(type(value), "__len__")
        if is_instance and not (is_open and depth == 0):
            return {"instance": instances.id_of(value), "object": type(value).__name__}
        if not is_instance and not is_list:
            return f"{MARK}o<{type(value).__name__}>"
        if id(value) in above or depth == DEEPEST or left <= 0:
            return MARK + ("c<cycle>" if id(value) in above else "c<cut: too deep or too large>")
        above.add(id(value))
        content = fields_of(value) if is_instance else value
        left -= len(content)
        if isinstance(content, Mapping):
            names = (of_scalar(key) if isinstance(key, str) else f"{MARK}k{key}" for key in content)
            result: Any = {name: convert(item, depth + 1) for name, item in zip(names, content.values())}
        else:
            result = [convert(item, depth + 1) for item in content]
        above.remove(id(value))
        return sorted(result, key=repr) if isinstance(content, AbstractSet) else result

    return convert(outermost, 0)


def to_game(value: Any) -> Any:
    if isinstance(value, list):
        return [to_game(item) for item in value]
    if isinstance(value, dict) and value.keys() == {"instance", "object"}:
        return instances.find(value["instance"])
    if isinstance(value, dict):
        return {to_game(key): to_game(item) for key, item in value.items()}
    if not isinstance(value, str) or not value.startswith(MARK):
        return value
    mark, text = value[1], value[2:]
    if mark == "b":
        return text.encode().decode("unicode_escape").encode("latin-1")
    return float(text) if mark == "n" else int(text) if mark in "ik" and text.lstrip("-").isdigit() else text
