"""Full disks, limits, hostile names, and files as people save them."""

import json
import os
import resource
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from portable_game import TINY, PortableGame, playing
from support import BUILD, EXAMPLES, KARTS, NOBODY, User, case, command, older_kernel, state_of

MIB = 1 << 20


def with_small_disk(user: User, folder: Path, kilobytes: int) -> None:
    """From now on, each command sees a disk of that size there."""
    folder.mkdir(parents=True, exist_ok=True)
    mount = f'mount -t tmpfs -o size={kilobytes}k small "$0" && exec "$@"'
    user.program = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(folder), user.program[-1]]


@pytest.mark.parametrize("full", ["results", "sandbox", "journal"])
@pytest.mark.alone
@pytest.mark.guards
def test_a_full_disk_is_an_error_and_never_a_pass(user: User, full: str) -> None:
    game = PortableGame(user, many_saves=300)
    fills = {"results": "for _ = 1, 2000 do print(('x'):rep(999)) end print('ERROR')", "sandbox": "", "journal": ""}
    test = case("a", command("console", fills[full] or "1"), env=TINY, checks=[{"log": "^ERROR", "max": 0}])
    places = {"results": (user.work / "out", 500), "sandbox": (user.temp, 40), "journal": (game.claims, 4)}
    with_small_disk(user, *places[full])
    if full == "journal":
        user.program[-1:-1] = older_kernel("namespaces")
    result = user.call("run", game.suite("s", test), *game.flags(), "--out", "out")
    assert result.code == 2 and "0 passed" in result.out, result.text
    assert "is full" in result.text or "No space left on device" in result.text
    assert game.is_as_before()


def test_a_read_only_output_folder(user: User) -> None:
    addon = user.addon(case("a"))
    (user.work / "out").mkdir(mode=0o555)
    if os.geteuid() == 0:
        for part in ("bin", "lib"):
            shutil.copytree(BUILD / part, user.root / part)
        user.root.chmod(0o755)
        user.program = [*NOBODY, str(user.root / "bin" / "modproof")]
    for words in (["run", addon], ["overnight", shutil.copy(EXAMPLES / "overnight.json", user.work)]):
        result = user.call(*words, "--out", "out")
        assert result.code == 2 and "Permission denied" in result.err and "--out" in result.err, result.text


def test_each_limit_of_a_file_refuses_under_a_memory_cap(user: User) -> None:
    user.program = ["prlimit", f"--as={200 * MIB}", *user.program]
    endless = {"sample": {"read": "a", "as": "b", "every_ms": 0.001, "for_s": 100_000}}
    wide = {f"env.{key}": list(range(1, 21)) for key in ("laps", "cars", "grid_pos")} | {
        "env.track": list("abcdefghij")
    }
    for text, limit in (
        (None, "limit of 16 MiB"),
        ("[" * (15 * MIB), "limit of 64"),
        (json.dumps({"schema": 1, "suite": "s", "tests": [case("a", endless)]}), "1,000,000 samples"),
        (
            json.dumps({"schema": 1, "suite": "s", "tests": [case("a", env={"kind": "benchmark"}, matrix=wide)]}),
            "10000 combinations",
        ),
    ):
        file = user.work / "a.test.json"
        file.write_text(text or "")
        os.truncate(file, len(text) if text else 4096 * MIB)
        result = user.call("plan", file, *KARTS)
        assert result.code == 2 and limit in result.err, result.text
    assert "limit of 16 MiB" in user.call("plan", "/dev/zero", *KARTS).err


def cap_memory(process: int, spare: int) -> None:
    used = next(
        line for line in Path(f"/proc/{process}/status").read_text().splitlines() if line.startswith("VmData")
    )
    cap = int(used.split()[1]) * 1024 + spare
    resource.prlimit(process, resource.RLIMIT_DATA, (cap, cap))


def test_each_limit_of_the_host_refuses_under_a_memory_cap(user: User) -> None:
    launch = user.json("launch", "--game", "luanti", "--headless", "--test-host")
    cap_memory(launch["pid"], 64 * MIB)
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(launch["endpoint"])
        for _ in range(300):
            line.sendall(b"x" * MIB)
        line.sendall(b"\n" + b"[" * (MIB - 1) + b"\n")
        with line.makefile() as replies:
            assert "limit of 1 MiB" in replies.readline() and "limit of 64" in replies.readline()
    long = "local list = {} for n = 1, 2e5 do list[n] = n end return list"
    deep = "local nest = {} for _ = 1, 1e5 do nest = {nest} end return nest"
    assert "<cut: 190000 more items>" in user.call("send", "console", long).passed().out
    assert "<cut: deeper than 8>" in user.call("send", "console", deep).passed().out


@pytest.mark.alone
def test_the_limits_of_the_log_hold_under_a_memory_cap(user: User) -> None:
    game = PortableGame(user)
    write = "local part = ('x'):rep(2 ^ 20) for _ = 1, %d do io.write(part) end io.write('hidden\\n')"
    checks = [{"log": "hidden", "count": 1}]
    tests = [
        case(name, command("console", write % size), env=TINY, checks=checks)
        for name, size in (("long", 15), ("too_long", 200), ("flood", 300))
    ]
    user.program = ["prlimit", f"--data={160 * MIB}", *user.program]
    result = user.run(game.suite("s", *tests), *game.flags())
    assert result.statuses == {"long": "pass", "too_long": "error", "flood": "fail"}, result.text[:3000]
    assert "16 MiB" in result.tests["too_long"]["reason"]
    assert "limit of 256 MiB" in result.tests["flood"]["reason"]


@pytest.mark.alone
def test_files_as_people_save_them(user: User) -> None:
    game = PortableGame(user)
    flags, suite = game.flags(), game.suite("s", playing("a"))
    clean = suite.read_text()
    powershell = json.dumps(json.loads(clean), indent=4, separators=(",", ":  ")).replace("'", "\\u0027")
    expected = user.run(suite, *flags).passed().tests["a"]
    for text in (
        "\ufeff" + clean,
        powershell.replace("\n", "\r\n"),
        clean.replace(": 1,", ": 1.0,").replace("20000", "2.0e4"),
    ):
        suite.write_bytes(text.encode())
        found = user.run(suite, *flags).passed().tests["a"]
        assert [found[key] for key in ("values", "game_ms", "steps")] == [
            expected[key] for key in ("values", "game_ms", "steps")
        ]
    for content, cause in (
        (clean.encode("utf-16"), "this is UTF-16"),
        (clean.replace("]}]}", "]},]}").encode(), "trailing comma"),
        (clean.replace('"suite"', "“suite”").encode(), "straight double quotes"),
        (clean.replace("20000", '"20000"').encode(), "quotes"),
    ):
        suite.write_bytes(content)
        result = user.call("plan", suite, *flags)
        assert result.code == 2 and cause in result.err, result.text


def test_names_stay_text_and_links_are_not_written_through(user: User) -> None:
    precious = user.root / "precious"
    precious.mkdir()
    (precious / "file").write_text("mine")
    names = ["../../../../precious/file", str(precious / "file"), "a\nb\x1b[2J", "." * 300]
    tests = [
        case(name, {"capture": "frame", "name": name}, command("console", "love.filesystem.write('a', 'b')"))
        for name in names
    ]
    addon = user.addon(*tests, manifest={"game": "love", "game_dir": "/usr/share/games/mrrescue/mrrescue.love"})
    (addon / "mod.lua").write_text("")
    (addon / "linked").symlink_to(precious)
    (user.work / "modproof-out").symlink_to(precious)
    before = state_of(precious), state_of(addon)

    result = user.run(addon).passed()
    assert "\x1b" not in result.text and "a\nb" not in result.text
    frames = [
        (result.folder / file).resolve() for test in result.tests.values() for file in test["frames"].values()
    ]
    assert len(set(frames)) == len(names) and all(file.is_relative_to(result.folder) for file in frames)
    subprocess.run(["xmllint", "--noout", result.folder / "junit.xml"], check=True)
    assert "is a link" in user.call("run", addon).err
    assert (state_of(precious), state_of(addon)) == before
