"""The seeded fault suite. scripts/faults runs its long form."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest
from portable_game import PortableGame, descendants, playing, program_of, send
from support import STOCK, User, case, eventually, holders_of, wait_ms
from test_windows_safety import SAVE, SAVED, in_place, saved_state, with_players_saves
from wine import WineUser

pytestmark = pytest.mark.alone

RUNS = int(os.environ.get("MODPROOF_FAULT_RUNS", 30))
RUNS_UNDER_WINE = max(RUNS // 20, 3)  # for each of the two runners
SEED = int(os.environ.get("MODPROOF_FAULT_SEED", 1))
LAUNCHER = {"program": "env", "arguments": ["-i", "setsid", "-f", "{game}/minetestserver"]}


def await_process(runner: subprocess.Popen[str], name: str) -> None:
    while runner.poll() is None and not any(
        program_of(child).startswith(name) for child in descendants(runner.pid)
    ):
        time.sleep(0.001)


def strike(runner: subprocess.Popen[str], victim: str, how: signal.Signals) -> str:
    """Returns what the run was at, or "too late"."""
    if victim in ("game", "original"):
        await_process(runner, "minetestserver")
    if runner.poll() is not None:
        return "too late"
    tree = {process: program_of(process) for process in descendants(runner.pid)}
    games = [process for process, program in tree.items() if program.startswith("minetestserver")]
    chosen = {"runner": [runner.pid], "game": games[-1:], "original": games[:1], "all": [runner.pid, *tree]}[victim]
    if not any([send(process, how) for process in chosen]):
        return "too late"
    return (
        "in the put-back" if "modproof-put-back" in tree.values() else "in the game" if games else "around a start"
    )


def print_tally(kills: int, tally: Counter[str]) -> None:
    print(f"\n{kills} kills:", *(f"{count:5} {what}" for what, count in sorted(tally.items())), sep="\n")


def check_verdicts(out: Path, code: int) -> int:
    """Returns how many tests passed."""
    if not (out / "report.json").exists():
        assert code != 0
        return 0
    report = json.loads((out / "report.json").read_text())
    passed = [test for test in report["tests"] if test["status"] == "pass"]
    assert code < 0 or code == report["exit_code"] != 3
    assert (report["exit_code"] == 0) <= (len(passed) == len(report["tests"]))
    for test in passed:
        assert test["id"] != "wrong" and test["values"] == {"sees": False}
        assert f"the end of {test['id']}" in (out / "batches" / str(test["batch"]) / "loader.log").read_text()
    return len(passed)


@pytest.mark.guards
def test_runs_that_are_killed_at_random(user: User) -> None:
    chance = random.Random(SEED)
    game = PortableGame(user, many_saves=300)
    packs = {"direct": game.flags("direct"), "launcher": game.flags("launcher", LAUNCHER)}
    good = game.suite("good", playing("a"), playing("b"), playing("c"))
    mixed = game.suite("mixed", playing("a"), playing("wrong", [{"value": "sees", "is": True}]), playing("c"))
    again = playing("a")
    restarting = game.suite(
        "restarting", again | {"steps": [{"restart": True}, {"restart": True}, *again["steps"]]}
    )
    systems = {"overlay": list(user.program), "journal": user.program}
    user.without("namespaces")
    # By the journal, each test has a start of its own anyway.
    ways = [("overlay", "snapshot"), ("overlay", "fresh"), ("journal", "fresh")]
    seconds = {}
    for pack in packs:
        for guard, isolation in ways:
            user.program = systems[guard]
            result = user.run(game.suite("one", playing("a")), *packs[pack], "--isolation", isolation).passed()
            assert result.report["batches"][0]["sandbox"]["saves"] == guard
            seconds[pack, guard, isolation] = result.report["ms"] / 1000 * (3 if isolation == "fresh" else 1.2)

    tally: Counter[str] = Counter()
    out = user.work / "out"
    while (number := tally["runs"]) - tally["too late"] < RUNS:
        victim = chance.choice(["runner", "runner", "game", "original", "all"])
        how = signal.SIGKILL if victim == "all" else chance.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        # With every keeper dead, what a launcher starts afterwards is an ordinary game, and not ours to end.
        pack = "direct" if victim == "all" else chance.choice(list(packs))
        guard, isolation = chance.choice([*ways, ways[-1]])
        user.program = systems[guard]
        suite, share = chance.choice([good, mixed, restarting]), chance.random()
        aims_at_put_back = chance.random() < 0.5 and victim in ("runner", "all") and guard == "journal"
        arrival, arrives_at = game.world / f"arrival {number}", chance.random()
        shutil.rmtree(out, ignore_errors=True)
        flags = ["--isolation", isolation, "--out", out, "--wait", 0, "--hang-timeout", "3s"]
        explores = chance.random() < 0.2
        words = ["explore", game.addon(), "--actions", 100, *flags[2:]] if explores else ["run", suite, *flags]
        with user.start(*words, *packs[pack]) as runner:
            if aims_at_put_back:
                await_process(runner, "modproof-put-back")
            delay = share * (0.02 if aims_at_put_back else seconds[pack, guard, isolation])
            time.sleep(delay * arrives_at)
            arrival.write_text(f"synced in run {number}.")
            time.sleep(delay * (1 - arrives_at))
            moment = strike(runner, victim, how)
            said = runner.communicate(timeout=120)
        story = (
            f"run {number} of seed {SEED}: {how.name} to {victim} {moment}; {pack}, {guard}, {isolation}: {said}"
        )

        after = user.call("game", "list").passed()
        kept = holders_of(f"synced in run {number}.", game.world, game.data / "backups")
        assert kept and not holders_of("synced in run", out), story + after.err
        tally["arrivals in the saves" if arrival in kept else "arrivals in a backup"] += 1
        arrival.unlink(missing_ok=True)
        assert game.is_as_before(), story + after.err
        assert not list(game.claims.iterdir()) and not list(user.temp.iterdir()), story
        eventually(lambda: not user.processes(), 5)
        assert runner.returncode != 3, story
        tally["passes checked"] += 0 if explores else check_verdicts(out, runner.returncode)
        tally["of explore" if explores else f"of the suite {suite.name}"] += moment != "too late"
        tally["finished by the next command"] += "In case you have played" in after.err
        tally.update(["runs", guard, moment, *([] if moment == "too late" else [f"{how.name} to {victim}"])])
    user.run(good, *packs["direct"], "--wait", 0).passed()
    print_tally(RUNS, tally)


def test_runs_under_wine_that_are_killed_at_random(either: WineUser) -> None:
    chance, before, out = random.Random(SEED), with_players_saves(either), either.work / "out"
    tests = [case(name, SAVE, wait_ms(60_000), checks=SAVED) for name in "ab"]
    words = [either.addon(*tests, defaults=STOCK), *either.stand_in(in_place), "--wait", 0]
    either.run(*words).passed()
    seconds = either.run(*words).passed().report["ms"] / 1000
    tally: Counter[str] = Counter()
    while tally["runs"] - tally["too late"] < RUNS_UNDER_WINE:
        victims = chance.choice([["runner"], ["runner"], ["stand-in"], ["runner", "modproof-keeper", "stand-in"]])
        shutil.rmtree(out, ignore_errors=True)
        with either.start("run", *words, "--out", out, stderr=subprocess.DEVNULL) as runner:
            time.sleep(chance.random() * seconds)
            doomed = [runner.pid] * (victims[0] == "runner") + either.named(*victims)
            is_in_time = runner.poll() is None and any([send(process, signal.SIGKILL) for process in doomed])
            runner.wait(120)
        story = f"run {tally['runs']} of seed {SEED}: {victims}"
        eventually(lambda: not either.processes(), 30)
        after = either.call("game", "list").passed()
        assert saved_state(either) == before and not list(either.temp.iterdir()), story + after.err
        tally["finished by the next command"] += "now put back" in after.text
        tally.update(["runs", "SIGKILL to " + ", ".join(victims) if is_in_time else "too late"])
    either.run(*words).passed()
    print_tally(RUNS_UNDER_WINE, tally)
