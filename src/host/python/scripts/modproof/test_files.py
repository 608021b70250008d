"""Listing the tests of a file, and running one."""

from __future__ import annotations

import ast
import os
import sys
import warnings
from types import FunctionType, ModuleType
from typing import Any, Callable, NamedTuple, TypeVar

from . import host, plain, tasks
from .context import Context, Ended, fail
from .mods import Mod

Function = TypeVar("Function", bound=Callable[..., Any])


class Test(NamedTuple):
    name: str
    function: Callable[..., Any]
    options: dict[str, Any]


declared: list[Test] = []
preloaded: dict[str, list[Test]] = {}


def test(name: str | None = None, **options: Any) -> Callable[[Function], Function]:
    """Declares a test under a name of your own, or with options."""
    if name is not None and not isinstance(name, str):
        raise TypeError('write @modproof.test("a name") or @modproof.test(tags=[...]), with parentheses')

    def declare(function: Function) -> Function:
        declared.append(Test(name or function.__name__, function, options))
        return function

    return declare


def flaw_of_equality(actual: object, expected: object) -> tuple[str, str] | None:
    """What was expected and what there is, unless it holds."""
    return None if actual == expected else (repr(expected), repr(actual))


def flaw_of_condition(holds: object, source: str) -> tuple[str, str] | None:
    return None if holds else (source, repr(holds))


def call_of(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class Assertions(ast.NodeTransformer):
    """Makes each `assert` a check that shows its values, and that neither -O nor an `except` undoes."""

    def __init__(self, source: str) -> None:
        self.source = source

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        condition, message = node.test, node.msg or ast.Constant(None)
        if isinstance(condition, ast.Tuple):
            raise SyntaxError(f"line {node.lineno}: an assert of a tuple cannot fail: remove its parentheses")
        if isinstance(condition, ast.Compare) and [type(one) for one in condition.ops] == [ast.Eq]:
            check = call_of("_modproof_equal", condition.left, condition.comparators[0])
        else:
            shown = ast.get_source_segment(self.source, condition)
            check = call_of("_modproof_require", condition, ast.Constant(shown))
        # As in Python's own, the message is worked out only for a failure: `assert not errors, errors[0]`.
        has_flaw = ast.NamedExpr(ast.Name("_modproof_flaw", ast.Store()), check)
        flaw = ast.Starred(ast.Name("_modproof_flaw", ast.Load()), ast.Load())
        return ast.copy_location(ast.If(has_flaw, [ast.Expr(call_of("_modproof_fail", flaw, message))], []), node)


def load(file: str) -> list[Test]:
    if file in preloaded:
        return preloaded[file]
    with open(file, "rb") as opened:
        source = opened.read()
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise host.Invalid(f"{os.path.basename(file)}: this is UTF-16: save it as UTF-8")
    tree = Assertions(source.decode("utf-8-sig", "replace")).visit(ast.parse(source, file))
    module = sys.modules["modproof_tests"] = ModuleType("modproof_tests")
    vars(module).update(
        __file__=file, _modproof_equal=flaw_of_equality, _modproof_require=flaw_of_condition, _modproof_fail=fail
    )
    # For its helpers, whose compiled form must not end up in the author's folder.
    sys.path.append(os.path.dirname(file))
    sys.dont_write_bytecode = True
    declared.clear()
    exec(compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True), vars(module))
    names = [node.name for node in tree.body if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
    taken = [function for _, function, _ in declared]
    for name, value in vars(module).items():
        if name.startswith("Test") and isinstance(value, type) and value.__module__ == module.__name__:
            raise host.Invalid(f"the class {name} would not run: write its tests as functions")
        if name.startswith("test_") and name in names and not isinstance(value, FunctionType):
            raise host.Invalid(f"{name} would not run: its decorator must give a plain function")
        if name.startswith("test_") and isinstance(value, FunctionType) and value not in taken:
            if names.count(name) > 1:
                raise host.Invalid(f"there are two functions {name}, and only the last would run: rename one")
            declared.append(Test(name, value, {}))
    return sorted(declared, key=lambda entry: entry.function.__code__.co_firstlineno)


async def describe(_addon: str, file: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "line": function.__code__.co_firstlineno, "options": plain.of(options)}
        for name, function, options in load(file)
    ]


async def preload(_addon: str, file: str) -> None:
    preloaded[file] = load(file)


def find(call: dict[str, Any]) -> tuple[Callable[..., Any], str]:
    places = [(call["addon"], call["file"])]
    if not call["file"]:
        places = [(addon["id"], file) for addon in host.config["tests"] for file in addon["test_scripts"]]
    names = []
    for addon, file in places:
        tests = load(file) if file.endswith(".py") else []
        if call["file"] and len(tests) > call["listed"]:
            raise host.Invalid("in this game its file declares more tests than were listed: declare each always")
        for name, function, _ in tests:
            if name == call["name"]:
                return function, addon
            names.append(name)
    raise host.Invalid(host.unknown("test", call["name"], names))


async def run(call: dict[str, Any]) -> None:
    function, addon = find(call)
    context = Context(Mod(addon))
    setattr(warnings, "_warn_unawaited_coroutine", context.note_forgotten)
    try:
        answer = await tasks.finished(function(context) if function.__code__.co_argcount else function())
    except Ended:
        return context.require_all_awaited()
    context.require_all_awaited()
    if hasattr(answer, "__next__") or hasattr(answer, "__anext__"):
        raise host.Invalid("a test with yield in it never runs: write async def, and await its steps")
    if answer is False:
        raise host.Failed("it answered False")
