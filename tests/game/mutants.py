"""Addons of every game that runs here, each with a suite that passes, and the ways to break them."""

import json
import os
import random
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from support import DEBIANS_MODS, EXAMPLES, GAME_DATA, GO, Json, User, case, command, suite_of, wait_ms
from systems import move_to

Break = Callable[[Path, random.Random], object]
SUITE = "tests/a.test.json"
FAULT = 'error("mutant")'


@dataclass
class Subject:
    original: Path
    name: str
    test: Json  # its first check compares a live value
    breaks: dict[str, Break] = field(default_factory=dict)
    release: str = ""  # of Debian, if this one lacks the game

    def lay_out(self, user: User) -> Path:
        if self.release:
            move_to(user, self.release).copy_of(EXAMPLES / "coin-rush", "coin-rush")
        folder = user.copy_of(self.original, self.name)
        shutil.rmtree(folder / "tests", ignore_errors=True)
        user.files({f"{self.name}/{SUITE}": suite_of(self.test)})
        user.files({f"{self.name}/tests/b.test.json": suite_of(case("other", env=self.test["env"]))})
        return folder


def removing(*files: str) -> Break:
    return lambda folder, chance: (folder / chance.choice(files)).unlink()


def cutting_short(pattern: str) -> Break:
    return lambda folder, _: [os.truncate(file, file.stat().st_size // 2) for file in folder.glob(pattern)]


def appending(file: str, text: str) -> Break:
    def append(folder: Path, _: random.Random) -> None:
        with open(folder / file, "a") as out:
            out.write(f"\n{text}\n")

    return append


def replacing(file: str, pattern: str, text: str) -> Break:
    """At one of the places that match."""

    def replace(folder: Path, chance: random.Random) -> None:
        source = (folder / file).read_text()
        place = chance.choice(list(re.finditer(pattern, source, re.MULTILINE)))
        start, end = place.span()
        (folder / file).write_text(source[:start] + place.expand(text) + source[end:])

    return replace


def syntax_error(file: str) -> Break:
    return replacing(file, r"^\s*(local |function |dofile)", r"\1 = = ")


def bury(folder: Path, chance: random.Random) -> None:
    entries = [entry for entry in folder.iterdir() if entry.name not in ("tests", "modproof.json", "swofty.json")]
    deeper = folder / chance.choice([folder.name, "release", "v2"])
    deeper.mkdir()
    for entry in entries:
        entry.rename(deeper / entry.name)
    break_whole = [
        file for file in deeper.iterdir() if file.name in ("init.lua", "mod.lua", "init.txt", "info.nut")
    ]
    for file in break_whole:
        file.write_text("{\n= =\n}\n")


def misname_suite(folder: Path, chance: random.Random) -> None:
    name = chance.choice(["a.Test.json", "a.test.JSON", "a.tests.json", "a.test.json.txt", "a-test.json", "a.json"])
    (folder / SUITE).rename(folder / "tests" / name)


def changing_test(change: Callable[[Json, str], Json]) -> Break:
    def rewrite(folder: Path, _: random.Random) -> None:
        suite = json.loads((folder / SUITE).read_text())
        test = suite["tests"][0]
        test.update(change(test, test["assert"][0]["value"]))
        (folder / SUITE).write_text(json.dumps(suite))

    return rewrite


FOR_ALL: dict[str, Break] = {
    "a folder too deep": bury,
    "suite misnamed": misname_suite,
    "compared with itself": changing_test(lambda _, path: {"assert": [{"value": path, "equals": path}]}),
    "any count will do": changing_test(lambda *_: {"assert": [{"log": "x", "min": 0}]}),
    "mangled pattern": changing_test(lambda *_: {"assert": [{"log": "\berror\b", "max": 0}]}),
    "unsampled series": changing_test(lambda *_: {"assert": [{"series": "s", "reaches": 1}], "expect_fail": "bug"}),
    "misspelt path": changing_test(lambda *_: {"assert": [{"value": "nosuch", "is": 1}], "expect_fail": "bug"}),
}

# A test calls this in its first frame and before its last, so that a mutant can fail at either.
PHASES = {"first": command("console", "rawset(_G, 'phase', 'first')"), "last": command("console", "phase = 'last'")}
ONE_FRAME = {"wait": {"frames": 1}}


def at_each_end(file: str, callbacks: dict[str, str]) -> dict[str, Break]:
    """FAULT in a callback's text raises an error in only the first or the last part of the test."""
    return {
        f"{name} at the {phase} frame": appending(
            file, text.replace("FAULT", f"if rawget(_G, 'phase') == '{phase}' then {FAULT} end")
        )
        for name, text in callbacks.items()
        for phase in PHASES
    }


def in_phases(*acts: Json) -> list[Json]:
    return [PHASES["first"], *acts, command("console", "phase = 'middle'"), wait_ms(500), PHASES["last"], *acts]


def luanti_mod(name: str, node: str, parts: list[str]) -> Subject:
    def on_node(callback: str) -> str:
        return f'core.register_on_mods_loaded(function() core.override_item("{node}", {{ {callback} }}) end)'

    def set_off(work: str) -> str:
        return f"core.register_on_placenode(function(pos) local phase = phase; {work} end)"

    acts = [
        ONE_FRAME,
        {"place": {"at": "0,0,0", "item": node}},
        {"punch": "0,0,0"},
        {"dig": "0,0,0"},
        {"chat": "hi"},
    ]
    check = {"value": f"core.registered_nodes[{node}].name", "is": node}
    test = case("t", *in_phases(*acts), env={"kind": "world", "radius": 1}, checks=[check])
    callbacks = {
        "globalstep": "core.register_globalstep(function() FAULT end)",
        "on_placenode": "core.register_on_placenode(function() FAULT end)",
        "on_dignode": "core.register_on_dignode(function() FAULT end)",
        "on_punchnode": "core.register_on_punchnode(function() FAULT end)",
        "on_chat_message": "core.register_on_chat_message(function() FAULT end)",
        "on_construct": on_node("on_construct = function() FAULT end"),
        "after_destruct": on_node("after_destruct = function() FAULT end"),
        "after": set_off("core.after(0.1, function() local _G = { phase = phase }; FAULT end)"),
        "async": set_off("core.handle_async(function() end, function() local _G = { phase = phase }; FAULT end)"),
    }
    breaks = {
        "init.lua missing": removing("init.lua"),
        **({"a part missing": removing(*parts)} if parts else {}),
        "syntax error": syntax_error("init.lua"),
        "error while loading": appending("init.lua", FAULT),
        "on_mods_loaded": appending("init.lua", f"core.register_on_mods_loaded(function() {FAULT} end)"),
    }
    return Subject(DEBIANS_MODS / name, name, test, {**breaks, **at_each_end("init.lua", callbacks)})


def love_mod() -> Subject:
    def before(name: str) -> str:
        return f"local own = love.{name}; function love.{name}(...) FAULT; if own then return own(...) end end"

    acts = [{"key": {"press": "f9"}}, ONE_FRAME]
    start = [command("console", "level = 1; ingame.enter()"), wait_ms(100)]
    test = case("t", *start, *in_phases(*acts), checks=[{"value": "player.water_capacity", "is": 15}])
    callbacks = {name: before(name) for name in ("update", "draw", "keypressed", "keyreleased")}
    callbacks["own error handler"] = "function love.errorhandler() return love.event.pump end " + before("update")
    breaks = {
        "mod.lua missing": removing("mod.lua"),
        "syntax error": syntax_error("mod.lua"),
        "error while loading": appending("mod.lua", FAULT),
        "load": appending("mod.lua", before("load").replace("FAULT", FAULT)),
    }
    return Subject(EXAMPLES / "big-tank", "big-tank", test, {**breaks, **at_each_end("mod.lua", callbacks)})


def crawl_options() -> Subject:
    acts = [command("hx.wait", 1), command("console", "crawl.mpr('hi')")]
    test = case("t", *in_phases(*acts), env={"kind": "game"}, checks=[{"value": "kills_so_far", "is": 0}])
    callbacks = {name: f"{{\nfunction {name}() FAULT end\n}}" for name in ("ready", "c_message")}
    breaks = {
        "init.txt missing": removing("init.txt"),
        "syntax error": syntax_error("init.txt"),
        "error while loading": appending("init.txt", f"{{\n{FAULT}\n}}"),
    }
    return Subject(
        EXAMPLES / "kill-counter", "kill-counter", test, {**breaks, **at_each_end("init.txt", callbacks)}
    )


def race(**env: Json) -> Json:
    checks = [{"value": "race.cars", "is": 2}]
    return case("t", GO, wait_ms(500), env={"kind": "benchmark", "cars": 2, **env}, checks=checks)


def track(name: str) -> Subject:
    breaks = {
        "model missing": removing(f"{name}_track.spm"),
        "scene missing": removing("scene.xml"),
        "track.xml missing": removing("track.xml"),
        # The game loads a model of a lod_group only if that group is placed.
        "object missing": replacing(
            "scene.xml", r'(<(?:static-)?object (?![^>]*lod_group)[^>]*model=")', r"\1absent_"
        ),
        "library missing": replacing("scene.xml", r'(<library [^>]*name=")', r"\1absent_"),
        "syntax error": appending("scripting.as", "void broken() { int x = ; }"),
        "onStart throws": appending("scripting.as", "void onStart() { int zero = 0; zero = 1 / zero; }"),
    }
    return Subject(GAME_DATA / "tracks" / name, "mine", race(track="mine"), breaks)


def kart(name: str) -> Subject:
    breaks = {
        "model missing": removing(f"{name}.spm"),
        "kart.xml missing": removing("kart.xml"),
        "wheel missing": replacing("kart.xml", r'model\s*=\s*"(\S*wheel)', r'model="absent_\1'),
        "textures cut short": cutting_short("*.png"),
    }
    return Subject(GAME_DATA / "karts" / name, "mine", race(track="hacienda", driver="mine"), breaks)


def game_script() -> Subject:
    test = case("t", wait_ms(10_000), env={"kind": "world"}, checks=[{"value": "date.year", "is": 1950}])
    breaks = {
        "main.nut missing": removing("main.nut"),
        "info.nut missing": removing("info.nut"),
        "syntax error": replacing("main.nut", r"^\s*(local|function) ", r"\1 = = "),
        "syntax error in info.nut": replacing("info.nut", r"\(\) \{", "() {{ = "),
        "error in Start": replacing("main.nut", r"function Start\(\) \{", r'\g<0> throw "mutant";'),
        "error in its loop": replacing("main.nut", r"this\.Sleep\(74\);", r'\g<0> throw "mutant";'),
        "another class": replacing("info.nut", '"NewTowns"', '"Absent"'),
    }
    return Subject(EXAMPLES / "new-towns", "new-towns", test, breaks)


def godot_mod() -> Subject:
    def phase(number: int) -> list[Json]:
        return [{"set": {"Bank.worth_of_coin": number}}, {"key": {"press": "f9"}}]

    steps = [*phase(2), *phase(3), *phase(4)]
    test = case("t", *steps, checks=[{"value": "coin-magnet.reach", "is": 160}])
    breaks = {
        "mod.gd missing": removing("mod.gd"),
        "syntax error": replacing("mod.gd", r"^\s*(var|func) ", r"\1 = = "),
        "no node": replacing("mod.gd", "^extends Node", ""),
        "resource missing": appending("mod.gd", 'var lost = load("res://absent.tscn")'),
        **{
            f"{callback} at the {when} frame": appending(
                "mod.gd", f"func {callback}(_it):\n\tif Bank.worth_of_coin == {number}: _it.mutant()"
            )
            for callback in ("_physics_process", "_input", "_unhandled_key_input")
            for when, number in (("first", 2), ("last", 4))
        },
    }
    return Subject(EXAMPLES / "coin-magnet", "coin-magnet", test, breaks, "sid-godot")


def story_mod() -> Subject:
    script, steps = "game/third_answer.rpy", [{"choose": 1}, {"answer": "Hi"}, {"advance": "my answer"}]
    env = {"kind": "label", "name": "third_answer"}
    test = case("t", *steps, env=env, checks=[{"value": "note_text", "is": "Hi"}])
    before_a_line = r'^( {12})(?="She|s ")'
    breaks = {
        "script missing": removing(script),
        "syntax error": replacing(script, r"^(label|default|init) ", r"\1 = = "),
        "error while loading": appending(script, "init python:\n    mutant"),
        "error before a line": replacing(script, before_a_line, r"\1$ mutant\n\1"),
        "image missing": replacing(script, before_a_line, r"\1show mutant\n\1"),
        "variable missing": replacing(script, r"\[note_text\]", "[mutant]"),
    }
    return Subject(EXAMPLES / "third-answer", "third-answer", test, breaks, "trixie")


# Those that have all that the breaks of a track need.
TRACKS = """abyss black_forest candela_city cocoa_temple cornfield_crossing gran_paradiso_island lighthouse mines
olivermath sandtrack scotland snowmountain stk_enterprise volcano_island xr591 zengarden""".split()
SUBJECTS = {
    "quartz": luanti_mod("quartz", "quartz:block", ["settings.txt"]),
    "moreblocks": luanti_mod("moreblocks", "moreblocks:wood_tile", ["nodes.lua", "crafting.lua", "config.lua"]),
    "big-tank": love_mod(),
    "kill-counter": crawl_options(),
    "hacienda": track("hacienda"),
    "tux": kart("tux"),
    "new-towns": game_script(),
    "coin-magnet": godot_mod(),
    "third-answer": story_mod(),
}
if "MODPROOF_ALL_MUTANTS" in os.environ:
    SUBJECTS |= {
        file.parent.name: luanti_mod(file.parent.name, "default:stone", [])
        for file in sorted(DEBIANS_MODS.glob("*/init.lua"))
        if file.parent.name not in (*SUBJECTS, "pycraft")
    }
    SUBJECTS |= {
        file.parent.name: kart(file.parent.name)
        for file in sorted(GAME_DATA.glob("karts/*/kart.xml"))
        if file.with_name(f"{file.parent.name}.spm").exists()
        and re.search(r'model\s*=\s*"\S*wheel', file.read_text())
    }
    SUBJECTS |= {name: track(name) for name in TRACKS}
