"""The runner and the host, measured on SuperTuxKart."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

from harness import (
    MODPROOF,
    ROOT,
    ROUNDS,
    Figure,
    command,
    cost_of,
    medians,
    scratch,
    seconds_of,
    show,
    speed_of,
    suite,
)
from modproof import Client

GAME = [
    "/usr/games/supertuxkart",
    "--no-graphics",
    "--no-sound",
    "--log=nocolor",
    "--seed=1",
    "--track=hacienda",
    "--numkarts=4",
    "--difficulty=2",
]
RACE = {"kind": "benchmark", "track": "hacienda", "laps": 3, "cars": 4}
GO = {"wait": {"event": "race.start"}}
SHORT = [{"wait": {"frames": 10}}, {"read": "car[0].speed", "as": "speed"}]
WHOLE_RACE = [
    GO,
    {"sample": {"read": "car[0].speed", "every_ms": 100, "for_s": 140, "as": "speed"}},
    {"wait": {"event": "race.finish"}, "timeout_s": 120},
]


def races(count: int, steps: list[Any]) -> Path:
    return suite("supertuxkart", count, steps, RACE)


def start_bare_game(*flags: str) -> subprocess.Popen[str]:
    home = Path(tempfile.mkdtemp(dir=scratch))
    shutil.copytree(ROOT / "games/supertuxkart/profile", home / ".config/supertuxkart/config-0.10")
    offline = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--user", "--net"]
    return subprocess.Popen(
        [*offline, "stdbuf", "-oL", *GAME, *flags],
        env={"HOME": str(home), "PATH": os.environ["PATH"]},
        cwd=home,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def bare_first_frame() -> float:
    """With --fps-debug, the game logs each frame of a race."""
    begun = time.perf_counter()
    with start_bare_game("-N", "--laps=3", "--fps-debug") as game:
        assert game.stdout is not None
        next(line for line in game.stdout if "fps: time" in line)
        seconds = time.perf_counter() - begun
        game.kill()
    return seconds


def bare_race_speed() -> float:
    """By the game's own count of ticks. Its timing includes the loading, so one lap is taken from four."""

    def race(laps: int) -> tuple[float, float]:
        with start_bare_game(f"--profile-laps={laps}") as game:
            [(ticks, seconds)] = re.findall(r"Number of frames: (\d+) time ([\d.]+)", game.communicate()[0])
        return int(ticks) / 120, float(seconds)

    (long_race, long_time), (short_race, short_time) = race(4), race(1)
    return (long_race - short_race) / (long_time - short_time)


def measure_race() -> None:
    [speed] = medians(lambda: speed_of(races(1, [GO, {"wait": {"ms": 55000}}])))
    show("60 game-seconds of a 4-kart race", "real time", speed, "at least 40", f"{60 / speed:.2f} s")


def measure_capture() -> None:
    [speed] = medians(lambda: speed_of(races(1, [{"wait": {"ms": 60000}}, {"capture": "frame"}])), rounds=3)
    show("the same with graphics and one capture", "real time", speed, "at least 30", f"{60 / speed:.2f} s")


def measure_snapshots() -> None:
    one, hundred = races(1, SHORT), races(100, SHORT)
    single, copies, fresh = medians(
        lambda: seconds_of(command("run", one)),
        lambda: seconds_of(command("run", hundred, "-j", "1")),
        lambda: seconds_of(command("run", hundred, "-j", "1", "--isolation", "fresh")),
    )
    show(
        "time of 100 short isolated tests, `-j 1`",
        "a run of one",
        copies / single,
        "at most 2",
        f"{copies:.2f} s, {single:.2f} s",
    )
    detail = f"{copies:.2f} s, {fresh:.1f} s"
    show("their speed", "`--isolation fresh`", fresh / copies, "at least 30", detail)


def measure_sampling() -> None:
    ours, own = medians(lambda: speed_of(races(1, WHOLE_RACE)), bare_race_speed, rounds=9)
    show(
        "speed of a 3-lap race, sampled every 100 ms",
        "the game's `--profile-laps`",
        ours / own,
        "at least 1",
        f"{ours:.0f}, {own:.0f} game-seconds a second",
    )


def measure_start() -> None:
    one = races(1, SHORT)
    ours, bare = medians(lambda: seconds_of(command("run", one)), bare_first_frame, rounds=15)
    show(
        "time of a run of one short test",
        "the bare game to its first frame",
        ours / bare,
        "at most 1.2",
        f"{ours:.3f} s, {bare:.3f} s",
    )


def measure_jobs() -> None:
    eight = races(8, WHOLE_RACE)
    two, one = medians(
        lambda: seconds_of(command("run", eight, "-j", "2")),
        lambda: seconds_of(command("run", eight, "-j", "1")),
        rounds=3,
    )
    show("speed of 8 whole races, `-j 2`", "`-j 1`", one / two, "at least 1.7", f"{two:.1f} s, {one:.1f} s")


def measure_scale() -> None:
    for verb, count in (("plan", 10000), ("run", 1000)):
        large, small = (races(size, SHORT) for size in (count, count // 10))
        costs = [(cost_of(command(verb, large)), cost_of(command(verb, small))) for _ in range(3)]
        many, few = (Figure.of([cost.seconds for cost in side]) for side in zip(*costs))
        peak, lesser_peak = (Figure.of([cost.megabytes for cost in side], max) for side in zip(*costs))
        show(
            f"time of `{verb}` with {count:,} tests",
            "a tenth as many",
            many / few,
            "at most 11",
            f"{many:.2f} s, {few:.2f} s",
        )
        show(
            "its peak memory",
            "a tenth as many",
            peak / lesser_peak,
            "at most 11",
            f"{peak:.0f} MB, {lesser_peak:.0f} MB",
        )
        show("the same", "100 MB", peak / 100, "at most 1", "")


def measure_round_trip() -> None:
    """The runner is stopped in mid-test, which leaves its game in lockstep with nothing to do."""
    pipe = scratch / "out" / "batches" / "1" / "testhost.pipe"
    log = pipe.with_name("loader.log")
    shutil.rmtree(scratch / "out", ignore_errors=True)
    file = races(1, [{"wait": {"ms": 20000}}] * 10)
    with subprocess.Popen(command("run", file), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as runner:
        while not (log.exists() and "race.start" in log.read_text()):
            time.sleep(0.01)
        runner.send_signal(signal.SIGSTOP)
        try:
            time.sleep(2)
            words = [str(ROOT / "build/bench/round-trip"), pipe.read_text()]
            rounds = [map(float, subprocess.check_output(words, text=True).split()) for _ in range(ROUNDS)]
        finally:
            runner.kill()
    ping, echo = map(Figure.of, zip(*rounds))
    show("time of a lockstep round trip", "a bare echo", ping / echo, "at most 3", f"{ping:.1f} µs, {echo:.1f} µs")


def measure_idle() -> None:
    subprocess.run(
        [MODPROOF, "launch", "--game", "supertuxkart", "--test-host", "--headless", "--env", json.dumps(RACE)],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    try:
        with Client() as game:
            game.send("wait", "event", "race.start")
            marks = [game.send("status")]
            for _ in range(ROUNDS):
                game.send("wait", "ms", 120000 // ROUNDS)
                marks.append(game.send("status"))
    finally:
        subprocess.run([MODPROOF, "stop"], check=True, stdout=subprocess.DEVNULL)
    host, frame = (
        Figure.of(
            [(end[key] - start[key]) * 1000 / (end["frame"] - start["frame"]) for start, end in pairwise(marks)]
        )
        for key in ("hostMs", "gameMs")
    )
    show(
        "time of an idle host a frame",
        "a headless frame",
        host / frame,
        "at most 0.02",
        f"{host:.2f} µs, {frame:.0f} µs",
    )
