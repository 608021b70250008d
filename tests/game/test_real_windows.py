"""Programs that Microsoft's compiler has built: Python with a game in pyglet, and a library in C++."""

import base64
import json
import subprocess

import pytest
from PIL import Image
from support import BUILD, ROOT, STOCK, Result, case, command, read, wait_ms
from wine import WINDOWS_PYTHON, WineUser

pytestmark = pytest.mark.conda

STRING = "?$basic_string@DU?$char_traits@D@std@@V?$allocator@D@2@@std@@"
YAML = {"module": "Library/bin/yaml-cpp.dll"}
SPACE = {"key": {"press": "space"}}


def pyglet_game(user: WineUser) -> list[object]:
    rows = {
        "kept": {**YAML, "bytes": "7f 0c 48 8d 05 ?? ?? ?? ?? 48 83 c4 28 c3", "shift": 5, "follow": True},
        "is_null": {**YAML, "symbol": f"?IsNullString@YAML@@YA_NAEBV{STRING}@Z"},
        "describe": {**YAML, "symbol": f"?build_what@Exception@YAML@@CA?BV{STRING}AEBUMark@2@AEBV34@@Z"},
        "elsewhere": {"module": "absent.dll", "symbol": "x"},
    }
    launch = {
        "arguments": ["-B", f"Z:{ROOT}/tests/programs/pyglet_game.py"],
        "variables": {"PYTHONPATH": f"Z:{BUILD}/conda/pyglet"},
    }
    pack = {
        "schema": 1,
        "id": "square",
        "program": {"name": "python.exe"},
        "launch": launch,
        "log": {"faults": [r"^\w+Error: .*"]},
        "saves": "{home}/AppData/Roaming/Square",
        "frame": {"on": "picture"},
        "environments": {"boot": {}},
        "values": {name: {"row": name, "type": "string"} for name in ("kept", "elsewhere")},
        "functions": {
            "is_null": {"row": "is_null", "args": ["string"], "returns": "bool"},
            "describe": {"row": "describe", "args": ["string", "string"], "returns": "string"},
        },
    }
    user.files({"pack/game.json": pack, "pack/rows.json": {"rows": rows}})
    return ["--game", user.work / "pack", "--game-dir", WINDOWS_PYTHON.parent]


def square_in(result: Result, test: str, frame: str) -> object:
    with Image.open(result.folder / result.tests[test]["frames"][frame]) as picture:
        return picture.getpixel((10, 10))


def test_a_game_in_pyglet(either: WineUser) -> None:
    steps = [{"capture": "before"}, SPACE, {"capture": "after"}, wait_ms(10_500)]
    checks = [{"log": "^pressed SPACE$", "count": 1}, {"log": r"^after (5|10)\.0 s$", "count": 2}]
    addon = either.addon(
        case("plays", *steps, checks=checks),
        case("again", *steps, checks=checks),
        case("unpressed", wait_ms(200), checks=checks[:1]),
        case("slips", {"key": {"press": "x"}}, wait_ms(200)),
        defaults=STOCK,
    )
    result = either.run(addon, *pyglet_game(either))
    assert result.statuses == {"plays": "pass", "again": "pass", "unpressed": "fail", "slips": "fail"}, result.text
    assert (square_in(result, "plays", "before"), square_in(result, "plays", "after")) == ((0, 0, 255), (255, 0, 0))
    assert "only a Windows game's first thread has the test's clock" in result.text
    assert result.tests["plays"]["game_ms"] == result.tests["again"]["game_ms"]
    assert (result.folder / result.tests["plays"]["saves"] / "save/presses.txt").exists()
    assert not (either.profile / "AppData/Roaming/Square").exists()


def test_a_game_gets_a_copy_of_its_keys_in_the_registry(on_windows: WineUser) -> None:
    def reg(*words: str) -> str:
        done = subprocess.run(
            ["wine", "reg", *words], env=on_windows.environ, input="", stdout=subprocess.PIPE, text=True
        )
        return done.stdout

    reg("add", r"HKCU\Software\Square\Scores", "/ve", "/d", "40", "/f")
    checks = [{"log": "^press number 41$", "count": 1}, {"log": "^press number 42$", "count": 1}]
    tests = case("restarts", SPACE, {"restart": True}, SPACE, checks=checks), case("anew", SPACE, checks=checks[:1])
    on_windows.run(on_windows.addon(*tests, defaults=STOCK), *pyglet_game(on_windows)).passed()
    assert reg("query", r"HKCU\Software\Square\Scores", "/ve").split()[-1] == "40"
    keys = reg("query", r"HKCU\Software")
    assert "Square" in keys and "modproof" not in keys


def test_microsofts_strings(on_linux: WineUser) -> None:
    long = "a text too long to lie in the string itself"
    # The bytes of the first text stand for a place in a file, here one with no line.
    steps = [read("kept", "short"), SPACE, read("kept", "long"), command("spy", "is_null")]
    steps += [command("call", "is_null", text, to=f"is_{text}") for text in ("null", "full")]
    steps += [command("call", "describe", "", long, to="described")]
    addon = on_linux.addon(
        case("reads", *steps, checks=[{"log": r'\[spy\] is_null\("full"\)'}]),
        case("lost", read("elsewhere", "x")),
        defaults=STOCK,
    )
    result = on_linux.run(addon, *pyglet_game(on_linux))
    assert result.statuses == {"reads": "pass", "lost": "error"}, result.text
    assert result.tests["reads"]["values"] == {
        "short": base64.b64encode(b"short").decode(),
        "long": base64.b64encode(long.encode()).decode(),
        "is_null": True,
        "is_full": False,
        "described": f"yaml-cpp: error at line 1, column 1: {long}",
    }
    assert "the game has no absent.dll" in result.text


def test_the_pipe_admits_only_its_user(on_windows: WineUser) -> None:
    script = """
import _winapi, ctypes, sys
security, text = ctypes.create_string_buffer(4096), ctypes.c_wchar_p()
pipe = ctypes.c_void_p(_winapi.CreateFile(sys.argv[1], 0x20000, 0, 0, 3, 0, 0))
ctypes.windll.advapi32.GetKernelObjectSecurity(pipe, 4, security, 4096, ctypes.byref(ctypes.c_ulong()))
describe = ctypes.windll.advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW
describe(security, 1, 4, ctypes.byref(text), None)
print(text.value)
"""
    launched = json.loads(on_windows.call("launch", "--test-host", "--json", *on_windows.stand_in()).passed().out)
    words = ["wine", str(WINDOWS_PYTHON), "-B", "-c", script, launched["endpoint"]]
    rules = subprocess.run(words, env=on_windows.environ, input="", capture_output=True, text=True).stdout
    assert rules.count("(") == 1 and "(A;" in rules and ";S-1-5-21-" in rules, rules
