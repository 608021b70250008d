"""What the measurements share."""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MODPROOF = ROOT / "build" / "bin" / "modproof"
ROUNDS = 5

scratch_folder = tempfile.TemporaryDirectory()
scratch = Path(scratch_folder.name)
misses: list[str] = []


def suite(game: str, count: int, steps: list[Any], env: Any, addons: Sequence[str] = ()) -> Path:
    tests = [
        {"id": f"t{n}", "env": env, "addons": addons, "steps": steps, "assert": [{"no_crash": True}]}
        for n in range(count)
    ]
    file = Path(tempfile.mkdtemp(dir=scratch)) / f"{game}.test.json"
    file.write_text(json.dumps({"schema": 1, "suite": "bench", "tests": tests}, indent=1))
    return file


def command(verb: str, file: Path, *flags: str) -> list[str]:
    out = ["--out", str(scratch / "out")] if verb == "run" else []
    return [str(MODPROOF), verb, str(file), "--game", file.name.split(".")[0], *out, *flags]


def seconds_of(words: list[str]) -> float:
    begun = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - begun


@dataclass
class Cost:
    seconds: float
    megabytes: float


def cost_of(words: list[str]) -> Cost:
    """The peak is the process's own. It is read while the process waits to print its result into a full pipe."""
    begun = time.perf_counter()
    ours, theirs = os.pipe()
    os.write(theirs, bytes(65536))
    with subprocess.Popen([*words, "--json"], stdout=theirs, stderr=subprocess.DEVNULL) as process:
        os.close(theirs)
        while "pipe_write" not in Path(f"/proc/{process.pid}/wchan").read_text():
            if process.poll() is not None:
                raise RuntimeError(f"{words} ended with {process.returncode}")
            time.sleep(0.001)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
        with open(ours, "rb") as output:
            output.read()
    if process.returncode != 0:
        raise RuntimeError(f"{words} ended with {process.returncode}")
    return Cost(time.perf_counter() - begun, int(peak) / 1024)


@dataclass
class Figure:
    """A value and the rounds that it came from. Sums and ratios are also taken round by round."""

    value: float
    rounds: Sequence[float]

    @staticmethod
    def of(rounds: Sequence[float], summary: Callable[[Sequence[float]], float] = statistics.median) -> Figure:
        return Figure(summary(rounds), rounds)

    def __add__(self, other: Figure) -> Figure:
        return Figure.of([a + b for a, b in zip(self.rounds, other.rounds, strict=True)])

    def __sub__(self, other: Figure) -> Figure:
        return Figure.of([a - b for a, b in zip(self.rounds, other.rounds, strict=True)])

    def __truediv__(self, other: Figure | float) -> Figure:
        if not isinstance(other, Figure):
            other = Figure(other, [other] * len(self.rounds))
        return Figure(self.value / other.value, [a / b for a, b in zip(self.rounds, other.rounds, strict=True)])

    def __rtruediv__(self, constant: float) -> Figure:
        return Figure(constant / self.value, [constant / one for one in self.rounds])

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)


def medians(*measurements: Callable[[], float], rounds: int = ROUNDS) -> list[Figure]:
    """The measurements take turns, so that a change in the machine's speed touches all alike."""
    taken = [[measure() for measure in measurements] for _ in range(rounds)]
    return [Figure.of(column) for column in zip(*taken)]


def speed_of(file: Path, *flags: str, program: Sequence[str] = (str(MODPROOF),)) -> float:
    """Game seconds a second, of a run's only test."""
    seconds_of([*program, *command("run", file, *flags)[1:]])
    [test] = json.loads((scratch / "out" / "report.json").read_text())["tests"]
    return float(test["game_ms"] / test["ms"])


def show(work: str, against: str, ratio: Figure, target: str, detail: str) -> None:
    """Prints a row, and notes a missed target in `misses`."""
    spread = f"{min(ratio.rounds):.3g} to {max(ratio.rounds):.3g}"
    limit = float(target.split()[-1])
    # Noise can make a difference of two times negative, which proves nothing.
    if not (0 <= ratio.value <= limit if target.startswith("at most") else ratio.value >= limit):
        misses.append(f"{work}, against {against}: {ratio:.3g}, and the target is {target}")
        target += " (missed)"
    print(f"| {work} | {against} | {ratio:.3g} | {spread} | {target} | {detail} |", flush=True)
