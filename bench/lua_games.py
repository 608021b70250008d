"""The packs for Luanti and LÖVE."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import MODPROOF, ROOT, command, medians, scratch, seconds_of, show, speed_of, suite

WORLD = {"kind": "world"}
MR_RESCUE = "/usr/share/games/mrrescue/mrrescue.love"
MESECONS = "/usr/share/games/minetest/mods/mesecons"
LUA_TEST = """modproof.test("t%d", function(t)
  core.set_node(vector.new(0, 0, 0), { name = "default:stone" })
  t.expect(core.get_node(vector.new(0, 0, 0)).name == "default:stone", "the node is set")
end)
"""


def measure_luanti_tests() -> None:
    steps = [{"set": {"node[0,0,0]": "default:stone"}}, {"read": "node[0,0,0].name", "as": "name"}]
    one, hundred = suite("luanti", 1, steps, WORLD), suite("luanti", 100, steps, WORLD)
    single, copies, shared = medians(
        lambda: seconds_of(command("run", one)),
        lambda: seconds_of(command("run", hundred, "-j", "1")),
        lambda: seconds_of(command("run", hundred, "--isolation", "shared")),
        rounds=15,
    )
    for what, seconds in (
        ("time of 100 trivial Luanti tests, `-j 1`", copies),
        ("the same with `--isolation shared`", shared),
    ):
        show(what, "a run of one", seconds / single, "at most 2", f"{seconds:.2f} s, {single:.2f} s")


def mod_with_tests(count: int) -> Path:
    mod = Path(tempfile.mkdtemp(dir=scratch)) / "m"
    (mod / "tests").mkdir(parents=True)
    (mod / "mod.conf").write_text("name = m\n")
    (mod / "init.lua").write_text("")
    (mod / "tests/a.test.lua").write_text(written_out(count, count)[0])
    return mod


def run_of(mod: Path, *flags: str) -> list[str]:
    return [str(MODPROOF), "run", str(mod), "--out", str(scratch / "out"), "-j", "1", *flags]


def measure_luanti_tests_in_lua() -> None:
    one, hundred = mod_with_tests(1), mod_with_tests(100)
    single, copies = medians(lambda: seconds_of(run_of(one)), lambda: seconds_of(run_of(hundred)), rounds=15)
    show("the same in Lua", "a run of one", copies / single, "at most 2", f"{copies:.2f} s, {single:.2f} s")


def measure_watch() -> None:
    plain, watched = mod_with_tests(1), mod_with_tests(1)

    def after_saving(mod: Path, work: Callable[[], object]) -> float:
        begun = time.perf_counter()
        (mod / "init.lua").write_text(f"-- {begun}")
        work()
        return time.perf_counter() - begun

    with subprocess.Popen(run_of(watched, "--watch"), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watcher:

        def await_verdict() -> None:
            next(line for line in watcher.stderr or () if line.startswith(b"Watching"))

        await_verdict()
        by_hand, by_watch = medians(
            lambda: after_saving(plain, lambda: seconds_of(run_of(plain))),
            lambda: after_saving(watched, await_verdict),
            rounds=15,
        )
        watcher.terminate()
    work, detail = "from saving a Lua file to the verdict, under `--watch`", f"{by_watch:.2f} s, {by_hand:.2f} s"
    show(work, "a run of one test after that", by_watch / by_hand, "at most 1.2", detail)


def in_a_loop(count: int) -> list[str]:
    return [f'for i = 1, {count} do modproof.test("t" .. i, function(t) t.equal(i, i) end) end\n']


def written_out(count: int, in_a_file: int) -> list[str]:
    tests = [LUA_TEST % number for number in range(count)]
    return ["".join(tests[first:][:in_a_file]) for first in range(0, count, in_a_file)]


def seconds_of_lua_tests(files_for: Callable[[int], list[str]], count: int) -> float:
    """Of the whole run, since finding the tests can grow too."""
    folder = Path(tempfile.mkdtemp(dir=scratch)) / "many"
    (folder / "tests").mkdir(parents=True)
    (folder / "mod.conf").write_text("name = many\n")
    (folder / "init.lua").write_text("")
    for number, text in enumerate(files_for(count)):
        (folder / "tests" / f"x{number}.test.lua").write_text(text)
    seconds = seconds_of([str(MODPROOF), "run", str(folder), "--out", str(folder.with_name("out")), "-j", "1"])
    tests = json.loads((folder.with_name("out") / "report.json").read_text())["tests"]
    if [test["status"] for test in tests] != ["pass"] * count:
        raise RuntimeError(f"{count} tests were to pass, and the report has {len(tests)}, or some were skipped")
    return seconds


def show_lua_tests(layout: str, files_for: Callable[[int], list[str]]) -> None:
    """The run of one test is taken off, as the start would make a test among few look dear."""
    one, hundred, thousands = medians(
        *(partial(seconds_of_lua_tests, files_for, n) for n in (1, 100, 5000)), rounds=3
    )
    many, few = (thousands - one) / 4999, (hundred - one) / 99
    detail = f"{many.value * 1000:.2f} ms, {few.value * 1000:.2f} ms"
    show(f"time of one Lua test among 5,000, {layout}", "one among 100", many / few, "at most 1.2", detail)


def measure_lua_tests_in_a_loop() -> None:
    show_lua_tests("made in a loop", in_a_loop)


def measure_lua_tests_written_out() -> None:
    show_lua_tests("written out in files of 20", partial(written_out, in_a_file=20))
    show_lua_tests("written out in one file", partial(written_out, in_a_file=5000))


def measure_luanti_furnace() -> None:
    furnace = "node[0,0,0].inventory"
    steps = [
        {"place": {"at": "0,0,0", "item": "default:furnace"}},
        {"set": {f"{furnace}.src[1]": "default:iron_lump 30", f"{furnace}.fuel[1]": "default:coal_lump 3"}},
        {"wait": {"value": f"{furnace}.dst[1]", "is": "default:steel_ingot 30"}, "timeout_s": 100},
    ]
    [speed] = medians(lambda: speed_of(suite("luanti", 1, steps, WORLD)))
    show("a Luanti furnace that smelts 30 ingots", "real time", speed, "at least 50", f"{90 / speed:.2f} s")


def measure_luanti_players() -> None:
    joins: list[object] = [{"join": "ann"}, {"join": "bob"}]
    [speed] = medians(lambda: speed_of(suite("luanti", 1, [*joins, {"wait": {"ms": 120_000}}], WORLD)))
    show("two minutes of Luanti with two players", "real time", speed, "at least 50", f"{120 / speed:.2f} s")
    few, many = suite("luanti", 2, joins, WORLD), suite("luanti", 42, joins, WORLD)
    short, long = medians(
        lambda: seconds_of(command("run", few, "-j", "1")), lambda: seconds_of(command("run", many, "-j", "1"))
    )
    each = (long - short) / 40
    show("a Luanti test that joins two players", "100 ms", each / 0.1, "at most 1", f"{each / 0.001:.0f} ms")


def measure_coverage() -> None:
    """A small mod without its player, a large one, and a game that is all Lua."""
    crate = ROOT / "examples/ripening-crate/tests"
    circuits = Path(tempfile.mkdtemp(dir=scratch)) / "mesecons"
    shutil.copytree(MESECONS, circuits, ignore_dangling_symlinks=True)
    shutil.copytree(ROOT / "examples/mesecons-circuits/tests", circuits / "tests")
    (circuits / "tests/init.lua").write_text("")
    suites = {
        "the ripening crate's tests": [crate / "crate.test.json", crate / "crate.test.lua"],
        "circuits, over all of mesecons": [circuits],
        "the big tank's tests, in LÖVE": [ROOT / "examples/big-tank"],
    }
    for what, paths in suites.items():
        line = [str(MODPROOF), "run", *map(str, paths), "-j", "1", "--out", str(circuits.with_name("out"))]
        covered, plain = medians(partial(seconds_of, [*line, "--coverage"]), partial(seconds_of, line))
        detail = f"{covered:.2f} s, {plain:.2f} s"
        show(f"time of {what} with `--coverage`", "without it", covered / plain, "at most 2", detail)


def measure_love() -> None:
    steps = [{"command": "console", "args": ["level = 1; ingame.enter()"]}, {"wait": {"ms": 60000}}]
    [speed] = medians(lambda: speed_of(suite("love", 1, steps, {"kind": "boot"}), "--game-dir", MR_RESCUE))
    show("60 game-seconds of a Mr. Rescue level", "real time", speed, "at least 100", f"{60 / speed:.2f} s")


def measure_love_thread() -> None:
    def speed(start: str) -> Callable[[], float]:
        steps = [{"command": "console", "args": [f"level = 1; ingame.enter(); {start}"]}, {"wait": {"ms": 60000}}]
        return lambda: speed_of(suite("love", 1, steps, {"kind": "boot"}), "--game-dir", MR_RESCUE)

    idle = 'love.thread.newThread("love.thread.getChannel(1):demand()\\n"):start()'
    with_thread, without = medians(speed(idle), speed(""))
    detail = f"{with_thread:.0f}, {without:.0f} game-seconds a second"
    show("speed of Mr. Rescue with an idle thread", "without it", with_thread / without, "at least 0.8", detail)


def measure_newest_builds() -> None:
    """With the archive, which scripts/build-archive leaves unpacked too."""
    [program] = ROOT.glob("build/portable/*-Linux/bin/modproof")
    level = [{"command": "console", "args": ["level = 1; ingame.enter()"]}, {"wait": {"ms": 60000}}]
    world = [{"wait": {"ms": 250_000}}]
    games: list[tuple[str, Path, list[str]]] = [
        ("an empty world on Luanti 5.15", suite("luanti", 1, world, WORLD), []),
        ("Mr. Rescue on LÖVE 11.5", suite("love", 1, level, {"kind": "boot"}), ["--game-dir", MR_RESCUE]),
    ]
    for what, file, flags in games:
        newest, own = medians(
            partial(speed_of, file, *flags, program=[str(ROOT / "scripts/in-root"), "sid", str(program)]),
            partial(speed_of, file, *flags, program=[str(program)]),
        )
        detail = f"{newest:.0f}, {own:.0f} game-seconds a second"
        show(f"speed of {what}", "Debian 12's build", newest / own, "at least 0.8", detail)
