"""explore and bisect."""

from __future__ import annotations

import json
import os
import subprocess
from typing import Any

from harness import MODPROOF, ROOT, medians, scratch, show, suite

MESECONS = "/usr/share/games/minetest/mods/mesecons"


def answer_of(*words: object) -> Any:
    """On one core."""
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0))), str(MODPROOF), *map(str, words)]
    return json.loads(
        subprocess.run([*pinned, "--out", str(scratch / "out"), "--json"], capture_output=True).stdout
    )


def measure_explore() -> None:
    def actions_a_second() -> float:
        result = answer_of("explore", ROOT / "examples/post-box", "--actions", 5000)
        return float(result["actions"] / result["ms"] * 1000)

    [speed] = medians(actions_a_second, rounds=3)
    show("actions of `explore` in a second, on the post box", "200", speed / 200, "at least 1", f"{speed:.0f}")
    [seconds] = medians(lambda: float(answer_of("explore", MESECONS, "--actions", 0)["ms"]) / 1000, rounds=1)
    show(
        "time of `explore` for all that mesecons brings", "a minute", seconds / 60, "at most 1", f"{seconds:.0f} s"
    )


def measure_bisect() -> None:
    names = [f"m{number}" for number in range(64)]
    for name in names:
        (scratch / "mods" / name).mkdir(parents=True)
        (scratch / "mods" / name / "init.lua").write_text("core.n = (core.n or 0) + 1" * (name in ("m61", "m62")))
    file = suite("luanti", 1, [{"command": "console", "args": ["core.n ~= 2"]}], {"kind": "none"}, names)
    words = "bisect", file, "--game", "luanti", "--addon-path", scratch / "mods"
    [starts] = medians(lambda: float(answer_of(*words)["game_starts"]), rounds=1)
    show("starts of `bisect`, for two culprits among 64 mods", "20", starts / 20, "at most 1", f"{starts:.0f}")
