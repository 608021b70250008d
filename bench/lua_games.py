"""The packs for Luanti and LÖVE."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

from harness import MODPROOF, command, medians, scratch, seconds_of, show, speed_of, suite

WORLD = {"kind": "world"}
MR_RESCUE = "/usr/share/games/mrrescue/mrrescue.love"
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


def mod_with_lua_tests(count: int, in_a_file: int) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch)) / "many"
    (folder / "tests").mkdir(parents=True)
    (folder / "mod.conf").write_text("name = many\n")
    (folder / "init.lua").write_text("")
    for first in range(0, count, in_a_file):
        tests = (LUA_TEST % number for number in range(first, min(first + in_a_file, count)))
        (folder / "tests" / f"from_{first}.test.lua").write_text("".join(tests))
    return folder


def milliseconds_a_test(mod: Path, count: int) -> float:
    """Without the start, which would make a test among few look dear."""
    seconds_of([str(MODPROOF), "run", str(mod), "--out", str(scratch / "out"), "-j", "1"])
    report = json.loads((scratch / "out" / "report.json").read_text())
    [batch] = report["batches"]
    if len(report["tests"]) != count:
        raise RuntimeError(f"{len(report['tests'])} tests ran, not {count}")
    return float(batch["ms"] - batch["ready_ms"]) / count


def measure_lua_tests() -> None:
    for layout, in_a_file in (("in files of 20", 20), ("all in one file", 5000)):
        large, small = mod_with_lua_tests(5000, in_a_file), mod_with_lua_tests(100, in_a_file)
        many, few = medians(
            lambda: milliseconds_a_test(large, 5000), lambda: milliseconds_a_test(small, 100), rounds=3
        )
        work = f"time of one Lua test among 5,000, {layout}"
        show(work, "one among 100", many / few, "at most 1.2", f"{many:.2f} ms, {few:.2f} ms")


def measure_luanti_furnace() -> None:
    furnace = "node[0,0,0].inventory"
    steps = [
        {"place": {"at": "0,0,0", "item": "default:furnace"}},
        {"set": {f"{furnace}.src[1]": "default:iron_lump 30", f"{furnace}.fuel[1]": "default:coal_lump 3"}},
        {"wait": {"value": f"{furnace}.dst[1]", "is": "default:steel_ingot 30"}, "timeout_s": 100},
    ]
    [speed] = medians(lambda: speed_of(suite("luanti", 1, steps, WORLD)))
    show("a Luanti furnace that smelts 30 ingots", "real time", speed, "at least 50", f"{90 / speed:.2f} s")


def measure_love() -> None:
    steps = [{"command": "console", "args": ["level = 1; ingame.enter()"]}, {"wait": {"ms": 60000}}]
    [speed] = medians(lambda: speed_of(suite("love", 1, steps, {"kind": "boot"}), "--game-dir", MR_RESCUE))
    show("60 game-seconds of a Mr. Rescue level", "real time", speed, "at least 100", f"{60 / speed:.2f} s")
