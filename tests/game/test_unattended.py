"""It can be left alone: hang-ups, Ctrl-Z, Ctrl-C, full disks, floods and watching."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from portable_game import descendants, send
from support import SMALL_WORLD, User, case, command, eventually, wait_ms

WAITING = case("t", command("console", "print('waiting')"), {"wait": {"value": "go", "is": True}}, env=SMALL_WORLD)
LOOKS = """go = false core.register_globalstep(function() go = io.open(core.get_worldpath() .. "/go") ~= nil end)"""


def has_open(process: int, file: Path) -> bool:
    try:
        return any(link.readlink() == file for link in Path(f"/proc/{process}/fd").iterdir())
    except FileNotFoundError:  # it has closed another file meanwhile
        return False


def await_waiting(user: User) -> None:
    log = user.work / "out/batches/1/loader.log"
    eventually(lambda: log.exists() and "waiting" in log.read_text())


def let_go(user: User) -> None:
    (next(user.temp.glob("*/home/world")) / "go").touch()


@pytest.mark.parametrize("has_nohup", [True, False])
def test_a_hang_up(user: User, has_nohup: bool) -> None:
    user.program[:0] = ["nohup"] if has_nohup else ["env", "--default-signal=HUP"]
    with user.start("run", user.mod(LOOKS, WAITING), "--realtime", "--out", "out") as runner:
        await_waiting(user)
        runner.send_signal(signal.SIGHUP)
        if has_nohup:
            let_go(user)
        assert runner.wait() == (0 if has_nohup else 130)


@pytest.mark.parametrize("whole_tree", [False, True])
def test_standing_still_is_no_hang(user: User, whole_tree: bool) -> None:
    with user.start(
        "run", user.mod(LOOKS, WAITING), "--realtime", "--hang-timeout", "3s", "--out", "out"
    ) as runner:
        await_waiting(user)
        stopped = [runner.pid, *descendants(runner.pid) * whole_tree]
        for number, pause in ((signal.SIGSTOP, 4), (signal.SIGCONT, 0)):
            for process in stopped:
                send(process, number)
            time.sleep(pause)
        let_go(user)
        assert runner.wait() == 0, runner.communicate()


@pytest.mark.parametrize("verb", ["plan", "run", "capture", "backup"])
def test_ctrl_c_while_files_are_read(user: User, verb: str) -> None:
    user.mod("", case("t", env={**SMALL_WORLD, "fixture": "f"}))
    endless = 1 << 40
    files = {"save/world.mt": {"size": endless, "sha256": "0"}}
    user.files(
        {"m/tests/f/save/world.mt": "", "m/tests/f/fixture.json": {"schema": 1, "name": "f", "files": files}}
    )
    file = user.work / "m/tests/f/save/world.mt"
    if verb == "backup":
        (user.home / ".minetest/worlds").mkdir(parents=True)
        file = file.rename(user.home / ".minetest/worlds/map")
    os.truncate(file, endless)
    words = {
        "capture": ["fixture", "capture", "g", "--from", "m/tests/f"],
        "backup": ["saves", "backup", "--game", "luanti"],
    }
    with user.start(*words.get(verb, [verb, "m"])) as runner:
        eventually(lambda: has_open(runner.pid, file))
        runner.send_signal(signal.SIGINT)
        assert runner.wait(30) == 130
    assert not list(user.home.glob(".local/share/modproof/backups/luanti/*"))


def test_too_many_tests_are_refused(user: User) -> None:
    result = user.call("plan", user.mod("", *(case(name, env=SMALL_WORLD) for name in "abc")), "--repeat", 100_000)
    assert result.code == 2 and "more than the limit of 200000" in result.err


@pytest.mark.parametrize("sink", ["> /dev/full", ">&-"])
def test_output_that_is_lost_is_an_error(user: User, sink: str) -> None:
    user.mod("")
    for line in ("run m --json", "run m", "schema suite", "--help"):
        result = user.shell(f"modproof {line} {sink}")
        assert result.returncode == 2 and "the output could not be written" in result.stderr, line
    assert user.shell("set -o pipefail; modproof run m | true").returncode == 0


def test_a_folder_whose_name_is_not_utf8_is_named_as_the_cause(user: User) -> None:
    user.mod("", name=os.fsdecode(b"lat\xe9n/m"))
    assert "is not UTF-8: rename" in user.run(os.fsdecode(b"lat\xe9n/m")).tests["t"]["reason"]


def test_a_launched_game_that_floods_its_log_is_ended(user: User) -> None:
    shout = 'function() for _ = 1, 2000 do print(("x"):rep(1e4)) end end'
    user.mod(f"function flood() core.register_globalstep({shout}) end")
    log = user.json("launch", "--addon", "m", "--headless", "--test-host")["log"]
    user.call("send", "call", "flood").passed()
    eventually(lambda: not user.processes())
    assert os.path.getsize(log) < 400 << 20 and "has ended" in user.call("send", "ping").err
    assert subprocess.run(["grep", "-q", "more than the limit of 256 MiB", log]).returncode == 0


@pytest.mark.parametrize(
    "sink", ["> results.txt 2>&1", "2>&1 | tee results.txt", "--json 2>/dev/null | cat > results.txt"]
)
def test_watching_is_set_off_by_an_edit_and_not_by_its_own_output(user: User, sink: str) -> None:
    user.work = user.mod("", case("t", wait_ms(50), env=SMALL_WORLD))
    user.environ["MODPROOF_DATA_DIR"] = str(user.work / "data")
    user.program = ["bash", "-c", f'"$0" "$@" {sink}', *user.program]

    def runs_when_settled(least: int) -> int:
        eventually(lambda: len(list(user.work.glob("modproof-out/*/batches"))) >= least)
        time.sleep(3)
        return len(list(user.work.glob("modproof-out/*")))

    with user.start("run", "--watch", start_new_session=True) as runner:
        try:
            assert runs_when_settled(1) == 1
            (user.work / "init.lua").write_text("edited = true")
            assert runs_when_settled(2) == 2
        finally:
            os.killpg(runner.pid, signal.SIGINT)


def test_a_night_in_a_sandbox_leaves_the_players_world_alone(user: User) -> None:
    (user.home / ".minetest/worlds/mine").mkdir(parents=True)
    user.mod("")
    user.files({"night.json": {"suites": [{"file": "m"}]}})
    assert "never sees your saves" in user.call("overnight", "night.json").passed().out
    assert not (user.home / ".local/share/modproof/backups").exists()
