"""The test host's protocol, through the Python client and through a bare socket."""

import json
import os
import re
import shutil
import signal
import socket
import stat
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest
from modproof import Client, CommandError, Unreachable
from support import BUILD, GAME, NOBODY, RACE, ROOT, Json, User, eventually, install_mod


@dataclass
class Launched:
    pid: int
    endpoint: str
    log: Path
    addon: Path
    client: Client

    def error(self, *request: Json, **options: Json) -> str:
        with pytest.raises(CommandError) as caught:
            self.client.send(*request, **options)
        return str(caught.value)


class Wire:
    def __init__(self, endpoint: str) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(60)
        self.socket.connect(endpoint)
        self.lines = self.socket.makefile("rb")

    def send(self, *requests: Json) -> None:
        self.socket.sendall(
            b"".join((r if isinstance(r, bytes) else json.dumps(r).encode()) + b"\n" for r in requests)
        )

    def receive(self) -> Json:
        return json.loads(self.lines.readline())

    def close(self) -> None:
        self.lines.close()
        self.socket.close()


@pytest.fixture
def game(user: User) -> Iterator[Launched]:
    addon = user.probe()
    install_mod("edition_1", addon / "native", "edition")
    install_mod("for_another_game", addon / "native")
    launch = user.json("launch", "--addon", addon, "--test-host", "--headless", "--env", json.dumps(RACE))
    with Client(launch["endpoint"]) as client:
        yield Launched(launch["pid"], launch["endpoint"], Path(launch["log"]), addon, client)


def test_the_built_in_commands(game: Launched) -> None:
    send = game.client.send
    assert send("ping") == "pong"
    assert game.log.with_name("testhost.pipe").read_text() == game.endpoint
    assert game.endpoint.endswith(f"/modproof-{game.pid}")
    status = send("status")
    assert (status["game"], status["modsStarted"]) == ("supertuxkart", True)
    assert [(mod["name"], mod["state"], mod["fault"]) for mod in send("mods")] == [
        ("edition", "running", None),
        ("probe", "running", None),
    ]
    assert "made for another-game" in status["notLoaded"][0]["fault"]
    assert send("wait-frames", 5) >= status["frame"] + 5
    send("probe.print", "the last line")
    assert send("log", 1) == ["the last line"] and len(send("log")) == 50

    assert [send("object-count", name) for name in ("kart", "player_kart", "ai_kart")] == [4, 1, 3]
    kart = send("instance-get", "kart", 1, "id")
    assert send("instance-set", kart, "nitro", 2.5) == send("instance-get", "kart", 1, "nitro") == 2.5
    assert send("call", "kart.set_nitro", 4, as_=kart) is None and send("read", "car[1].nitro") == 4
    send("call", "kart.set_nitro", 6, as_="current")
    assert send("read", "car[player].nitro") == 6 and send("set", "car[0].nitro", 1) == 1
    assert (
        send("builtin", "to_upper_case", "abc") == "ABC"
        and send("builtin", "time_to_string", 61.5, 1, True, False) == "01:01.5"
    )
    assert send("global-set", "race.difficulty", 1) == send("global-get", "race.difficulty") == 1
    assert "speed" in [variable["name"] for variable in send("vars", "kart")]
    assert {"kind": "event", "name": "probe.ping", "help": "asked for"} in send("find", "PING")

    assert send("wait", {"event": "race.start"})["event"] == "race.start"
    assert len(send("sample", "car[0].speed", "for_s=1", "every_ms=250")) == 5
    assert send("assert", "value", "car[0].speed", "greater_than=1") is True
    assert "expected less than 1" in game.error("assert", "value", "car[0].speed", "less_than=1")
    send("session", "time_trial", "abyss")
    assert "stale" in game.error("instance-get", kart, "speed") and "stale" in game.error(
        "call", "kart.get_speed", as_=kart
    )


def test_the_docs_name_every_command(game: Launched) -> None:
    docs = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    commands = [
        entry for entry in game.client.send("list-commands") if entry["owner"] in ("modproof", "supertuxkart")
    ]
    assert len(commands) > 30
    assert [entry["name"] for entry in commands if not re.search(f"`{entry['name']}[ `]", docs)] == []


def test_spy_logs_calls_and_changes_until_it_is_off(game: Launched) -> None:
    send = game.client.send
    send("spy", "kart.update")
    assert send("spy", "probe.count") == ["kart.update", "probe.count"]
    send("probe.add")
    send("wait-frames", 3)
    assert send("spy", "off") == []
    log = game.log.read_text()
    assert log.count("[spy] kart.update(1)") >= 16 and "[spy] probe.count: 0 -> 1" in log
    send("wait-frames", 3)
    assert game.log.read_text().count("[spy]") == log.count("[spy]")
    assert "no function has that name" in game.error("spy", "nothing")


def test_eight_clients_get_only_their_own_answers(game: Launched) -> None:
    def converse(number: int) -> list[Json]:
        wire = Wire(game.endpoint)
        wire.send(*({"id": turn, "cmd": "probe.echo", "args": [number, turn]} for turn in range(500)))
        return [wire.receive() for _ in range(500)]

    with ThreadPoolExecutor(8) as pool:
        for number, replies in enumerate(pool.map(converse, range(8))):
            assert replies == [{"id": turn, "ok": True, "result": [number, turn]} for turn in range(500)]


def test_an_expired_request_never_runs(user: User, game: Launched) -> None:
    freezer = Wire(game.endpoint)
    freezer.send({"cmd": "probe.print", "args": ["freezing"]}, {"cmd": "probe.freeze", "args": [5000]})
    freezer.receive()
    assert game.error("probe.add", timeout=0).startswith("expired:")
    assert user.call("send", "--timeout", 1, "probe.add").code == 3
    assert freezer.receive()["ok"]
    assert game.client.send("read", "probe.count") == 0
    assert game.error("wait-frames", 10**6, timeout=1).startswith("timed out:")

    os.kill(game.pid, signal.SIGSTOP)
    assert user.call("send", "--timeout", 1, "probe.add").code == 3
    os.kill(game.pid, signal.SIGCONT)
    game.client.send("wait-frames", 10)
    assert game.client.send("read", "probe.count") == 0


def test_bad_requests_get_errors_and_the_game_plays_on(game: Launched) -> None:
    wire = Wire(game.endpoint)
    for line, message in (
        (b"{nonsense", "bad JSON"),
        (b"x" * (2 << 20), "1 MiB"),
        (b"[" * 100000, "limit of 64"),
        (b"[1]", "an object"),
        (b'{"cmd":7}', "must name a command"),
        (b'"\xff"', "UTF-8"),
        (b'{"cmd":"ping","args":3}', "must be a list"),
    ):
        wire.send(b"", b" \r", line)
        reply = wire.receive()
        assert (reply["id"], reply["ok"]) == (None, False) and message in reply["error"]
    wire.send({"id": {"any": ["value"]}, "cmd": "ping"})
    assert wire.receive() == {"id": {"any": ["value"]}, "ok": True, "result": "pong"}

    for request, message in (
        (["pnig"], 'did you mean "ping"?'),
        (["log", "many"], "usage: log [n]"),
        (["instance-get", "kart"], "too few"),
        (["instance-get", "kart", 9, "speed"], "there are 4"),
        (["call", "kart.set_nitro"], "takes 1 argument"),
        (["call", "kart.set_nitro", "x"], "a number"),
        (["global-set", "race.difficulty", 9], "from 0 to 3"),
        (["pad", "a"], "needs graphics"),
        (["probe.now", "throw"], "thrown on purpose"),
        (["probe.now", 1], "expected text"),
        (["probe.claim", "ping"], "reserved"),
    ):
        assert message in game.error(*request)
    assert "<cut: deeper than 8>" in str(game.client.send("probe.nested", 20))
    assert game.client.send("probe.list", 10005)[10000:] == ["<cut: 5 more items>"]

    leaver, deaf = Wire(game.endpoint), Wire(game.endpoint)
    leaver.send({"cmd": "wait-frames", "args": [5]})
    leaver.socket.sendall(b'{"cmd":"pi')
    leaver.close()
    with pytest.raises(ConnectionError):
        for _ in range(1000):
            deaf.send({"cmd": "probe.echo", "args": ["x" * 500000]})
    assert game.client.send("wait-frames", 10) > 0
    assert all(mod["state"] == "running" for mod in game.client.send("mods"))


@pytest.mark.parametrize("how, fault", [("fault", "SIGSEGV"), ("abort", "SIGABRT")])
def test_a_mod_faults_alone_until_it_is_reloaded(game: Launched, how: str, fault: str) -> None:
    assert fault in game.error("probe.now", how) and fault in game.error("probe.add")
    assert {mod["name"]: mod["state"] for mod in game.client.send("mods")} == {
        "edition": "running",
        "probe": "faulted",
    }
    assert game.client.send("edition.number") == 1001 and game.client.send("wait", "frames", 5)
    assert game.client.send("reload", "probe") == {"name": "probe", "state": "running", "fault": None}
    assert game.client.send("probe.add") == 1
    assert "SIGSEGV" in game.error("probe.recurse") and game.client.send("reload", "probe")["state"] == "running"


def test_a_hundred_reloads_leave_one_copy_with_the_new_code(game: Launched) -> None:
    for turn in range(100):
        edition = 2 - turn % 2
        install_mod(f"edition_{edition}", game.addon / "native", "edition")
        assert game.client.send("reload", "edition")["state"] == "running"
        assert game.client.send("edition.number") == edition * 1000 + 1
    assert [entry["name"] for entry in game.client.send("list-commands") if entry["owner"] == "edition"] == [
        "edition.number"
    ]
    assert len(set(re.findall(r"/.*/edition\.so", Path(f"/proc/{game.pid}/maps").read_text()))) == 1


def test_the_endpoint_is_closed_to_other_users(user: User, game: Launched) -> None:
    endpoint = Path(game.endpoint)
    assert stat.S_IMODE(endpoint.stat().st_mode) == 0o600
    if os.geteuid() != 0:
        return  # only root can be somebody else
    # With the files' modes out of the way, the host's own check of the peer remains.
    for path in (endpoint, *endpoint.parents[:4]):
        path.chmod(0o777)
    script = (
        "import socket, sys; s = socket.socket(socket.AF_UNIX); s.connect(sys.argv[1]); s.settimeout(30); "
        "print(s.recv(99))"
    )
    stranger = subprocess.run(
        [*NOBODY, sys.executable, "-c", script, endpoint], capture_output=True, text=True, cwd="/"
    )
    assert stranger.stdout == "b''\n", stranger.stderr


def test_commands_that_touch_the_game_wait_for_it_to_load(user: User) -> None:
    # The game stops while it loads, on a file that is a pipe with no writer.
    addon = user.addon()
    os.mkfifo(addon / "data" / "kart_characteristics.xml")
    pipe = user.home / ".local/share/modproof/launch/output/testhost.pipe"
    with user.start("launch", "--addon", addon, "--test-host", "--headless", "--timeout", "4s") as launcher:
        eventually(pipe.exists)
        with Client(pipe.read_text()) as client:
            assert client.send("ping") == "pong" and client.send("status")["modsStarted"] is False
            with pytest.raises(CommandError, match="^global-get: the game is still loading its assets$"):
                client.send("global-get", "race.cars")
        assert launcher.wait() == 1
    assert not user.processes()


def test_with_the_switch_off_mods_load_and_there_is_no_endpoint(user: User) -> None:
    launch = user.json(
        "launch", "--addon", user.probe(), "--headless", "--env", json.dumps(RACE), "--wait-for", "cars: 4"
    )
    log = Path(launch["log"]).read_text()
    assert "test host off" in log and "[probe] loaded without the test host" in log
    assert launch["endpoint"] is None and not list(user.temp.rglob(f"modproof-{launch['pid']}"))
    assert user.call("send", "ping").code == 2


@pytest.mark.guards
def test_the_marker_switches_on_a_game_that_modproof_did_not_start(user: User) -> None:
    folder = user.work / "game"
    install_mod("probe", folder / "modproof" / "mods")
    shutil.copy(GAME, folder)
    marker = folder / "modproof" / "testhost.enable"
    marker.write_text("")
    shutil.copytree(ROOT / "games/supertuxkart/profile", user.home / ".config/supertuxkart/config-0.10")
    pipe = user.home / ".local/share/modproof/play/supertuxkart/testhost.pipe"
    environ = {**user.environ, "LD_LIBRARY_PATH": str(BUILD / "lib/modproof"), "LD_PRELOAD": "libmodproof-host.so"}
    offline = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--map-current-user", "--net"]
    with subprocess.Popen(
        [*offline, folder / "supertuxkart", "--no-graphics", "--no-sound"],
        env=environ,
        cwd=user.home,
        stdout=subprocess.DEVNULL,
    ) as process:
        try:
            eventually(pipe.exists)
            with Client(pipe.read_text()) as client:
                assert client.wait_for(lambda: client.send("probe.add")) == 1
        finally:
            process.kill()
    launch = user.json("launch", "--game-dir", folder, "--headless")
    assert not marker.exists() and "test host off" in Path(launch["log"]).read_text()


def test_the_python_client_finds_the_launch_and_reports_trouble(
    user: User, game: Launched, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("MODPROOF_DATA_DIR", str(user.home / ".local/share/modproof"))
    with Client() as client:
        assert client.wait_for(lambda: client.send("probe.add") >= 3) and client.send("read", "probe.count") == 3
        with pytest.raises(TimeoutError, match="unknown value path"):
            client.wait_for(lambda: client.send("read", "nothing"), timeout=0.1)
        user.call("stop").passed()
        with pytest.raises(Unreachable):
            client.send("ping")
    with pytest.raises(Unreachable):
        Client()
