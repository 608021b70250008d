"""Crashes, hangs and kills, and what the player keeps."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from portable_game import descendants, program_of, send
from support import BUILD, EXAMPLES, NOBODY, RACE, User, case, command, contents, eventually, wait_ms


@pytest.mark.parametrize("isolation, starts", [("snapshot", 1), ("shared", 7)])
def test_a_lost_game_fails_one_test_only(user: User, isolation: str, starts: int) -> None:
    causes = {
        "crash": "crashed (SIGSEGV)",
        "hang": "hung: no frame for 3 s",
        "quit": "quit with code 0",
        "fault": "the mod probe faulted: SIGSEGV",
        "throw": "the mod probe faulted: thrown on purpose",
        "crash_at_exit": "crashed (SIGSEGV) during shutdown",
    }
    tests = []
    for how in causes:
        tests += [
            case(how, command("probe.soon", how), wait_ms(1000), env=RACE, checks=[]),
            case(f"after_{how}", wait_ms(1000), env=RACE),
        ]
    result = user.run(user.probe(*tests), "--isolation", isolation, "--hang-timeout", "3s")
    assert (result.code, result.report["game_starts"]) == (1, starts)
    for how, cause in causes.items():
        assert result.statuses[how] == "fail" and cause in result.tests[how]["reason"]
        assert result.statuses[f"after_{how}"] == "pass"
    crash = result.tests["crash"]["crash"]
    assert crash["signal"] == "SIGSEGV" and crash["log_tail"] and "shutdown" not in result.tests["crash"]["reason"]
    for how in ("crash", "fault"):
        assert re.search(
            r"write_through_null\(\)\+\w+ in probe.so \(.*probe.cpp:\d+\)", result.tests[how]["crash"]["stack"][0]
        )
    hung_at = "\n".join(result.tests["hang"]["crash"]["stack"])
    assert "misbehave" in hung_at and "MainLoop::run()" in hung_at
    assert not user.processes()


def test_a_flood_of_log_fails_its_test(user: User) -> None:
    result = user.run(user.probe(case("flood", command("probe.now", "flood")), case("next")))
    assert result.statuses == {"flood": "fail", "next": "pass"}
    assert "256 MiB" in result.tests["flood"]["reason"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_ended_runner_leaves_no_process_and_no_pass(user: User, how: signal.Signals) -> None:
    addon = user.probe(
        case("first"), case("stuck", command("probe.print", "stuck now"), command("probe.now", "hang"))
    )
    log = user.work / "out" / "batches" / "1" / "loader.log"
    with user.start("run", addon, "--out", "out") as runner:
        eventually(lambda: log.exists() and "stuck now" in log.read_text())
        runner.send_signal(how)
        assert runner.wait() == (130 if how == signal.SIGINT else -how)
    eventually(lambda: not user.processes(), 10)
    report = json.loads((user.work / "out" / "report.json").read_text())
    assert report["exit_code"] == 130
    assert [test["status"] for test in report["tests"]] == [
        "pass" if how == signal.SIGINT else "not_run",
        "not_run",
    ]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_what_the_game_has_started_does_not_outlive_a_killed_keeper(user: User, how: signal.Signals) -> None:
    addon = user.probe(case("stuck", command("probe.print", "stuck now"), command("probe.now", "hang")))
    log = user.work / "out" / "batches" / "1" / "loader.log"
    stranger = subprocess.Popen(["sleep", "600"], env={"MODPROOF_SANDBOX": str(user.temp / "modproof-sbx.others")})
    with stranger, user.start("run", addon, "--isolation", "fresh", "--out", "out") as runner:

        def named(start: str) -> list[int]:
            return [process for process in descendants(runner.pid) if program_of(process).startswith(start)]

        eventually(lambda: log.exists() and "stuck now" in log.read_text() and len(named("supertuxkart")) == 2)
        [keeper], [_, child] = named("modproof-keeper"), named("supertuxkart")
        send(keeper, signal.SIGKILL)
        eventually(lambda: keeper not in user.processes())
        runner.send_signal(how)
        assert runner.wait() != 0
        assert (child in user.processes()) == (how == signal.SIGKILL)
        user.call("game", "list").passed()
        left = user.processes()
        stranger.kill()
    assert left == [stranger.pid]


def test_a_runner_that_inherits_an_ignored_sigchld_still_sees_a_crash(user: User) -> None:
    user.program[:0] = ["env", "--ignore-signal=CHLD"]
    result = user.run(user.probe(case("crash", command("probe.now", "crash")), case("next")))
    assert result.statuses == {"crash": "fail", "next": "pass"} and "SIGSEGV" in result.tests["crash"]["reason"]


def test_the_game_reaches_neither_the_players_files_nor_a_server(user: User) -> None:
    save = user.home / ".config" / "supertuxkart" / "config-0.10" / "players.xml"
    save.parent.mkdir(parents=True)
    save.write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        result = user.run(
            user.probe(
                case(
                    "probe",
                    command("probe.write", str(save), to="outside"),
                    command("probe.write", "note", to="inside"),
                    command("probe.connect", server.getsockname()[1], to="connected"),
                )
            )
        ).passed()
    # On a kernel without these guards, the report must say so.
    held = result.report["batches"][0]["sandbox"]
    assert result.tests["probe"]["values"] == {
        "inside": True,
        "outside": held["fence"] == "none",
        "connected": held["network"] == "open",
    }
    assert (save.read_text() == "mine") == (held["fence"] != "none")


def test_an_ordinary_user_keeps_their_profile(user: User) -> None:
    place = user.root / "mod tools à"
    for part in ("bin", "lib"):
        shutil.copytree(BUILD / part, place / part)
    for example in ("heavy-karts", "short-cup"):
        shutil.copytree(EXAMPLES / example, user.work / f"{example} ü")
    profile = user.home / ".config" / "supertuxkart" / "config-0.10"
    profile.mkdir(parents=True)
    (profile / "players.xml").write_text("<players/>")
    user.program = [str(place / "bin" / "modproof")]
    user.environ.update(XDG_CONFIG_HOME=str(user.home / ".config"), MODPROOF_DATA_DIR=str(user.root / "data"))
    if os.geteuid() == 0:
        subprocess.run(["chown", "-R", "65534:65534", user.root], check=True)
        user.program = NOBODY + user.program

    before = contents(user.home), contents(user.work / "short-cup ü")
    result = user.run("heavy-karts ü", Path("short-cup ü") / "tests" / "career.test.json").passed()
    assert result.tests["a_challenge_still_earns_points"]["saves"]
    assert (contents(user.home), contents(user.work / "short-cup ü")) == before


def test_out_overwrites_only_an_earlier_report(user: User) -> None:
    addon = user.addon(case("a"))
    precious = user.work / "batches" / "precious"
    precious.parent.mkdir()
    precious.write_text("")
    assert user.call("run", addon, "--out", ".").code == 2 and precious.exists()
    (user.work / "report.json").write_text("{}")
    assert user.call("run", addon, "--out", ".").code == 2 and precious.exists()
    assert [user.call("run", addon, "--out", "again").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["junit.xml", "report.json"])
def test_another_tools_result_is_never_replaced(user: User, name: str) -> None:
    user.mod("")
    user.call("run", "m", "--out", "out").passed()
    user.files({"out/batches/notes.txt": "mine"})
    user.call("run", "m", "--out", "out").passed()
    theirs = '<testsuite name="busted"/>' if name == "junit.xml" else user.call("plan", "m", "--json").out
    user.files({f"out/{name}": theirs})
    before = contents(user.work / "out")
    for words in (["run", "m"], ["run", "missing"], ["merge", user.run("m").folder]):
        result = user.call(*words, "--out", "out")
        assert result.code == 2 and f"{name} is no part of a report" in result.err
    assert contents(user.work / "out") == before and before[Path("batches/notes.txt")] == b"mine"
