"""The game gets a copy of each addon, and each project has its own game, runs and saves."""

import json

import pytest
from support import MR_RESCUE, SMALL_WORLD, Json, User, case, command, eventually, state_of, wait_ms

pytestmark = pytest.mark.quick

WRITES = """local folder = core.get_modpath("m")
function has(name) local file = io.open(folder .. "/" .. name) return file and file:read("*a") or false end
function put(name, text) local file = assert(io.open(folder .. "/" .. name, "w")) file:write(text) file:close() end
put("cache.txt", "made at the start")
"""


def scribbling(name: str) -> Json:
    steps = [
        command("call", "has", file, to=file[0]) for file in ("settings.txt", "linked.txt", "new", "cache.txt")
    ]
    steps += [
        command("call", "put", file, "by the mod") for file in ("settings.txt", "linked.txt", "new", "cache.txt")
    ]
    found = {"s": "the author's", "l": "outside", "n": False, "c": "made at the start"}
    return case(
        name, *steps, env={**SMALL_WORLD, "trusted": "m"}, checks=[{"value": k, "is": v} for k, v in found.items()]
    )


@pytest.mark.parametrize("isolation", ["snapshot", "fresh"])
@pytest.mark.parametrize("lacking", ["", "landlock", "namespaces"])
@pytest.mark.guards
def test_a_mod_writes_to_its_own_copy(user: User, isolation: str, lacking: str) -> None:
    source = "local io = core.request_insecure_environment().io\n" + WRITES
    mod = user.mod(source, scribbling("a"), scribbling("b"))
    user.files({"m/settings.txt": "the author's", "lib/linked.txt": "outside", "m/media/large": "x" * (9 << 20)})
    (mod / "linked.txt").symlink_to("../lib/linked.txt")
    (mod / "media/circle").symlink_to("..")
    if lacking:
        user.without(lacking)
    before = state_of(mod), state_of(user.work / "lib")
    result = user.run(mod, "--isolation", isolation, "-j", 1).passed()
    assert (state_of(mod), state_of(user.work / "lib")) == before
    for shown in (result.err, (result.folder / "index.html").read_text()):
        assert ("the write fence is off" in shown) == (lacking == "landlock")
        assert ("the network guard is" in shown) == (lacking == "namespaces")


def test_large_media_is_copied_once_for_all_starts(user: User) -> None:
    tests = [
        case(name, command("console", f"print('{name} waits') repeat until has('{name}')"), env=SMALL_WORLD)
        for name in "ab"
    ]
    source = 'function has(name) return io.open(core.get_worldpath() .. "/" .. name) end'
    user.files({"m/media/large": "x" * (9 << 20)})
    copies = []
    with user.start("run", user.mod(source, *tests), "--isolation", "fresh", "-j", 1, "--out", "out") as runner:
        for number, name in enumerate("ab", 1):
            log = user.work / f"out/batches/{number}/loader.log"
            eventually(lambda: log.exists() and f"{name} waits" in log.read_text())
            [copy] = user.temp.glob("*/addons/*/files/m/media/large")
            copies.append((copy.stat().st_ino, copy.stat().st_ctime_ns))
            (copy.parents[5] / "home/world" / name).touch()
        assert runner.wait() == 0
    assert copies[0] == copies[1]


def test_a_reload_sees_edits_and_keeps_what_the_mod_wrote(user: User) -> None:
    user.mod(WRITES)
    user.files({"m/old.lua": ""})
    user.call("launch", "--addon", "m", "--headless", "--test-host").passed()
    user.files(
        {"m/init.lua": 'edition = dofile(core.get_modpath("m") .. "/lib/new.lua")', "m/lib/new.lua": "return 2"}
    )
    (user.work / "m/old.lua").unlink()
    user.call("send", "reload", "m").passed()
    seen = user.call("send", "console", "edition, has('cache.txt'), has('old.lua')").passed().out
    assert json.loads(seen) == [2, "made at the start", False] and not (user.work / "m/cache.txt").exists()


def test_each_project_has_its_own_game_and_its_own_last_run(user: User) -> None:
    root = user.work
    for name in "ab":
        saving = case("saves", command("call", "save"), env=SMALL_WORLD)
        save = 'function save() core.safe_file_write(core.get_worldpath() .. "/x", "") end'
        user.mod(f'project = "{name}" {save}', saving, name=f"{name}/m")
    launch = ["launch", "--addon", "m", "--headless", "--test-host"]
    user.work = root / "a"
    first = user.json(*launch)
    user.run("m").passed()

    user.work = root / "b"
    for words in (["send", "ping"], ["fixture", "capture", "f"], ["fixture", "capture", "f", "--run", "out1"]):
        assert user.call(*words).code == 2
    assert f"modproof-{first['pid']} from {root / 'a'}" in user.call("stop").passed().out
    with user.start(*launch) as one, user.start(*launch) as other:
        assert sorted([one.wait(), other.wait()]) in ([0, 3], [0, 0])
    user.work = root / "b" / "m"
    assert user.call("send", "read", "project").out == '"b"\n'
    assert "stopped" in user.call("stop").out and "no launched game" in user.call("stop").out

    user.work = root
    assert user.call("send", "read", "project").out == '"a"\n'


@pytest.mark.alone
def test_a_restore_is_of_one_love_game(user: User) -> None:
    saves = user.home / ".local/share/love"
    user.files(
        {"game/main.lua": 'function love.load() love.filesystem.setIdentity("mine") end', "broken/main.lua": "("}
    )
    game, rescue = ["--game", "love", "--game-dir", "game"], ["--game", "love", "--game-dir", MR_RESCUE]

    def play(text: str) -> None:
        for name in ("mine", "mrrescue"):
            (saves / name).mkdir(parents=True, exist_ok=True)
            (saves / name / "save").write_text(text)

    def restored(*words: object) -> list[str]:
        play("today")
        user.call("saves", "restore", *words, "--wait", "5m").passed()
        return [(saves / name / "save").read_text() for name in ("mine", "mrrescue")]

    for text, choice in (("monday", game[:2]), ("tuesday", game), ("wednesday", rescue)):
        play(text)
        user.call("saves", "backup", *choice).passed()
    assert restored(*game) == ["tuesday", "today"] and restored(*rescue) == ["today", "wednesday"]
    assert restored(user.json("saves", "list", *game)[0]["name"], *game) == ["monday", "today"]
    assert "pass --game-dir" in user.call("saves", "restore", *game[:2]).err
    assert "none are touched" in user.call("saves", "restore", *game[:3], "broken").err


def test_only_a_test_that_passes_writes_its_golden_frame(user: User) -> None:
    def run(blue: int, *later: Json) -> Json:
        check = {"assert": [{"frame": "f", "matches": "f.png"}]}
        user.files({"m/mod.lua": f"function love.draw() love.graphics.clear(0, 0, {blue}) end"})
        user.addon(
            case("t", {"capture": "f"}, check, *later), name="m", manifest={"game": "love", "game_dir": "../g"}
        )
        return user.run("m", "--update-frames").code, (user.work / "m/tests/f.png").read_bytes()

    user.files({"g/main.lua": ""})
    code, first = run(1)
    assert code == 0 and run(0, command("console", "error('later')")) == (1, first)
    assert run(0, command("console", "love.event.quit()"), wait_ms(100)) == (1, first)
    code, second = run(0)
    assert code == 0 and second != first
