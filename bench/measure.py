"""Measures speed and memory, each against a baseline taken in the same run. docs/performance.md has the method."""

from __future__ import annotations

import os
import sys

import growth
import lua_games
import racing
import windows
from harness import scratch


def main(wanted: list[str]) -> None:
    os.environ["MODPROOF_DATA_DIR"] = str(scratch / "data")
    print("| Work | Against | Ratio | Target | Figures |\n|---|---|---|---|---|")
    for name, measure in (vars(racing) | vars(lua_games) | vars(growth) | vars(windows)).items():
        if name.startswith("measure_") and (not wanted or any(part in name for part in wanted)):
            measure()


if __name__ == "__main__":
    main(sys.argv[1:])
