"""Windows games, under both runners."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from support import BUILD, STOCK, Json, Result, case, command, read, state_of, wait_ms
from test_lua_bridge import check_the_bridge
from wine import BUILT, WineUser, copy_prefix

BLUE, RED, WHITE = (0, 0, 255), (255, 0, 0), (255, 255, 255)
WINE_PROGRAMS = Path("/usr/lib/x86_64-linux-gnu/wine/x86_64-windows")


def colours(result: Result, test: str, frame: str) -> tuple[Json, Json]:
    with Image.open(result.folder / result.tests[test]["frames"][frame]) as picture:
        assert picture.size == (160, 120)
        return picture.getpixel((5, 5)), picture.getpixel((5, 110))


def players_files(user: WineUser) -> Json:
    """All of the real home. modproof.exe has its data folder in the prefix, and Wine writes to the registry."""
    own = ("modproof", ".reg", "/Temp", "wineserver", ".cache", "dosdevices") if user.is_native else (".local",)
    return {
        path: state for path, state in state_of(user.home).items() if not any(part in str(path) for part in own)
    }


def test_one_suite_with_each_way_of_drawing(either: WineUser) -> None:
    (saves := either.profile / "AppData/Roaming/Stand-in").mkdir()
    (saves / "score.txt").write_text("1000")
    before = players_files(either)
    steps = [{"capture": "before"}, {"pad": {"press": "a"}}, {"capture": "after"}]
    steps += [
        {"key": {"press": "space"}},
        {"key": {"press": ["left_shift", "q"]}},
        wait_ms(120_000),
        read("date", "d"),
    ]
    checks = [{"value": "score", "is": 1}, {"value": "seconds", "between": [121, 124]}]
    checks += [{"log": "^saved 1 while it is held$", "count": 1}, {"log": "^typed Q$"}]
    drawings = ["opengl", "direct3d", "factory"]
    addon = either.addon(
        case("plays", *steps, checks=checks, matrix={"env.drawing": drawings}),
        case("unpressed", wait_ms(500), {"capture": "after"}, checks=[{"value": "score", "is": 1}]),
        name="mod ü",
        defaults=STOCK,
    )
    result = either.run(addon, *either.stand_in())
    played = [f"plays[drawing={drawing}]" for drawing in drawings]
    assert result.statuses == {**dict.fromkeys(played, "pass"), "unpressed": "fail"}, result.text
    for test in played:
        assert colours(result, test, "before") == (WHITE, BLUE) and colours(result, test, "after") == (WHITE, RED)
    assert colours(result, "unpressed", "after") == (WHITE, BLUE)
    assert len({json.dumps([result.tests[test][key] for key in ("game_ms", "values")]) for test in played}) == 1
    assert all(
        batch["renderer"] and batch["sandbox"]["saves"] == "redirected" for batch in result.report["batches"]
    )
    assert (result.folder / result.tests[played[0]]["saves"] / "save/score.txt").read_text() == "1"
    assert players_files(either) == before


def test_rows_functions_mods_and_tests_in_cpp(either: WineUser) -> None:
    addon = either.addon(
        case(
            "rows",
            command("spy", "mix"),
            command("call", "mix", 1, 2, 3, True, 4, 5, to="mixed"),
            {"pad": {"axis": "left_y", "value": 1, "release": False}},
            checks=[
                {"value": "secret", "is": 42},
                {"value": "stick", "is": -32767},
                {"value": "mixed", "is": -54321},
                {"log": r"\[spy\] mix\(1,2,3,true,4,5\)"},
            ],
        ),
        case("lost", read("lost", "x")),
        case("adds", fn="adds_to_the_score"),
        case("throws", command("bonus.throw")),
        case("expects", fn="expects_wrongly"),
        case("faults", command("bonus.fault")),
    )
    for name, folder in (("bonus", addon / "native"), ("bonus_tests", addon / "tests/native")):
        folder.mkdir()
        shutil.copy(BUILT / f"{name}.dll", folder)
    result = either.run(addon, *either.stand_in(), "--isolation", "shared")
    failed = dict.fromkeys(["throws", "expects", "faults"], "fail")
    assert result.statuses == {"rows": "pass", "lost": "error", "adds": "pass", **failed}, result.text
    assert "unavailable: read: needs lost (the game does not export no_such_export)" in result.text
    assert "thrown on purpose" in result.text and "expected a score of 99" in result.text
    assert "the mod bonus faulted: SIGSEGV" in result.tests["faults"]["reason"]
    assert result.tests["faults"]["crash"]["stack"][0].startswith("write_through_null+")


def test_the_lua_bridge(either: WineUser) -> None:
    check_the_bridge(either, "lua-game-5.2.exe", BUILT)


def test_game_new(either: WineUser) -> None:
    findings = either.json("game", "new", either.game, "--out", "new", "--arg", "direct3d")["findings"]
    assert findings["picture"].startswith("Direct3D 11") and findings["input"].startswith("pad,")
    assert "two runs gave the same picture" in findings["clock"]
    assert colours(either.run("new/first.test.json", "--game", "new/").passed(), "boots", "after") == (WHITE, BLUE)


def test_a_program_that_is_not_ours(either: WineUser) -> None:
    (pack := either.work / "mines").mkdir()
    shutil.copy(WINE_PROGRAMS / "winemine.exe", pack)
    description = {"schema": 1, "id": "mines", "program": {"name": "winemine.exe"}, "launch": {}, "saves": "{home}"}
    (pack / "game.json").write_text(
        json.dumps(description | {"frame": {"on": "input"}, "environments": {"boot": {}}})
    )
    either.call("launch", "--test-host", "--game", pack, "--game-dir", pack).passed()
    before = json.loads(either.call("send", "status").passed().out)["frame"]
    assert int(either.call("send", "wait-frames", "5").passed().out) >= before + 5
    assert "0 failed" in either.call("smoke").passed().out
    assert either.call("send", "no-such-command").code == 1
    assert either.named("winemine")


def test_a_steam_game_runs_in_its_proton_prefix(on_linux: WineUser, model_prefix: Path) -> None:
    user, steam = on_linux, on_linux.home / ".steam/steam/steamapps"
    library, files = user.root / "other disk/steamapps", steam / "common/Proton 9.0/files"
    shutil.rmtree(user.prefix)
    (files / "bin").mkdir(parents=True)
    (files / "lib64").mkdir()
    # This prefix has no DXVK.
    script = [
        'echo by Proton; env | grep -E "^(WINE|LD_)"; grep Mark "$WINEPREFIX/user.reg"',
        "unset WINEDLLOVERRIDES",
    ]
    (files / "bin/wine").write_text(f'#!/bin/sh\n{{ {"; ".join(script)}; }} >&2\nexec wine "$@"\n')
    (files / "bin/wine").chmod(0o755)
    quoted = json.dumps(str(library.parent), ensure_ascii=False)
    (steam / "libraryfolders.vdf").write_text(
        f'"libraryfolders"\r\n{{\r\n\t"1"\r\n\t{{\r\n\t\t"path"\t\t{quoted}\r\n}}}}'
    )
    shutil.copytree(user.game.parent, library / "common/Stand In")
    (library / "appmanifest_480.acf").write_text(
        '"AppState"\n{\n\t"appid"\t\t"480"\n\t"installdir"\t\t"Stand In"\n}\n'
    )
    choice = user.stand_in()[:2]
    addon = user.addon(
        case("saves", {"key": {"press": "space"}}, checks=[{"value": "score", "is": 1}]), defaults=STOCK
    )
    assert "is no Wine prefix: play the game once" in user.run(addon, *choice).text

    data = library / "compatdata/480"
    saves = copy_prefix(model_prefix, data / "pfx", user.home, "steamuser") / "AppData/Roaming/Stand-in"
    saves.mkdir()
    (saves / "score.txt").write_text("1000")
    with (data / "pfx/user.reg").open("a") as registry:
        registry.write("\n[Software\\\\Mark] 0\n")
    (data / "config_info").write_text(
        f"9.0-3\n{files}/share/fonts/\n{files}/lib/\n1.5\nFalse\nTrue\nd3dcompiler_*.dll\nFalse"
    )
    before = state_of(library)
    log = user.run(addon, *choice).passed().log("saves")
    assert "by Proton" in log and "Mark" in log and state_of(library) == before
    assert re.search(r"^LD_LIBRARY_PATH=.*/files/lib64:.*/files/lib$", log, re.M)
    assert re.search(r"^WINEDLLPATH=.*/files/lib64/wine:.*/files/lib/wine$", log, re.M)
    assert re.search(r"^WINEDLLOVERRIDES=.*steam.exe=b;.*d3d11,.*=n;dxgi=n$", log, re.M)
    assert str(saves) in json.dumps(user.json("saves", "backup", *choice), ensure_ascii=False)


def test_what_cannot_start_says_why(on_linux: WineUser) -> None:
    user, addon = on_linux, on_linux.addon(case("boots"), defaults=STOCK)
    user.environ["WINE"] = "no-such-wine"
    assert "a Windows game needs Wine" in user.run(addon, *user.stand_in()).text
    del user.environ["WINE"]
    program = user.game.read_bytes()
    user.game.write_bytes(program.replace(b"PE\0\0\x64\x86", b"PE\0\0\x4c\x01", 1))
    assert "is no program for 64-bit Windows" in user.call("launch", *user.stand_in()).text


@pytest.mark.parametrize("name", ["unit-tests", "host-tests"])
def test_the_unit_tests(on_windows: WineUser, name: str) -> None:
    words = ["wine", str(BUILD / "mingw/tests" / f"{name}.exe"), "--gtest_brief=1"]
    done = subprocess.run(words, env=on_windows.environ, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "PASSED" in done.stdout, done.stdout + done.stderr
