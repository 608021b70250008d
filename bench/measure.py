"""Measures speed and memory, each against a baseline taken in the same run. docs/performance.md has the method."""

from __future__ import annotations

import os
import sys

import engines
import growth
import inquiries
import lua_games
import racing
import reports
import windows
from harness import misses, scratch


def main(wanted: list[str]) -> int:
    measurements = {
        name.removeprefix("measure_"): measure
        for module in (racing, lua_games, engines, growth, reports, inquiries, windows)
        for name, measure in vars(module).items()
        if name.startswith("measure_")
    }
    for part in wanted:
        if not any(part in name for name in measurements):
            print(f'No measurement has "{part}" in its name: {", ".join(measurements)}', file=sys.stderr)
            return 2
    os.environ["MODPROOF_DATA_DIR"] = str(scratch / "data")
    print("| Work | Against | Ratio | Spread | Target | Figures |\n|---|---|---|---|---|---|")
    failures = []
    for name, measure in measurements.items():
        if not wanted or any(part in name for part in wanted):
            measure()
            failures += [f"Missed in {name}: {miss}" for miss in misses]
            misses.clear()
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
