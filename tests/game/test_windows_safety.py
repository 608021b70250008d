"""Crashes, hangs, kills and launchers, with a Windows game under both runners."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from support import BUILD, STOCK, Json, case, eventually, state_of, wait_ms
from test_steam import running_steam
from wine import BUILT, WINDOWS_PYTHON, WineUser

SAVE = {"key": {"press": "space"}}
SAVED = [{"value": "score", "is": 1}]


def trouble(name: str, number: int) -> Json:
    return case(name, {"set": {"trouble": number}}, wait_ms(100))


def in_place(pack: Json) -> None:
    pack |= {"saves": "{game}/saves", "guarded": ["{game}/saves/"]}
    pack["launch"]["arguments"] = ["portable"]


def with_players_saves(user: WineUser) -> Json:
    (saves := user.game.parent / "saves").mkdir()
    (saves / "score.txt").write_text("1000")
    (saves / "slot ü").write_text("precious")
    return saved_state(user)


def saved_state(user: WineUser) -> Json:
    """Windows keeps dates to 100 ns."""
    return {
        path: (mode, detail and (detail[0], detail[1] // 100))
        for path, (mode, _, detail) in state_of(user.game.parent).items()
    }


@contextmanager
def endless_run(user: WineUser) -> "Iterator[subprocess.Popen[str]]":
    addon = user.addon(case("endless", SAVE, wait_ms(1e9), timeout_s=1e7), defaults=STOCK)
    with user.start("run", addon, *user.stand_in(in_place), "--out", "out") as runner:
        try:
            log = user.work / "out/batches/1/loader.log"
            eventually(lambda: log.exists() and "saved 1" in log.read_text())
            yield runner
        finally:
            runner.kill()


def test_each_way_to_go_down(either: WineUser) -> None:
    names = ["crash", "abort", "quit", "hang", "overflow", "thread"]
    addon = either.addon(
        *(trouble(name, number + 1) for number, name in enumerate(names)),
        case("fine", wait_ms(100)),
        defaults=STOCK,
    )
    others = [name for name in names if name != "hang"]
    result = either.run(addon, *either.stand_in(), *(f"--id={name}" for name in [*others, "fine"]))
    assert result.statuses == {**dict.fromkeys(others, "fail"), "fine": "pass"}, result.text
    signals = {"crash": "SIGSEGV", "abort": "SIGABRT", "overflow": "SIGSEGV", "thread": "SIGSEGV"}
    for name, expected in signals.items():
        assert f"the game crashed ({expected}) in step 2" in result.tests[name]["reason"]
        assert any("in stand-in.exe" in place for place in result.tests[name]["crash"]["stack"])
    assert result.tests["crash"]["crash"]["stack"][0].startswith("write_through_null+")
    assert "the game quit with code 7" in result.tests["quit"]["reason"]
    hang = either.run(addon, *either.stand_in(), "--id=hang", "--hang-timeout", "3s").tests["hang"]
    assert "the game hung" in hang["reason"] and "hanging" in hang["crash"]["log_tail"]
    assert any("in stand-in.exe" in place for place in hang["crash"]["stack"])


@pytest.mark.parametrize(
    "victims", [["modproof"], ["stand-in"], ["modproof", "modproof-keeper", "stand-in"]], ids="+".join
)
@pytest.mark.guards
def test_a_kill_leaves_the_saves_as_they_were(either: WineUser, victims: list[str]) -> None:
    before = with_players_saves(either)
    with endless_run(either) as runner:
        # On Linux, only the game sees the test's files.
        has_journal = saved_state(either) != before
        assert has_journal == either.program[-1].endswith(".exe")
        doomed = [runner.pid if name == "modproof" else either.named(name)[0] for name in victims]
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for process in doomed:
                os.kill(process, number)
        assert runner.wait(60) == (1 if victims == ["stand-in"] else -signal.SIGKILL)
    eventually(lambda: not either.processes())
    if len(victims) > 1:
        assert ("now put back" in either.call("game", "list").text) == has_journal
    assert saved_state(either) == before, (either.work / "out/batches/1/loader.log").read_text()


@pytest.mark.parametrize("has_loader", [False, True])
def test_a_game_that_starts_itself_anew(either: WineUser, has_loader: bool) -> None:
    def relaunches(pack: Json) -> None:
        pack["launch"]["launcher"] = {"program": "{program}", "arguments": ["relaunch"]}

    if has_loader:
        shutil.copy(BUILT / "loader.dll", either.game.parent / "version.dll")
    before = saved_state(either)
    checks = [*SAVED, {"log": f"^has a version: {0 if has_loader else 1}$", "count": 1}]
    addon = either.addon(case("saves", SAVE, checks=checks), trouble("crash", 1), defaults=STOCK)
    result = either.run(addon, *either.stand_in(relaunches))
    assert result.statuses == {"saves": "pass", "crash": "fail"}, result.text
    assert "the game crashed (SIGSEGV)" in result.tests["crash"]["reason"]
    assert saved_state(either) == before and not (either.profile / "AppData/Roaming/Stand-in").exists()


def test_a_launcher_that_is_running_already(on_windows: WineUser) -> None:
    def asks_steam(pack: Json) -> None:
        pack["launch"]["launcher"] = {"program": "{game}/../steam/steam.exe", "arguments": ["steam://run/480"]}

    (on_windows.root / "steam").mkdir()
    shutil.copy(BUILT / "steam.exe", on_windows.root / "steam")
    addon = on_windows.addon(case("saves", SAVE, checks=SAVED), defaults=STOCK)
    with running_steam(on_windows):
        on_windows.run(addon, *on_windows.stand_in(asks_steam)).passed()
        shutil.copy(BUILT / "loader.dll", on_windows.game.parent / "version.dll")
        result = on_windows.run(addon, *on_windows.stand_in(asks_steam))
    assert result.code == 2 and "a second copy was started outside the test" in result.text, result.text


def test_paths_of_over_260_characters(either: WineUser) -> None:
    with_players_saves(either)
    (deep := either.game.parent / "saves" / ("a" * 200) / ("b" * 200)).mkdir(parents=True)
    (deep / "slot").write_text("precious")
    before = saved_state(either)
    addon = either.addon(
        case("saves", SAVE, checks=SAVED),
        name="/".join(["c" * 150, "d" * 150, "m"]),
        defaults=STOCK,
        manifest={"id": "m"},
    )
    either.run(addon, *either.stand_in(in_place)).passed()
    assert saved_state(either) == before
    assert b"longPathAware" in (BUILD / "bin/modproof.exe").read_bytes()


def test_the_self_test(either: WineUser) -> None:
    systems = either.json("doctor", "--self-test")["self_test"]
    parts = ["start", "clock", "input", "capture", "crash", "kill", "put-back", "long paths"]
    assert list(systems) == (["windows"] if either.is_native else ["linux", "windows"])
    for rows in systems.values():
        assert {row["name"]: row["status"] for row in rows} == dict.fromkeys(parts, "ok")
    assert not list(either.home.rglob("modproof/*")) and not list(either.work.iterdir())


def test_a_self_test_that_fails(on_linux: WineUser) -> None:
    on_linux.environ["WINE"] = "/bin/false"
    result = on_linux.call("doctor", "--self-test")
    assert result.code == 1 and "PROBLEM  start" in result.out and result.out.count("not tried") == 7, result.text


@pytest.mark.conda
def test_a_file_that_is_locked_for_a_while_is_put_back(on_windows: WineUser) -> None:
    user, before = on_windows, with_players_saves(on_windows)
    user.call("launch", "--test-host", *user.stand_in(in_place)).passed()
    user.call("send", "key", '{"press": "space"}').passed()
    script = "import _winapi, sys, time; _winapi.CreateFile(sys.argv[1], 1 << 31, 0, 0, 3, 0, 0)"
    script += "; print(flush=True); time.sleep(3)"
    words = ["wine", str(WINDOWS_PYTHON), "-c", script, str(user.game.parent / "saves/score.txt")]
    pipes: Json = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(words, env=user.environ, **pipes) as scanner:
        assert scanner.stdout and scanner.stdout.readline()
        assert "not put back" not in user.call("stop").passed().text
    assert saved_state(user) == before


def test_one_run_at_a_time_and_never_the_players_game(either: WineUser) -> None:
    before = with_players_saves(either)
    flags = either.stand_in(in_place)
    quick = either.addon(case("quick", SAVE, checks=SAVED), name="quick", defaults=STOCK)
    with endless_run(either) as first:
        assert either.run(quick, *flags, "--wait", "0").code == 3
        either.run(quick, *flags, "--take-over").passed()
        assert first.wait(60) == 130
    assert saved_state(either) == before

    with either.play("idle"):
        result = either.run(quick, *flags, "--wait", "0")
        assert result.code == 3 and "which this modproof did not start" in result.text
        assert either.named("stand-in")
