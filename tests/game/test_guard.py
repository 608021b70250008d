"""The lock, the journal, launchers and backups."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from portable_game import HANG, TINY, PortableGame, descendants, playing, send
from support import EXAMPLES, GAME, GAME_DATA, KARTS, User, case, command, eventually, holders_of, state_of

pytestmark = pytest.mark.alone


@contextmanager
def stuck_run(user: User, game: PortableGame, flags: list[object]) -> Iterator[subprocess.Popen[str]]:
    log = user.work / "stuck" / "batches" / "1" / "loader.log"
    shutil.rmtree(user.work / "stuck", ignore_errors=True)
    with user.start("run", game.suite("stuck", HANG), *flags, "--out", "stuck") as runner:
        try:
            eventually(lambda: log.exists() and "stuck now" in log.read_text())
            yield runner
        finally:
            runner.kill()


def cut_the_power(runner: subprocess.Popen[str]) -> None:
    everything = [runner.pid, *descendants(runner.pid)]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in everything:
            send(process, number)
    runner.wait()


@pytest.fixture(params=[pytest.param("overlay", marks=pytest.mark.guards), "journal"])
def guard(request: pytest.FixtureRequest, user: User) -> str:
    if request.param == "journal":
        user.without("namespaces")
    return request.param


def test_an_ordinary_users_game_folder_is_as_it_was(user: User, guard: str) -> None:
    game = PortableGame(user)
    suite = game.suite("s", playing("a"), playing("b"), playing("wrong", [{"value": "sees", "is": True}]))
    flags, through = game.flags(), game.flags("through", {"program": "{game}/minetestserver"})
    user.become_ordinary()
    game.note_state()
    dates = [folder.stat().st_mtime_ns for folder in (game.folder, game.world, game.folder / "games")]
    for choice in (through, flags):
        result = user.run(suite, *choice)
        assert result.statuses == {"a": "pass", "b": "pass", "wrong": "fail"}, result.text
        assert result.report["batches"][0]["sandbox"]["saves"] == guard
        assert game.is_as_before() and not list(game.claims.iterdir())
    assert dates == [folder.stat().st_mtime_ns for folder in (game.folder, game.world, game.folder / "games")]
    fixture = user.json("fixture", "capture", "f", "--id", "a")
    assert (Path(fixture["folder"]) / "save" / "career").read_text() == "of a test"


@pytest.mark.parametrize("ending", ["its end", "SIGTERM", "SIGKILL"])
def test_a_save_that_arrives_in_mid_run_is_kept_and_stays_private(user: User, guard: str, ending: str) -> None:
    game = PortableGame(user)
    waiting = command("console", "print('stuck now') repeat until has('go')")
    tests = [case("waits", {"wait": {"log": "stuck now"}}, env=TINY), playing("next")]
    tests[0]["steps"][:0] = [command("call", "leave", "map.txt"), waiting]
    log = user.work / "out/batches/1/loader.log"
    with user.start("run", game.suite("s", *tests), *game.flags(), "--out", "out") as runner:
        eventually(lambda: log.exists() and "stuck now" in log.read_text())
        assert game.is_as_before() == (guard == "overlay")
        (game.world / "from my laptop").write_text("ten hours")
        if ending == "its end":
            (next(user.temp.rglob("map.txt"), game.world / "map.txt").parent / "go").touch()
        else:
            runner.send_signal(signal.Signals[ending])
        said = runner.communicate()[1]
    said += user.call("game", "list").err
    assert (runner.returncode == 0) == (ending == "its end"), said
    assert not holders_of("ten hours", user.work)
    if guard == "overlay":
        (game.world / "from my laptop").unlink()
    else:
        [kept] = holders_of("ten hours", game.data / "backups")
        assert str(kept.parents[3]) in said and kept.parents[3].stat().st_mode & 0o77 == 0
    assert game.is_as_before()


def test_the_journal_keeps_no_twins_and_nothing_of_its_own(user: User) -> None:
    user.without("namespaces")
    game = PortableGame(user)
    flags = game.flags()
    result = user.run(game.suite("s", playing("a")), *flags).passed()
    [kept] = user.json("saves", "list", *flags)
    assert kept["reason"] == "found after a test" and kept["folder"] in result.err
    assert holders_of("of a test", Path(kept["folder"])) and not holders_of("register_node", Path(kept["folder"]))
    assert "GiB" not in result.err

    # It may be a save that a sync client has brought, however large it is.
    [large] = Path(kept["folder"]).glob("files/*/career")
    size = large.stat().st_size
    os.truncate(large, 2 << 30)
    other = game.suite("s", case("other", command("call", "leave", "x"), env=TINY))
    assert "take over 2 GiB" in user.run(other, *flags).passed().err
    assert large.stat().st_size == 2 << 30 and game.is_as_before()
    os.truncate(large, size)
    user.call("saves", "restore", kept["name"], *flags).passed()


def test_a_journal_of_version_1_is_put_back(user: User) -> None:
    game = PortableGame(user)
    flags, before = game.flags(), (game.world / "career").read_text()
    entry = game.claims / "journal" / "00001-20261226-110214"
    os.renames(user.json("saves", "backup", *flags)["folder"], entry)
    facts = {"programs": [str(game.program)], "folders": [str(game.folder)], "flags": "--game luanti"}
    (entry.parent / "game.json").write_text(json.dumps(facts))
    (game.world / "career").unlink()
    (game.world / "map.sqlite").write_text("played since")
    assert "now put back" in user.call("game", "list").err
    assert (game.world / "career").read_text() == before and not (game.world / "map.sqlite").exists()
    assert holders_of("played since", game.data / "backups") and not list(game.claims.iterdir())


@pytest.mark.guards
def test_an_addon_that_is_written_in_the_games_own_folder_gets_a_copy_too(user: User) -> None:
    game = PortableGame(user)
    flags = game.flags()
    game.suite("s", playing("a"), playing("b"))
    shutil.rmtree(game.folder / "games" / "tiny")
    addon = user.work = Path(shutil.move(game.addon(), game.folder / "games"))
    with (addon / "mods/ground/init.lua").open("a") as source:
        source.write('assert(io.open(core.get_modpath("ground") .. "/cache", "w")):close()')
    user.without("landlock")
    user.run(*flags).passed()
    user.call("launch", *flags, "--addon", ".", "--env", json.dumps(TINY), "--headless", "--test-host").passed()
    (addon / "mods/ground/init.lua").write_text("edition = 2")
    user.call("send", "reload", "tiny").passed()
    assert user.call("send", "read", "edition").out == "2\n" and not (addon / "mods/ground/cache").exists()


def test_an_addon_replaces_a_file_in_the_games_own_folder(user: User, guard: str) -> None:
    folder = user.root / "karts"
    (folder / "data").mkdir(parents=True)
    shutil.copy(GAME, folder)
    for entry in GAME_DATA.iterdir():
        (folder / "data" / entry.name).symlink_to(entry)

    def in_place(pack: dict) -> None:
        pack["addons"]["folders"]["data"]["to"] = "{data}"
        pack["launch"]["variables"]["SUPERTUXKART_DATADIR"] = "{game}"

    before, original = state_of(folder), (GAME_DATA / "kart_characteristics.xml").read_bytes()
    user.run(EXAMPLES / "heavy-karts", "--game", user.pack(in_place), "--game-dir", folder).passed()
    assert state_of(folder) == before and (GAME_DATA / "kart_characteristics.xml").read_bytes() == original


def test_an_addon_among_the_files_to_be_replaced_is_refused(user: User) -> None:
    game = PortableGame(user)
    game.suite("s", playing("a"))
    addon = Path(shutil.move(game.addon(), game.world))
    game.note_state()
    assert "which must stay" in user.run(addon, *game.flags()).tests["a"]["reason"]
    assert game.is_as_before()


def test_a_second_run_waits_gives_up_or_takes_over(user: User) -> None:
    game = PortableGame(user)
    flags, suite = game.flags(), game.suite("s", playing("a"))
    with stuck_run(user, game, flags) as first:
        busy = user.run(suite, *flags, "--wait", "0.2s")
        assert (busy.code, busy.statuses) == (3, {"a": "not_run"})
        assert f"in use by `modproof run` in {user.work} (process {first.pid}" in busy.err
        assert user.call("launch", *flags).code == user.call("saves", "restore", *flags).code + 1 == 3
        same_folder = user.call("run", suite, *flags, "--out", "stuck")
        assert same_folder.code == 2 and "another run is writing to stuck" in same_folder.err
        user.run(suite, *flags, "--take-over", "--wait", 0).passed()
        assert first.wait() == 130
    with stuck_run(user, game, flags) as first, user.start("run", suite, *flags) as second:
        assert second.stderr and "waiting up to 30 m" in second.stderr.readline()
        first.kill()
        assert second.wait() == 0
    assert game.is_as_before()


def test_a_run_with_another_data_folder_waits_until_all_is_back(user: User) -> None:
    user.without("namespaces")
    game = PortableGame(user, many_saves=2000)
    flags, suite = game.flags(), game.suite("s", playing("a"))
    with stuck_run(user, game, flags) as first:
        user.environ["MODPROOF_DATA_DIR"] = str(user.root / "other data")
        with user.start("run", suite, *flags) as second:
            assert second.stderr and "another data folder" in second.stderr.readline()
            first.kill()
            assert second.wait() == 0
    assert game.is_as_before()


def test_an_update_after_a_power_cut_stays(user: User) -> None:
    game = PortableGame(user)
    with stuck_run(user, game, game.flags("pack", {"program": "{game}/minetestserver"})) as runner:
        cut_the_power(runner)
    game.program.write_text("the update")
    user.call("game", "list").passed()
    assert game.program.read_text() == "the update" and state_of(game.folder).keys() == game.before[0].keys()


def test_a_linked_world_is_backed_up_and_a_night_does_not_replace_the_backup(user: User) -> None:
    worlds, elsewhere = user.home / ".minetest" / "worlds", user.root / "other disk"
    for folder in (worlds, elsewhere):
        folder.mkdir(parents=True)
    (worlds / "big").symlink_to(elsewhere)
    (elsewhere / "map").write_text("whole")
    user.call("saves", "backup", "--game", "luanti").passed()
    (elsewhere / "map").write_text("broken")
    user.call("overnight", EXAMPLES / "overnight.json", "--suites", "mesecons-circuits").passed()
    user.call("saves", "restore", "--game", "luanti").passed()
    assert (elsewhere / "map").read_text() == "whole" and (worlds / "big").is_symlink()


def test_a_launched_game_holds_the_lock_until_it_is_stopped(user: User) -> None:
    user.without("namespaces")
    game = PortableGame(user)
    flags, suite = game.flags(), game.suite("s", playing("a"))
    launch = ["launch", *flags, "--addon", game.addon(), "--env", json.dumps(TINY), "--headless", "--test-host"]
    user.call(*launch).passed()
    user.call("send", "call", "leave", "career").passed()
    assert "in use by `modproof launch`" in user.run(suite, *flags, "--wait", 0).err
    user.call("stop").passed()
    assert game.is_as_before() and not list(game.claims.iterdir())
    [kept] = user.json("saves", "list", *flags)
    assert next(Path(kept["folder"]).glob("files/*/career")).read_text() == "of a test"
    user.call(*launch).passed()
    user.run(suite, *flags, "--take-over").passed()
    assert game.is_as_before()


def test_the_players_own_game_is_named_and_left_alone(user: User) -> None:
    game = PortableGame(user)
    flags = game.flags()
    shutil.copy("/usr/bin/sleep", game.program)
    with subprocess.Popen([game.program, "600"]) as players:
        try:
            result = user.run(game.suite("s", playing("a")), *flags, "--take-over", "--wait", 0)
            assert result.code == 3 and f"process {players.pid}, which this modproof did not start" in result.err
            assert players.poll() is None
        finally:
            players.kill()


def test_what_the_player_saves_after_a_power_cut_is_kept(user: User) -> None:
    user.without("namespaces")
    game = PortableGame(user)
    flags = game.flags()
    with stuck_run(user, game, flags) as runner:
        cut_the_power(runner)
    assert not (game.world / "career").exists()
    (game.world / "career").write_text("played since")

    hidden = next(game.claims.glob("journal/*/aside/originals/career")).parents[1]
    hidden.rename(user.work / "aside")
    assert "is not there now" in user.call("game", "list").err
    assert "not put back yet" in user.run(game.suite("s", playing("a")), *flags).report["errors"][0]
    assert (game.world / "career").read_text() == "played since"
    (user.work / "aside").rename(hidden)

    news = user.call("game", "list").err
    assert "now put back" in news and game.is_as_before() and not list(user.temp.iterdir())
    user.call(*shlex.split(news.split("`")[1])[1:]).passed()
    assert (game.world / "career").read_text() == "played since"


@pytest.fixture
def launcher_pipe(user: User) -> Iterator[Path]:
    """A launcher that was running before us. It starts the program that a line names, with no environment."""
    pipe = user.root / "launcher.pipe"
    os.mkfifo(pipe)

    def serve() -> None:
        with open(os.open(pipe, os.O_RDWR)) as lines:
            while program := lines.readline().strip():
                subprocess.run([program], env={}, stdout=subprocess.DEVNULL, start_new_session=True)

    launcher = threading.Thread(target=serve, daemon=True)
    launcher.start()
    yield pipe
    pipe.write_text("\n")
    launcher.join()


def test_a_game_is_followed_through_its_launcher(user: User, guard: str, launcher_pipe: Path) -> None:
    game = PortableGame(user)
    ask = ["-c", 'echo "$0" > "$1"', "{game}/minetestserver", str(launcher_pipe)]
    flags = game.flags("pack", {"program": "sh", "arguments": ask, "writes": [str(launcher_pipe)]})
    suite = game.suite("s", playing("a"), HANG, playing("b"))
    for isolation in ("snapshot", "fresh"):
        result = user.run(suite, *flags, "--isolation", isolation, "--hang-timeout", "2s")
        assert result.statuses == {"a": "pass", "stuck": "fail", "b": "pass"}, result.text
        assert "the game hung" in result.tests["stuck"]["reason"] and result.tests["stuck"]["crash"]["stack"]
        assert game.is_as_before()
    with stuck_run(user, game, flags):
        second_start = subprocess.run([game.program], capture_output=True, text=True)
        assert "modproof is testing this game" in second_start.stderr
    eventually(lambda: not user.processes())
    assert game.is_as_before()

    launch = ["--addon", game.addon(), "--env", json.dumps(TINY), "--headless", "--test-host"]
    launched = user.json("launch", *flags, *launch)
    assert json.loads(user.call("send", "status").out)["pid"] == launched["pid"]
    user.call("stop").passed()
    assert game.is_as_before()

    # The log of that launch is still there, and says that the game is ready.
    (Path(launched["log"]).parent / "testhost.pipe").write_text(launched["endpoint"])
    idle = user.call("launch", *game.flags("idle", {"program": "true"}), *launch, "--timeout", "1s")
    assert idle.code == 1 and "the time ran out" in idle.err
    broken = user.run(suite, *game.flags("broken", {"program": "false"}))
    assert "quit with code 1 before the launcher started the game" in broken.tests["a"]["reason"]
    assert game.is_as_before()


def test_a_restore_keeps_what_it_replaces(user: User) -> None:
    assert "no saves to back up" in user.call("saves", "backup", *KARTS).passed().out
    assert user.call("saves", "restore", *KARTS).code == 2
    saves = user.home / ".config" / "supertuxkart" / "config-0.10"
    saves.mkdir(parents=True)
    (saves / "players.xml").write_text("monday")
    monday, backup = state_of(saves), user.json("saves", "backup", *KARTS)
    assert user.json("saves", "backup", *KARTS) == backup
    (saves / "players.xml").write_text("tuesday")
    (saves / "replay").write_text("new")
    tuesday = state_of(saves)

    replaced = user.json("saves", "restore", *KARTS)["replaced"]
    assert state_of(saves) == monday
    assert "already" in user.call("saves", "restore", *KARTS).passed().out
    user.call("saves", "restore", replaced["name"], *KARTS).passed()
    assert state_of(saves) == tuesday and len(user.json("saves", "list", *KARTS)) == 3

    manifest = Path(backup["folder"]) / "backup.json"
    (manifest.parent / "files" / "1" / "players.xml").write_text("rotten")
    assert "is damaged" in user.call("saves", "restore", *KARTS).err
    manifest.write_text(manifest.read_text().replace("config-0.10", "elsewhere"))
    assert "is no backup of" in user.call("saves", "restore", *KARTS).err
    assert state_of(saves) == tuesday and list(saves.parent.iterdir()) == [saves]
