"""The packs for Luanti and LÖVE."""

from __future__ import annotations

from harness import command, medians, seconds_of, show, speed_of, suite

WORLD = {"kind": "world"}
MR_RESCUE = "/usr/share/games/mrrescue/mrrescue.love"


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
