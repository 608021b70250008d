"""What the host asks of Python."""

from __future__ import annotations

import json
import sys
import traceback
from typing import Any, Callable

from . import adapters, context, coverage, faults, game, host, instances, mods, paths, plain, tasks, test_files


def configure(config: dict[str, Any]) -> None:
    host.config.update(config)
    own = adapters.own()
    own.add_value("instance[]", "the instance with this id", instances.find)
    own.add_value("count[]", "how many instances of this class are live", lambda name: len(instances.of(name)))
    host.ask("want_frames")
    faults.watch_for_uncaught()
    coverage.begin(config["covered_files"])
    if config["adapter"]:
        adapters.load()


def start_mods() -> None:
    faults.look_at_frame()
    for addon in host.config["addons"]:
        mods.load(addon)


def run_frame() -> None:
    faults.look_at_frame()
    mods.run_frame()


def get_value(shape: str, *indices: Any) -> Any:
    value = paths.sources[shape].get(*indices)
    if value is None:
        raise host.Absent("there is none now")
    return plain.of(value, True)


def set_value(shape: str, *arguments: Any) -> None:
    setter = paths.sources[shape].set
    if setter is not None:
        setter(*map(plain.to_game, arguments))


def glance(wants_place: bool, _is_last: bool, *watched: dict[str, Any]) -> dict[str, Any]:
    values = {}
    for path in watched:
        try:
            values[path["text"]] = paths.glance(path["text"])
        except (LookupError, TypeError):
            continue
    return {"values": values, "place": context.place_in_test() if wants_place else ""}


class Names(dict):  # type: ignore[type-arg]  # Python 3.8 cannot subscript it
    """What the console assigns is the game's, though it reads from a copy that also has the modules."""

    def __missing__(self, name: str) -> Any:
        return game.variables()[name]

    def __setitem__(self, name: str, value: Any) -> None:
        game.variables()[name] = value


async def console(line: str) -> Any:
    try:
        code = compile(line, "console", "eval", dont_inherit=True)
    except SyntaxError:
        code = compile(line, "console", "exec", dont_inherit=True)
    return plain.of(eval(code, {**sys.modules, **game.variables()}, Names()), True)


async def command(name: str, *arguments: Any) -> Any:
    return plain.of(await tasks.finished(mods.commands[name](*map(plain.to_game, arguments))))


AT_ONCE: dict[str, Callable[..., Any]] = {
    "call": paths.call,
    "configure": configure,
    "end_task": tasks.finish,
    "find_fields": paths.find_fields,
    "frame": run_frame,
    "functions": paths.describe_functions,
    "get_value": get_value,
    "glance": glance,
    "instance_ids": lambda name: list(map(instances.id_of, instances.of(name))),
    "objects": instances.describe,
    "path_of_instance": lambda number: f"instance[{instances.id_of(instances.find(number))}]",
    "read": lambda path: plain.of(paths.read(path["text"]), True),
    "reload": mods.reload,
    "set_value": set_value,
    "settle": lambda: None,
    "stack": lambda: faults.lines_of(traceback.extract_stack()),
    "start_mods": start_mods,
    "unwatch": paths.unwatch,
    "variables": paths.describe_variables,
    "watch": paths.watch,
    "write": lambda path, value: paths.write(path["text"], plain.to_game(value)),
    "write_coverage": coverage.write_down,
}
OVER_FRAMES: dict[str, Callable[..., Any]] = {
    "command": command,
    "console": console,
    "list_tests": test_files.describe,
    "preload": test_files.preload,
    "test": test_files.run,
}


def answer(request: str, arguments: list[Any]) -> tuple[int, Any]:
    try:
        if request == "resume_task":
            return tasks.resume(arguments[0])
        if request == "start_task":
            return tasks.start(arguments[0], OVER_FRAMES[arguments[1]], *arguments[2:])
        return host.OK, AT_ONCE[request](*arguments)
    except host.Failed as failure:
        return failure.status, str(failure)
    except BaseException as error:
        # A test that is left in the middle has not passed.
        if not game.is_control_flow(error) or (request.endswith("_task") and arguments[1:2] != ["console"]):
            raise
        game.raise_in_game(error)
        return host.OK, None


def dispatch(request: str, arguments: str) -> str:
    try:
        reply = json.dumps(answer(request, json.loads(arguments)))
        faults.report_those_of_threads()
        return reply
    except BaseException as error:
        stack = faults.lines_of(traceback.extract_tb(error.__traceback__))
        return json.dumps([host.FAILED, plain.of("\n\t".join([faults.describe(error), *stack[1:]]))])
