"""The pack `renpy`, on The Question."""

import json
from pathlib import Path

import pytest
from PIL import Image
from support import EXAMPLES, Json, User, case, command, suite_of
from systems import move_to


GAME = "/usr/share/games/renpy/the_question"
START = {"kind": "label"}


@pytest.fixture
def modder(user: User) -> User:
    return move_to(user, "trixie")


def mod(user: User, script: str, *tests: Json) -> str:
    manifest = {"id": "m", "game": "renpy", "game_dir": GAME}
    user.files({"m/modproof.json": manifest, "m/game/m.rpy": script, "m/tests/a.test.json": suite_of(*tests)})
    return "m"


def test_the_example_passes_twice_alike(modder: User) -> None:
    name = "test_a_note_leads_to_the_good_ending"
    example = modder.copy_of(EXAMPLES / "third-answer", "third-answer")
    runs = modder.run(example, "--coverage").passed(), modder.run(example, "--id", name).passed()
    first, second = (run.folder / run.tests[name]["frames"]["choice"] for run in runs)
    assert first.read_bytes() == second.read_bytes() and len(set(Image.open(first).getdata())) > 10_000
    assert "DA:20,1" in (runs[0].folder / "lcov.info").read_text()
    assert [file.name for file in (example / "game").iterdir()] == ["third_answer.rpy"]


def test_steps_fail_where_the_story_goes_otherwise(modder: User) -> None:
    script = "label odd:\n    'Fine.'\n    $ 1 / 0\nlabel lost:\n    'Fine.'\n    jump nowhere\n"
    to_choice, jump = {"advance": True}, command("console", "renpy.jump('book')")
    tests = [
        case("lines", {"advance": 2}, env=START, checks=[{"log": "I've had a lot of other thoughts"}]),
        case("key", {"key": {"press": "enter"}}, env=START, checks=[{"log": "Professor Eileen"}]),
        case("jump", jump, {"advance": 1}, env=START, checks=[{"value": "book", "is": True}]),
        case("menu", {"choose": "Start"}, env={"kind": "menu"}, checks=[{"event": "label.start"}]),
        case("stock", to_choice, {"choose": "note"}, env=START),
        case("past a choice", {"advance": 100}, env=START),
        case("no slot", {"load": "9-9"}, env=START),
        case("raises", command("console", "renpy.jump('odd')"), {"advance": 2}, env=START),
        case("nowhere", command("console", "renpy.jump('lost')"), {"advance": 2}, env=START),
    ]
    result = modder.run(mod(modder, script, *tests))
    assert list(result.statuses.values()) == ["pass"] * 4 + ["fail"] * 5, result.text
    assert 'a choice ("ask her right away.", "ask her later.")' in result.tests["stock"]["reason"].lower().replace(
        "to ask", "ask"
    )
    assert "m.rpy:3: ZeroDivisionError" in result.tests["raises"]["reason"]
    assert "m.rpy:6: " in result.tests["nowhere"]["reason"]


@pytest.mark.parametrize(
    ("script", "words"),
    [("label a:\n    say this 'b' (\n", "m.rpy:2: "), ("init python:\n    boom\n", "m.rpy:2: NameError")],
)
def test_a_mod_that_does_not_load(modder: User, script: str, words: str) -> None:
    test = modder.run(mod(modder, script, case("t", env=START))).tests["t"]
    assert test["status"] == "error" and words in test["reason"]


def test_a_test_begins_at_a_save(modder: User) -> None:
    mod(modder, "", case("t", {"advance": "Sylvie"}, {"save": "1-1"}, env=START))
    modder.call(
        "fixture", "capture", "met", "--run", modder.run("m").passed().folder, "--store", "m/tests"
    ).passed()
    checks = [{"log": "Sylvie"}, {"value": "story.label", "is": "start"}]
    modder.run(mod(modder, "", case("t", env={"kind": "save", "fixture": "met"}, checks=checks))).passed()


@pytest.mark.long
def test_explore_takes_every_branch(modder: User) -> None:
    example = modder.copy_of(EXAMPLES / "third-answer", "m")
    script = example / "game/third_answer.rpy"
    script.write_text(
        script.read_text().replace("jump put_off", "$ [][1]\n            jump put_off")
        + "label orphan:\n    return\n"
    )
    found = json.loads(modder.call("explore", "m", "--actions", 20, "--json").out)
    [finding] = found["findings"]
    assert "third_answer.rpy:20: IndexError" in finding["reason"]
    assert sorted(found["not_reached"]) == ["label.later", "label.orphan"]


def test_a_game_with_an_engine_that_is_too_old_is_refused(user: User) -> None:
    user.files({"g/game/script.rpy": "", "g/g.sh": '#!/bin/sh\necho "Ren\'Py 7.4.11.2266"\n'})
    Path(user.work / "g/g.sh").chmod(0o755)
    result = user.call("run", mod(user, "", case("t", env=START)), "--game-dir", "g")
    assert result.code == 2 and "is Ren'Py 7.4.11, and modproof works with >=8.1" in result.text


SCREENS = """
define n = Character("N", kind=nvl)
image broken = "none.png"
screen card():
    timer 1.0 action Return()
screen hud():
    textbutton "Map" action Jump("start")
screen notice():
    modal True
    textbutton "Close" action Hide("notice")
label begin:
    "Ready."
    jump expression goal
label novel:
    n "One."
    n "Two."
label screens:
    call screen card
    show screen hud
    pause 1.0
    "Past the card."
    show screen notice
    "Under the notice."
    $ renpy.input("Code?", length=2)
    return
label no_file:
    show broken
    "Two."
label no_image:
    show nobody glad
    "Two."
label no_sound:
    play music "none.ogg"
    "Two."
"""


@pytest.mark.long
def test_other_ways_to_tell_a_story(modder: User) -> None:
    def at(label: str, name: str, *steps: Json) -> Json:
        return case(name, command("console", f"goal = '{label}'"), *steps, env={"kind": "label", "name": "begin"})

    past, close = {"advance": "Past the card."}, [{"advance": True}, {"choose": "Close"}, {"advance": True}]
    tests = [
        at("novel", "nvl", {"advance": "Two."}),
        at("screens", "screens", past, *close, {"answer": "ab"}),
        at("screens", "modal", past, {"advance": 2}),
        at("screens", "too long", past, *close, {"answer": "abc"}),
        *(at(label, label, {"advance": 1}, {"wait": {"ms": 200}}) for label in ("no_file", "no_image", "no_sound")),
    ]
    result = modder.run(mod(modder, SCREENS, *tests))
    assert list(result.statuses.values()) == ["pass"] * 2 + ["fail"] * 5, result.text
    assert "none.png" in result.tests["no_file"]["reason"] and "none.ogg" in result.tests["no_sound"]["reason"]
