"""The lodestone pack, on a stand-in that has only that host's documented protocol."""

import json
import shutil
import struct
from pathlib import Path

from support import Json, case, command, read, sample
from wine import BUILT, WineUser, files_of


def install(user: WineUser, project: bytes = b"Deep_Cave") -> list[object]:
    folder = user.game.parent
    shutil.copy(BUILT / "lodestone.exe", user.game)
    files = {
        folder / "data.win": b"FORM....GEN8".ljust(56) + struct.pack("<II", 64, len(project)) + project + b"\0",
        folder / "Lodestone/Logs/testhost.pipe": b"coreloader-8",
        folder / "Lodestone/Logs/lodestone.log": b"saved 5\n",
        folder / "Mods/Console.dll": b"mod",
        user.profile / "AppData/Local/Deep_Cave/gold.sav": b"1000",
    }
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return ["--game", "lodestone", "--game-dir", folder]


def players_files(user: WineUser) -> Json:
    return files_of(user.game.parent, user.profile / "AppData/Local/Deep_Cave")


def mod(user: WineUser, *tests: Json, content: str = "mod") -> Path:
    addon = user.addon(*tests, manifest={"game": "lodestone", "game_dir": str(user.game.parent)})
    (addon / "Mods").mkdir(exist_ok=True)
    (addon / "Mods/Digger.dll").write_text(content)
    return addon


def test_a_suite_over_its_commands(either: WineUser) -> None:
    install(either)
    (either.game.parent / "steam_api64.dll").touch()
    (either.game.parent / "Mods/digger.dll").write_text("mod of an earlier version")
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
    checks += [{"series": "s", "rises_by": 1}, {"log": "saved 5", "count": 1}, {"log": r"2 mod\(s\) loaded"}]
    addon = mod(
        either,
        case("plays", *steps, checks=checks),
        case("wrong", checks=[{"value": "o_enemy[0].hp", "is": 7}]),
        case("absent", read("global.timer_expired", "x")),
        case("presses", {"pad": {"press": "a"}}),
    )
    result = either.run(addon)
    assert result.statuses == {"plays": "pass", "wrong": "fail", "absent": "error", "presses": "error"}, result.text
    assert "unavailable: pad: needs modproof's own host" in result.text
    either.call("fixture", "capture", "f", "--id", "plays", "--store", ".").passed()
    assert (either.work / "f/save/gold.sav").read_text() == "5"
    assert players_files(either) == before


def test_an_action_that_does_not_work_fails_its_test(either: WineUser) -> None:
    install(either)
    reasons = {
        "rock": "the spade broke",
        "sand": "hx.dig has timed out in the game",
        "wall": "the cell is blocked",
        "abyss": "hx.dig was not done in",
    }
    tests = [case(ground, {**command("hx.dig", ground), "timeout_s": 2}) for ground in (*reasons, "soil")]
    result = either.run(mod(either, *tests))
    assert result.statuses == {**dict.fromkeys(reasons, "fail"), "soil": "pass"}, result.text
    for ground, reason in reasons.items():
        assert reason in result.tests[ground]["reason"]


def test_each_way_to_go_down(either: WineUser) -> None:
    install(either)
    before = players_files(either)
    tests = [
        case(name, command("call", "scr_save"), {**command("call", f"scr_{name}"), "timeout_s": 1})
        for name in ("crash", "freeze", "fault")
    ]
    result = either.run(mod(either, *tests), "--hang-timeout", "2s")
    for name, reason in (
        ("crash", "crashed (SIGSEGV)"),
        ("freeze", "the game hung"),
        ("fault", "faulted: NullReference"),
    ):
        assert result.statuses[name] == "fail" and reason in result.tests[name]["reason"], result.text
    assert "mods do not include Digger.dll" in either.run(mod(either, case("boots"), content="broken")).text
    (either.work / "mine/Mods/Second.DLL").write_text("other")
    assert "lists Second.DLL as not loaded" in either.run(mod(either, case("boots"))).text
    assert players_files(either) == before


def test_launch_send_smoke_and_shell(either: WineUser) -> None:
    flags = install(either)
    before = players_files(either)
    assert "pass --test-host" in either.call("launch", *flags).text
    either.call("launch", "--test-host", "--wait-for", "starting mods", *flags).passed()
    assert json.loads(either.call("send", "object-count", "o_enemy").passed().out) == 2
    assert either.call("send", "call", "scr_none").code == 1
    either.call("send", "call", "scr_save").passed()
    assert "0 failed" in either.call("smoke").passed().out
    either.call("stop").passed()
    assert "42" in either.call("shell", *flags, stdin="global-set gold 42\ncall scr_save\n").passed().out
    assert players_files(either) == before


def test_a_game_whose_saves_cannot_be_found_is_not_started(on_linux: WineUser) -> None:
    flags = install(on_linux, b"..")
    assert "saves cannot be found and guarded" in on_linux.call("shell", *flags).text
    on_linux.game.with_name("uninstall.exe").touch()
    assert "several programs (stand-in.exe, uninstall.exe)" in on_linux.call("shell", *flags).text
