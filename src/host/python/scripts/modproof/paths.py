"""Value paths, and the functions that they lead to."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from types import FunctionType
from typing import Any, Callable, NamedTuple

from . import game, host, instances, plain


class Source(NamedTuple):
    owner: str
    get: Callable[..., Any]
    set: Callable[..., Any] | None


class Part(NamedTuple):
    key: Any
    is_index: bool
    shape: str  # of the path up to here


sources: dict[str, Source] = {}


def parts_of(text: str) -> list[Part]:
    parts, shape = [], ""
    for name, index in re.findall(r"([^.\[\]]+)|\[([^\]]*)\]", text):
        shape += "[]" if index else "." * bool(shape) + name
        key = int(index) if re.fullmatch(r"-?\d+", index) else re.sub(r'^"(.*)"$', r"\1", index) or name
        parts.append(Part(key, bool(index), shape))
    return parts


def start_of(parts: list[Part]) -> tuple[Any, list[Part]]:
    for last in range(len(parts), 0, -1):
        if parts[last - 1].shape in sources:
            indices = [part.key for part in parts[:last] if part.is_index]
            return sources[parts[last - 1].shape].get(*indices), parts[last:]
    name = parts[0].key
    if name in game.variables():
        return game.variables(), parts
    if name in sys.modules:
        return sys.modules[name], parts[1:]
    names = [*game.variables(), *sys.modules, *(shape for shape in sources if shape.isidentifier())]
    raise host.Invalid(host.unknown("variable or module", name, (one for one in names if "." not in one)))


def is_by_key(holder: object, part: Part) -> bool:
    return part.is_index or isinstance(holder, Mapping)


def field(holder: Any, part: Part) -> Any:
    try:
        return holder[part.key] if is_by_key(holder, part) else getattr(holder, part.key)
    except (LookupError, AttributeError, TypeError):
        names = holder if isinstance(holder, Mapping) else () if part.is_index else dir(holder)
        visible = [name for name in names if isinstance(name, str) and not name.startswith("__")]
        raise host.Absent(host.unknown("field", part.key, visible) if visible else f"there is no {part.key} now")


def follow(holder: Any, parts: list[Part]) -> Any:
    for part in parts:
        holder = field(holder, part)
    return holder


def read(text: str) -> Any:
    return follow(*start_of(parts_of(text)))


def write(text: str, value: Any) -> None:
    start, parts = start_of(parts_of(text))
    if not parts:
        raise host.Invalid(f"{text} cannot be set")
    holder, last = follow(start, parts[:-1]), parts[-1]
    old = None if last.is_index and isinstance(holder, Mapping) else field(holder, last)
    # JSON has one kind of number and one of list, and a game may rely on its own.
    if (isinstance(old, float) and type(value) is int) or (
        isinstance(old, (list, tuple, set)) and isinstance(value, list) and not hasattr(old, "_fields")
    ):
        kind: Any = type(old)
        value = kind(value)
    if is_by_key(holder, last):
        holder[last.key] = value
    else:
        setattr(holder, last.key, value)


def call(_is_builtin: bool, instance: Any, name: str, *arguments: Any) -> Any:
    try:
        function = read(name) if instance is None else follow(instances.find(instance), parts_of(name))
    except host.Absent as absent:
        raise host.Invalid(str(absent)) from None
    return plain.of(function(*map(plain.to_game, arguments)))


def games_modules() -> dict[str, dict[str, Any]]:
    """The variables, by the start of their paths."""
    found = {"": game.variables()}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None) or "<frozen"
        if not name.startswith(("modproof", "__main__")) and not game.is_engines(file):
            found[name + "."] = vars(module)
    return found


def public(variables: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in variables.items()
        if not name.startswith("_") and not isinstance(value, (type, type(sys)))
    }


def describe_variables(name_of_object: str) -> list[dict[str, Any]]:
    holders = [plain.fields_of(one) for one in instances.of(name_of_object)[:1]] if name_of_object else []
    return [
        {"name": name, "pattern": name, "help": type(value).__name__, "owner": "python", "writable": True}
        for name, value in public(holders[0] if holders else {} if name_of_object else game.variables()).items()
        if not callable(value)
    ]


def describe_functions() -> list[dict[str, Any]]:
    return [
        {
            "name": start + name,
            "command": "call",
            "signature": f"{start}{name}({', '.join(code.co_varnames[:code.co_argcount])})",
            "help": f"{code.co_filename}:{code.co_firstlineno}",
            "self": None,
            "example": None,
        }
        for start, variables in games_modules().items()
        for name, value in public(variables).items()
        if isinstance(value, FunctionType)
        for code in [value.__code__]
    ]


def find_fields(text: str) -> list[dict[str, str]]:
    found = []
    for start, variables in games_modules().items():
        for name, value in public(variables).items():
            fields = plain.fields_of(value) if instances.is_one(value) else {}
            for path, item in [(name, value), *((f"{name}.{key}", item) for key, item in fields.items())]:
                if text.lower() in path.rpartition(".")[2].lower() and not callable(item):
                    found.append({"name": start + path, "help": type(item).__name__})
    return found[:200]


def glance(text: str) -> Any:
    """Without running any code of the game's, which a property would. Raises LookupError if that is not enough."""
    parts = parts_of(text)
    value: Any = game.variables() if parts[0].key in game.variables() else sys.modules
    for part in parts:
        value = (value if isinstance(value, (dict, list, tuple)) else vars(value))[part.key]
    if value is None or isinstance(value, (bool, int, float, str)):
        return plain.of(value)
    raise LookupError(text)


spied: dict[str, Any] = {}


def watch(name: str) -> bool:
    try:
        function = read(name)
    except host.Failed:
        return False
    if not callable(function) or isinstance(function, type):
        return False

    def logged(*arguments: Any, **options: Any) -> Any:
        host.ask("log_call", name, plain.of(arguments))
        return function(*arguments, **options)

    spied[name] = function
    write(name, logged)
    return True


def unwatch(name: str) -> None:
    write(name, spied.pop(name))
