"""What a trace costs, and how the page grows."""

from __future__ import annotations

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from harness import MODPROOF, ROOT, command, medians, scratch, seconds_of, show, suite

WORLD = {"kind": "world"}
RACE = {"kind": "benchmark", "track": "hacienda"}


def measure_trace() -> None:
    luanti: list[Any] = [{"set": {"node[0,0,0]": "default:stone"}}, {"read": "node[0,0,0].name", "as": "name"}]
    race: list[Any] = [{"wait": {"frames": 10}}, {"read": "car[0].speed", "as": "speed"}]
    example = [str(MODPROOF), "run", str(ROOT / "examples/mesecons-circuits"), "--out", str(scratch / "out")]
    for what, words in (
        ("the mesecons example, 20 times", [*example, "--repeat", "20"]),
        ("500 trivial Luanti tests", command("run", suite("luanti", 500, [*luanti, {"wait": {"ms": 100}}], WORLD))),
        ("300 short races", command("run", suite("supertuxkart", 300, race, RACE))),
    ):
        runs = [partial(seconds_of, [*words, "-j", "1", *flag.split()]) for flag in ("", "--no-trace")]
        traced, plain = medians(*runs, rounds=9)
        detail = f"{traced:.2f} s, {plain:.2f} s"
        show(f"time of {what}", "`--no-trace`", traced / plain, "at most 1.05", detail)


def page_of(count: int) -> Path:
    seconds_of(command("run", suite("luanti", 1, [{"wait": {"ms": 50}}], WORLD)))
    report = json.loads((scratch / "out/report.json").read_text())
    report["tests"] = [{**report["tests"][0], "id": f"test {n}", "order": n} for n in range(count)]
    (scratch / "out/report.json").write_text(json.dumps(report))
    folder = scratch / f"page-{count}"
    subprocess.run([MODPROOF, "merge", scratch / "out", "--out", folder], check=True, capture_output=True)
    return folder / "index.html"


def measure_page() -> None:
    # A key in the search, and one that opens the next test, each until the page is laid out again.
    script = """const search = document.querySelector("input[type=search]"), begun = performance.now();
    for (let i = 0; i < 100; i++) {
      search.value = "test".slice(0, 1 + i % 4);
      search.dispatchEvent(new Event("input"));
      document.body.offsetHeight;
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "j", bubbles: true }));
      document.body.offsetHeight;
    }
    return (performance.now() - begun) / 200"""
    sys.path.append(str(ROOT / "tests/game"))
    with __import__("pages").Browser() as browser:

        def milliseconds(page: Path) -> float:
            browser.open(page)
            return float(browser.execute_script(script))

        many, few = medians(*(partial(milliseconds, page_of(count)) for count in (5000, 500)))
    show("time of a key on the page of 5,000 tests", "500", many / few, "at most 3", f"{many:.1f} ms, {few:.1f} ms")
