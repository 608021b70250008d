"""OpenTTD, Godot and Ren'Py, the last two in the roots that scripts/in-root makes, and `game new`."""

from __future__ import annotations

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from harness import MODPROOF, ROOT, command, medians, scratch, seconds_of, show, speed_of, suite

QUESTION = "/usr/share/games/renpy/the_question"
FIELD = {"kind": "scene", "path": "res://field.tscn"}


def within(release: str, *words: object) -> list[str]:
    home = f"HOME={scratch}"
    return [str(ROOT / "scripts/in-root"), release, "env", home, *map(str, words)]


def long_suite(game: str, steps: list[Any], env: Any) -> Path:
    file = suite(game, 1, steps, env)
    file.write_text(file.read_text().replace('"steps"', '"timeout_s": 3600, "steps"'))
    return file


def measure_openttd() -> None:
    file = long_suite("openttd", [{"wait": {"ms": 1_620_000}}], {"kind": "world"})
    [speed] = medians(lambda: speed_of(file, "--isolation", "snapshot"))
    show("two years of OpenTTD, in a snapshot", "real time", speed, "at least 30", f"{1620 / speed:.2f} s")


def measure_game_new() -> None:
    def seconds() -> float:
        shutil.rmtree(scratch / "pack", ignore_errors=True)
        sample = ["--addon", str(ROOT / "examples/new-towns"), "--arg=-vsdl:no_threads"]
        return seconds_of([str(MODPROOF), "game", "new", "openttd", "--out", str(scratch / "pack"), *sample])

    [taken] = medians(seconds, rounds=3)
    show("time of `game new --addon` on OpenTTD", "two minutes", taken / 120, "at most 1", f"{taken:.0f} s")


def measure_godot() -> None:
    game = ROOT / "examples/coin-rush"
    frames, flags = 180_000, ("--game-dir", str(game))
    long = long_suite("godot", [{"wait": {"frames": frames}}], FIELD)
    copy = shutil.copytree(game, scratch / "project")

    def own_seconds(count: int) -> float:
        words = "--headless", "--fixed-fps", 60, "--quit-after", count, "--path", copy, FIELD["path"]
        return seconds_of(within("sid-godot", "godot", *words))

    ours, own = medians(
        lambda: speed_of(long, *flags, program=within("sid-godot", MODPROOF)),
        lambda: frames / 60 / (own_seconds(frames + 1) - own_seconds(1)),
    )
    detail = f"{ours:.0f}, {own:.0f} game-seconds a second"
    show("speed of a headless Godot test", "the game's `--fixed-fps`", ours / own, "at least 0.8", detail)

    def seconds_of_run(count: int) -> float:
        file = suite("godot", count, [{"wait": {"frames": 10}}, {"read": "Bank.gold", "as": "gold"}], FIELD)
        return seconds_of(within("sid-godot", *command("run", file, "-j", "1", *flags)))

    one, hundred = medians(lambda: seconds_of_run(1), lambda: seconds_of_run(100))
    detail = f"{hundred:.2f} s, {one:.2f} s"
    show("time of 100 short Godot tests, `-j 1`", "a run of one", hundred / one, "at most 10", detail)


def measure_renpy() -> None:
    count = 2000
    lines = "".join(
        f'    s "This is line {number} of a talk that goes on and on."\n' for number in range(count + 1)
    )
    file = long_suite("renpy", [{"advance": count}], {"kind": "label", "name": "talk"})
    (file.parent / "game").mkdir()
    (file.parent / "game/talk.rpy").write_text(
        f"label talk:\n    scene bg meadow\n    show sylvie green smile\n{lines}"
    )
    (file.parent / "modproof.json").write_text('{"id": "talk", "game": "renpy"}')
    file.write_text(file.read_text().replace('"addons": []', '"addons": ["talk"]'))

    def lines_a_second() -> float:
        subprocess.run(
            within("trixie", *command("run", file, "--game-dir", QUESTION)), check=True, capture_output=True
        )
        return float(count / json.loads((scratch / "out/report.json").read_text())["tests"][0]["ms"] * 1000)

    [speed] = medians(lines_a_second, rounds=3)
    show("lines of Ren'Py in a second", "200", speed / 200, "at least 1", f"{speed:.0f}")
