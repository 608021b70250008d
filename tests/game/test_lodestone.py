"""The lodestone pack, on a stand-in that hosts the real .NET, and answers as that host's source does."""

import json
import shutil
import struct
from pathlib import Path

import pytest
from support import BUILD, Json, case, command, read, sample, wait_ms
from test_windows import BLUE, RED, colours
from wine import BUILT, WineUser, files_of

pytestmark = pytest.mark.conda

MOD = "CoreModInfoAttribute"


def install(user: WineUser, project: bytes = b"Deep_Cave") -> list[object]:
    folder = user.game.parent
    shutil.copy(BUILT / "liblodestone.dll", folder / "version.dll")
    shutil.copytree(BUILD / "dotnet/bin/CoreLoader/debug", folder / "Lodestone")
    (folder / "Lodestone/dotnet").symlink_to(BUILD / "conda/windows-dotnet/dotnet")
    files = {
        folder / "data.win": b"FORM....GEN8".ljust(56) + struct.pack("<II", 64, len(project)) + project + b"\0",
        folder / "Lodestone/Logs/testhost.pipe": b"coreloader-8",
        folder / "Lodestone/Logs/lodestone.log": b"saved 5\n",
        folder / "Mods/Console.dll": MOD.encode(),
        folder / "Mods/Spy/Spy.dll": MOD.encode(),
        folder / "Mods/Interop.dll": b"a library that mods share",
        user.profile / "AppData/Local/Deep_Cave/gold.sav": b"1000",
    }
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return ["--game", "lodestone", "--game-dir", folder]


def players_files(user: WineUser) -> Json:
    return files_of(user.game.parent, user.profile / "AppData/Local/Deep_Cave")


def mod(user: WineUser, *tests: Json, content: str = MOD) -> Path:
    addon = user.addon(*tests, manifest={"game": "lodestone", "game_dir": str(user.game.parent)})
    (addon / "Mods").mkdir(exist_ok=True)
    (addon / "Mods/Digger.dll").write_text(content)
    return addon


def test_a_suite_over_its_commands(either: WineUser) -> None:
    install(either)
    either.environ["CORELOADER_DATA_DIR"] = f"Z:{either.game.parent}/elsewhere"
    (either.game.parent / "Mods/digger.dll").write_text(MOD)
    before = players_files(either)
    steps = [
        read("global.gold", "at_first"),
        {"set": {"global.gold": 5, "o_enemy[1].hp": 7}},
        command("call", "scr_save"),
    ]
    steps += [{"wait": {"log": "saved 5", "since": "step"}}, {"wait": {"frames": 3}}, command("hx.dig", to="dug")]
    steps += [sample("global.clock", 0.3, every_ms=100), {"wait": {"value": "global.clock", "greater_than": 100}}]
    checks = [
        {"value": name, "is": value}
        for name, value in (("at_first", 0), ("o_enemy[1].hp", 7), ("dug.extra.depth", 3))
    ]
    checks += [
        {"series": "s", "rises_by": 1},
        {"log": "saved 5", "count": 1},
        {"log": r"1 mod\(s\) loaded from"},
        {"log": "found Interop"},
    ]
    checks += [{"value": "global.nothing", "is": None}]
    addon = mod(
        either,
        case("plays", *steps, checks=checks),
        case("wrong", checks=[{"value": "o_enemy[0].hp", "is": 7}]),
        case("absent", read("global.timer_expired", "x")),
        case("misspelt", {"set": {"global.glod": 5}}),
    )
    result = either.run(addon)
    assert result.statuses == {
        "plays": "pass",
        "wrong": "fail",
        "absent": "error",
        "misspelt": "error",
    }, result.text
    assert "global.glod: the game has no such variable" in result.text
    either.call("fixture", "capture", "f", "--id", "plays", "--store", ".").passed()
    assert (either.work / "f/save/gold.sav").read_text() == "5"
    assert players_files(either) == before
    either.environ["SWOFTY_TEST_FIXTURES"] = str(either.work)
    saved = case("saved", env={"kind": "boot", "fixture": "f"}, checks=[{"value": "global.gold", "is": 5}])
    either.run(mod(either, saved)).passed()
    assert players_files(either) == before


def test_our_host_is_beside_it(either: WineUser) -> None:
    install(either)
    steps = [{"capture": "before"}, {"pad": {"press": "a"}}, {"key": {"press": "space"}}, {"capture": "after"}]
    steps += [read("global.clock", "first"), wait_ms(10_000), command("hx.dig"), read("global.clock", "last")]
    checks = [{"value": "global.score", "is": 1}, {"perf": {"max_ms": {"max": 60_000}}}, {"no_crash": True}]
    addon = mod(
        either,
        *(case(name, *steps, checks=checks) for name in ("plays", "again")),
        case("unpressed", wait_ms(100), checks=checks),
    )
    result = either.run(addon)
    assert result.statuses == {"plays": "pass", "again": "pass", "unpressed": "fail"}, result.text
    assert (colours(result, "plays", "before")[1], colours(result, "plays", "after")[1]) == (BLUE, RED)
    for name in ("plays", "again"):
        values = result.tests[name]["values"]
        assert values["last"] - values["first"] == 612


def test_the_players_mods_are_off_unless_a_test_names_them(on_linux: WineUser) -> None:
    install(on_linux)
    found = {"one": ["spy"], "all": ["*"], "unknown": ["Consol"]}
    tests = [case(name, env={"kind": "boot", "players_mods": mods}) for name, mods in found.items()]
    result = on_linux.run(mod(on_linux, case("none"), *tests))
    loaded = {
        name: [f"found {other}" in result.log(name) for other in ("Console", "Spy")]
        for name in ("none", "one", "all")
    }
    assert loaded == {"none": [False, False], "one": [False, True], "all": [True, True]}
    assert result.statuses["unknown"] == "error" and 'did you mean "Console"' in result.text, result.text
    on_linux.files({"mine/Mods/Spy.dll": MOD + " for another game"})
    assert "do not include Spy.dll" in on_linux.run("mine", "--id", "all").tests["all"]["reason"]


def test_an_action_that_does_not_work_fails_its_test(on_linux: WineUser) -> None:
    install(on_linux)
    reasons = {
        "rock": "the spade broke",
        "sand": "hx.dig has timed out in the game",
        "wall": "the cell is blocked",
        "lava": "hx.dig was cancelled",
        "abyss": "when it timed out",
    }
    tests = [case(ground, {**command("hx.dig", ground), "timeout_s": 6}) for ground in (*reasons, "clay")]
    result = on_linux.run(mod(on_linux, *tests))
    assert result.tests["clay"]["game_ms"] >= 5000 and "dig cancelled" in result.log("abyss")
    assert result.statuses == {**dict.fromkeys(reasons, "fail"), "clay": "pass"}, result.text
    for ground, reason in reasons.items():
        assert reason in result.tests[ground]["reason"]


def test_each_way_to_go_down(on_windows: WineUser) -> None:
    install(on_windows)
    before = players_files(on_windows)
    tests = [
        case(name, command("call", "scr_save"), command("call", f"scr_{name}"), wait_ms(100))
        for name in ("crash", "freeze", "fault")
    ]
    result = on_windows.run(mod(on_windows, *tests), "--hang-timeout", "5s")
    for name, reason in (
        ("crash", "crashed (SIGSEGV)"),
        ("freeze", "the game hung"),
        ("fault", "faulted: OnUpdate: NullReference"),
    ):
        assert result.statuses[name] == "fail" and reason in result.tests[name]["reason"], result.text
    assert "mods do not include Digger.dll" in on_windows.run(mod(on_windows, case("boots"), content="broken")).text
    (on_windows.work / "mine/Mods/Second.DLL").write_text(f"{MOD} for another game")
    assert "mods do not include Second.DLL" in on_windows.run(mod(on_windows, case("boots"))).text
    assert players_files(on_windows) == before


def test_launch_send_smoke_and_shell(either: WineUser) -> None:
    flags = install(either)
    before = players_files(either)
    assert "pass --test-host" in either.call("launch", *flags).text
    either.call("launch", "--test-host", "--wait-for", "starting mods", *flags).passed()
    assert json.loads(either.call("send", "object-count", "o_enemy").passed().out) == 2
    assert either.call("send", "call", "scr_none").code == 1
    either.call("send", "call", "scr_save").passed()
    assert "0 failed" in either.call("smoke").passed().out
    status = json.loads(either.call("send", "status").passed().out)
    assert (status["game"], status["gmlReady"], len(status["mods"])) == ("Deep_Cave", True, 2)
    either.call("launch", "--test-host", "--addon", mod(either, content=f"{MOD} for another game"), *flags).passed()
    smoke = either.call("smoke")
    assert smoke.code == 1 and "FAIL mods: expected every mod to be loaded" in smoke.out, smoke.text
    either.call("stop").passed()
    assert "42" in either.call("shell", *flags, stdin="global-set gold 42\ncall scr_save\n").passed().out
    assert players_files(either) == before


def test_a_game_whose_saves_cannot_be_found_is_not_started(on_linux: WineUser) -> None:
    flags = install(on_linux, b"..")
    assert "saves cannot be found and guarded" in on_linux.call("shell", *flags).text
    on_linux.game.with_name("uninstall.exe").touch()
    assert "several programs (stand-in.exe, uninstall.exe)" in on_linux.call("shell", *flags).text
