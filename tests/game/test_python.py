"""The runtime for CPython, on SolarWolf, which is made with pygame."""

import shutil
from pathlib import Path

import pytest
from support import EXAMPLES, User, case, command, suite_of, wait_ms


@pytest.fixture(scope="module")
def pack(tmp_path_factory: pytest.TempPathFactory) -> Path:
    user = User(tmp_path_factory.mktemp("solarwolf"))
    made = user.json("game", "new", "solarwolf", "--out", "pack")
    assert "tests in Python work" in made["findings"]["python"]
    return user.work / "pack"


def test_the_example_passes_twice_alike_and_fails_without_its_mod(user: User, pack: Path) -> None:
    example = user.copy_of(EXAMPLES / "nine-lives", "nine-lives")
    runs = [user.run(example, "--game", pack, *flags).passed() for flags in ([], ["--coverage"])]
    first, second = (run.folder / run.tests["test_a_game_begins_with_nine_lives"]["frames"]["play"] for run in runs)
    assert first.read_bytes() == second.read_bytes()
    assert "SF:nine-lives/mod.py" in (runs[1].folder / "lcov.info").read_text()
    (example / "mod.py").write_text("")
    assert (
        "lives.test.py:" in user.run(example, "--game", pack).tests["test_a_game_begins_with_nine_lives"]["reason"]
    )
    assert not list(example.rglob("__pycache__"))


MOD = """import modproof, threading
mod, state = modproof.mod("m"), {"armed": False, "list": (1, 2), "bytes": b"\\xff"}
class Pet:
    def __init__(self): self.age = 1.0
    def grow(self, by): self.age += by
pet = Pet()
mod.add_value("m.state", "", lambda: state)
mod.add_event("m.done", "")
async def slow(frames):
    for _ in range(frames): await modproof.next_frame()
    mod.emit("m.done")
mod.add_command("m.slow", "", slow)
mod.on_frame(lambda: state["armed"] and 1 / 0)
def in_thread():
    thread = threading.Thread(target=lambda: [][1]); thread.start(); thread.join()
def spin():
    while True: pass
"""
TESTS = """import modproof
@modproof.test("has a name", tags=["x"])
async def _(t): await t.frames(2)
def test_differs(): assert [1] == [2]
def test_is_caught():
    try: assert 1 > 2
    except Exception: pass
def test_not_awaited(t): t.ms(10)
def test_yields(t): yield
def test_raises(): {}["key"]
def test_exits(): raise SystemExit
async def helper(t): await t.ms(10)
def test_helper_not_awaited(t): helper(t)
def test_thread(): __import__("mod_m").in_thread()
"""


def test_paths_commands_and_faults(user: User, pack: Path) -> None:
    def check(name: str, path: str, value: object, *steps: object) -> object:
        return case(name, *steps, checks=[{"value": path, "is": value}])

    good = [
        check("set", "mod_m.pet.age", 3.5, {"set": {"mod_m.pet.age": 2}}, command("call", "mod_m.pet.grow", 1.5)),
        check(
            "tuple",
            "it",
            "tuple",
            {"set": {"m.state.list": [3]}},
            command("console", "type(mod_m.state['list']).__name__", to="it"),
        ),
        check("count", "count[Pet]", 1),
        case("own", command("m.slow", 5), checks=[{"event": "m.done"}]),
        case(
            "spy",
            command("spy", "mod_m.pet.grow"),
            command("call", "mod_m.pet.grow", 4),
            checks=[{"log": r"grow\(4\)"}],
        ),
    ]
    bad = {
        "mod.py:13: ZeroDivisionError": [{"set": {"m.state.armed": True}}, wait_ms(100)],
        "mod.py:15: IndexError": [command("call", "mod_m.in_thread"), wait_ms(100)],
        "AttributeError": [command("console", "gfx.update = lambda: gfx.boom"), wait_ms(100)],
        'did you mean "age"': [{"set": {"mod_m.pet.aeg": 1}}],
        "mod.py:17": [command("call", "mod_m.spin")],
    }
    tests = [*good, *(case(f"bad{number}", *steps) for number, steps in enumerate(bad.values()))]
    user.files({"m/mod.py": MOD, "m/tests/a.test.json": suite_of(*tests), "m/tests/b.test.py": TESTS})
    result = user.run("m", "--game", pack, "--hang-timeout", 3)
    passed = [name for name, status in result.statuses.items() if status == "pass"]
    assert passed == ["set", "tuple", "count", "own", "spy", "has a name"] and len(result.tests) == 19, result.text
    for number, words in enumerate(bad):
        test = result.tests[f"bad{number}"]
        assert words in test["reason"] + str(test.get("crash")), result.text
    assert "b.test.py:4: expected [2], got [1]" in result.tests["test_differs"]["reason"].replace('"', "")

    shutil.rmtree(user.work / "m/tests")
    shown = user.call(
        "shell", "--game", pack, "--addon", "m", stdin="find lives\nfunctions\nobjects\nreload m\n"
    ).passed()
    assert "game.start_lives" in shown.out and "mod_m.spin()" in shown.out and "Pet" in shown.out


def test_an_error_screen_for_an_exception_of_a_library(user: User, pack: Path) -> None:
    source = """import json, pygame
state, flip = {"text": "1"}, pygame.display.update
def update(*args):
    try: json.loads(state["text"])
    except ValueError: return flip(*args)
    flip(*args)
pygame.display.update = update
"""
    tests = [case(name, {"set": {"mod_m.state.text": name}}, wait_ms(500)) for name in ("2", "broken")]
    user.files({"m/mod.py": source, "m/tests/a.test.json": suite_of(*tests)})
    result = user.run("m", "--game", pack)
    assert result.statuses == {"2": "pass", "broken": "fail"}, result.text
    assert "mod.py:4: JSONDecodeError" in result.text


def test_what_would_not_be_checked_is_refused(user: User, pack: Path) -> None:
    checks = (
        'def test_any(t): t.near(1, 2, float("inf"))\ndef test_none(): errors = []; assert not errors, errors[0]'
    )
    hidden = "import functools\ndef test_seen(): assert True\n@functools.cache\ndef test_hidden(): assert False"
    user.files({"m/mod.py": "", "m/tests/a.test.py": checks, "m/tests/b.test.py": hidden})
    result = user.run("m", "--game", pack)
    assert (result.statuses["test_any"], result.statuses["test_none"]) == ("error", "pass"), result.text
    assert "test_hidden would not run" in result.text
