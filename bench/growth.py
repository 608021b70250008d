"""That cost grows no faster than the job, measured on Luanti."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from harness import MODPROOF, Figure, cost_of, medians, scratch, seconds_of, show

MB = 1_000_000


def mod(name: str, source: str, tests: list[Any]) -> list[str]:
    """The command that runs its tests."""
    folder = scratch / name
    (folder / "tests").mkdir(parents=True, exist_ok=True)
    (folder / "init.lua").write_text(source)
    (folder / "tests" / "a.test.json").write_text(json.dumps({"schema": 1, "suite": name, "tests": tests}))
    return [str(MODPROOF), "run", str(folder), "--out", str(scratch / "out"), "-j", "1"]


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def measure_large_world() -> None:
    fills = """for n = 1, 2000 do
      local bytes = {}
      for i = 1, 50000 do bytes[i] = ("%04x"):format(math.random(0, 65535)) end
      core.get_meta({x = n % 40, y = 0, z = math.floor(n / 40)}):set_string("noise", table.concat(bytes))
    end"""
    save = {"save": "now"}
    steps: list[Any] = [{"command": "console", "args": [fills]}, save]
    seconds_of(mod("players", "", [{"id": "t", "env": {"kind": "world", "radius": 63}, "steps": steps}]))
    store = scratch / "players" / "tests"
    subprocess.run([MODPROOF, "fixture", "capture", "big", "--store", store], check=True, capture_output=True)
    world = bytes_in(store / "big")
    env = {"kind": "world", "radius": 1, "fixture": "big"}
    tests = [
        {"id": f"t{n}", "env": env, "steps": [{"set": {f"node[{-n},-1,-1]": "default:stone"}}, save]}
        for n in range(10)
    ]
    costs = [(cost_of(mod("players", "", tests)).megabytes, bytes_in(scratch / "out")) for _ in range(3)]
    peak, left = (Figure.of(column, max) for column in zip(*costs))
    show(
        f"peak memory of 10 tests on a {world // MB} MB world", "100 MB", peak / 100, "at most 1", f"{peak:.0f} MB"
    )
    show("the size of their results", "the world", left / world, "at most 1", f"{left / MB:.1f} MB")


def measure_log_waits() -> None:
    source = """local tick = 0
    core.register_globalstep(function()
      tick = tick + 1
      for _ = 1, 10 do print(("tick %d %s"):format(tick, ("x"):rep(80))) end
    end)"""

    def milliseconds(waits: int) -> float:
        steps = [{"wait": {"log": f"^tick {51 + n} "}} for n in range(waits)]
        seconds_of(mod("ticks", source, [{"id": "t", "env": {"kind": "none"}, "steps": steps}]))
        return float(json.loads((scratch / "out" / "report.json").read_text())["tests"][0]["ms"])

    few, many = medians(lambda: milliseconds(300), lambda: milliseconds(3000), rounds=9)
    show("time of 3,000 log waits", "300", many / few, "at most 11", f"{many:.0f} ms, {few:.0f} ms")


def measure_large_media() -> None:
    tests = [{"id": f"t{n}", "env": {"kind": "none"}, "steps": [{"wait": {"ms": 50}}]} for n in range(10)]
    one, ten = mod("media", "", tests) + ["--id", "t0"], mod("media", "", tests) + ["--isolation", "fresh"]
    bare = mod("bare", "", tests) + ["--isolation", "fresh"]
    (scratch / "media" / "art").mkdir()
    for number in range(1000):
        (scratch / "media" / "art" / f"{number}.bin").write_bytes(os.urandom(MB))
    single, with_media, without = medians(
        lambda: seconds_of(one), lambda: seconds_of(ten), lambda: seconds_of(bare)
    )
    detail = f"{with_media:.2f} s, {without:.2f} s, {single:.2f} s"
    work = "time of 10 fresh starts of a mod with 1 GB of media"
    show(work, "those without media, plus one with", with_media / (without + single), "at most 1.2", detail)
