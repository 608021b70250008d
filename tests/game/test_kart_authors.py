"""What the author of a SuperTuxKart arena, track or kart needs."""

import json
import math
import re
import shutil
from pathlib import Path

import pytest
from pages import Browser
from support import EXAMPLES, GAME_DATA, GO, RACE, ROOT, STOCK, Json, User, case, command, read, sample, wait_ms

ALONE = {**RACE, "cars": 1, "laps": 2}
IDLE = {"kind": "time_trial", "track": "hacienda", "cars": 2}
BATTLE = {"kind": "battle", "track": "stadium"}
SOCCER = {"kind": "soccer", "track": "soccer_field"}
AI = {"ai_drives_player": True}
ARENAS = sorted(track.parent.name for track in GAME_DATA.glob("tracks/*/navmesh.xml"))


def put(values: Json, car: object = "player") -> Json:
    return {"set": {f"car[{car}].{name}": value for name, value in values.items()}}


def until(event: str, seconds: float = 100) -> Json:
    return {"wait": {"event": event}, "timeout_s": seconds}


def holds(values: Json) -> list[Json]:
    return [{"value": path, "is": value} for path, value in values.items()]


def edit(file: Path, pattern: str, replacement: str) -> None:
    text, count = re.subn(pattern, replacement, file.read_text(), count=1)
    assert count == 1
    file.write_text(text)


def stock_track(user: User, original: str, *tests: Json) -> Path:
    """Under the name `mine`."""
    track = user.copy_of(GAME_DATA / "tracks" / original, "mine")
    user.files({"mine/modproof.json": {"id": "mine", "game": "supertuxkart"}})
    user.files({"mine/tests/a.test.json": {"schema": 1, "suite": "mine", "tests": tests}})
    return track


def assert_errors(user: User, addon: Path, expected: dict[str, str]) -> None:
    tests = user.run(addon).tests
    assert tests.keys() == expected.keys()
    for name, words in expected.items():
        assert tests[name]["status"] == "error" and words in tests[name]["reason"], tests[name]["reason"]


@pytest.mark.parametrize("name", ["walled-yard", "brick-kart"])
def test_an_example_passes_and_none_of_its_tests_does_without_it(user: User, name: str) -> None:
    user.run(EXAMPLES / name, "--deny-warnings").passed()
    suite = user.addon() / "tests"
    shutil.copytree(EXAMPLES / name / "tests", suite, dirs_exist_ok=True)
    tests = user.run(suite.parent).tests.values()
    assert tests and all(test["status"] == "error" and f'"{name}"' in test["reason"] for test in tests)


def test_the_examples_notice_what_is_taken_from_them(user: User) -> None:
    yard, kart = (user.copy_of(EXAMPLES / name, name) for name in ("walled-yard", "brick-kart"))
    edit(yard / "scene.xml", '<item x="0".*', "")
    edit(kart / "kart.xml", "<mass .*", "")
    edit(kart / "tests/load.test.json", r'\{ "set".*', "")
    statuses = user.run(yard, "--id", "a_box_lies_ahead_of_the_start").statuses | user.run(kart).statuses
    assert list(statuses.values()) == ["fail"] * 3


def test_a_mass_changes_the_physics_of_one_kart_in_one_test(user: User) -> None:
    def race(name: str, *steps: Json) -> Json:
        reads = [read(f"car[{car}].speed", f"speed{car}") for car in (0, 1)]
        reads += [read(f"car[{car}].chassis.mass", f"mass{car}") for car in (0, 1)]
        return case(name, *steps, GO, wait_ms(2000), *reads, env={**RACE, "cars": 2})

    addon = user.addon(race("before"), race("heavy", put({"chassis.mass": 2000}, 1)), race("after"), defaults=STOCK)
    before, heavy, after = (test["values"] for test in user.run(addon).passed().tests.values())
    assert heavy["mass1"] == 2000 and heavy["speed1"] < 0.6 * before["speed1"]
    assert heavy["mass0"] == before["mass0"] and heavy["speed0"] == pytest.approx(before["speed0"], rel=0.1)
    assert after == before


def test_a_position_a_speed_and_an_item_are_set(user: User) -> None:
    where = read("car[player].position", "at")
    fire = {"key": {"press": "space", "ms": 100}}
    zippers = put({"item": "zipper", "item_count": 3})
    tests = [
        case("stays", GO, wait_ms(500), where),
        case("whole", GO, put({"position": {"x": 1, "y": 0, "z": 30}}), wait_ms(500), where),
        case("axis", GO, put({"position.y": 20}), wait_ms(500), where),
        case("ahead", GO, put({"speed": 15}), wait_ms(500), where),
        case("back", GO, put({"speed": -15}), wait_ms(500), where),
        case("fires", GO, zippers, fire, checks=holds({"car[player].item_count": 2, "car[player].item": "zipper"})),
        case("replaces", zippers, put({"item": "zipper"}), checks=holds({"car[player].item_count": 1})),
        case("empties", zippers, put({"item_count": 0}), checks=holds({"car[player].item": "none"})),
    ]
    alone = [{**test, "env": {**IDLE, "cars": 1}} for test in tests]
    result = user.run(user.addon(*alone, defaults=STOCK)).passed()
    at = {name: test["values"].get("at") for name, test in result.tests.items()}
    assert (at["whole"]["x"], at["whole"]["z"]) == pytest.approx((1, 30), abs=0.5)
    assert 15 < at["axis"]["y"] < 20 and at["axis"]["z"] == pytest.approx(at["stays"]["z"], abs=0.5)
    assert [at[name]["z"] - at["stays"]["z"] for name in ("ahead", "back")] == pytest.approx([7, -7], abs=1)


def test_what_cannot_be_set_says_why(user: User) -> None:
    bad = {
        "10 to 10000 kilograms, got 0": [put({"chassis.mass": 0})],
        "-100 to 100 metres a second": [put({"speed": 1e6})],
        "expected a number": [put({"position.x": "left"})],
        "three numbers": [put({"position": [1, 2]})],
        "10000 metres": [put({"position": [1, 2, 1e9]})],
        '"zipper"': [put({"item": "ziper"})],
        "0 to 255": [put({"item": "cake", "item_count": -1})],
        "set its item first": [put({"item": "none", "item_count": 2})],
        "wait for the event race.start": [put({"speed": 5})],
        "being rescued": [GO, command("call", "kart.rescue", False), put({"position.x": 0})],
        "only soccer has goals": [read("goals.red", "goals")],
    }
    tests = [case(f"t{number}", *steps, env=IDLE) for number, steps in enumerate(bad.values())]
    for words, test in zip(bad, user.run(user.addon(*tests, defaults=STOCK)).tests.values(), strict=True):
        assert words in (test["reason"] or ""), test


def test_progress_grows_without_a_jump_in_either_direction(user: User) -> None:
    def lap(name: str, **more: Json) -> Json:
        steps = [sample("car[player].distance", 12, every_ms=1), read("car[player].position", "at"), until("lap")]
        steps += [read(path, path.split(".")[1]) for path in ("car[0].progress", "race.lap_length", "race.reverse")]
        return case(name, *steps, env={**ALONE, "track": "lighthouse", **more})

    cup = {"kind": "grand_prix", "reverse": True}
    rounds = case("cup", {"skip": "session"}, env=cup, checks=holds({"race.round": 2, "race.reverse": True}))
    tests = user.run(user.addon(lap("ahead"), lap("back", reverse=True), rounds, defaults=STOCK)).passed().tests
    ahead, back = tests["ahead"]["values"], tests["back"]["values"]
    assert (ahead["reverse"], back["reverse"]) == (False, True)
    assert math.dist(ahead["at"].values(), back["at"].values()) > 50
    for name in ("ahead", "back"):
        metres = [value for _, value in tests[name]["series"]["s"]]
        assert -10 < metres[0] < 0 and metres[-1] > 100
        assert max(abs(later - earlier) for earlier, later in zip(metres, metres[1:])) < 30
        assert tests[name]["values"]["progress"] == pytest.approx(0.5, abs=0.01)
        assert 800 < tests[name]["values"]["lap_length"] < 1000


def test_a_track_without_a_reverse_is_refused(user: User) -> None:
    env = {"track": "mine", "reverse": True}
    tests = [case(kind, wait_ms(100), env={"kind": kind, **env}) for kind in ("benchmark", "time_trial")]
    track = stock_track(user, "olivermath", *tests)
    user.run(track).passed()
    edit(track / "track.xml", r'reverse\s*=\s*"Y"', 'reverse="N"')
    assert_errors(user, track, dict.fromkeys(("benchmark", "time_trial"), "cannot be driven in reverse"))


def test_battles_are_fought(user: User) -> None:
    yard = {"kind": "battle", "track": "walled-yard", "cars": 2}

    def fight(what: str, **keys: Json) -> Json:
        reads = [read(f"car[{car}].{what}", f"car{car}") for car in (0, 1)]
        return case(what, AI, until("race.finish", 250), *reads, env={**yard, **keys}, timeout_s=300)

    tests = fight("score", hits=2), {**fight("lives", mode="three_strikes"), "graphics": True}
    arena = user.copy_of(EXAMPLES / "walled-yard", "walled-yard")
    user.files({"walled-yard/tests/yard.test.json": {"schema": 1, "suite": "s", "tests": tests}})
    score, lives = (sorted(test["values"].values()) for test in user.run(arena).passed().tests.values())
    assert score[0] < score[1] == 2 and lives[0] == 0 < lives[1]


def test_goals_count_for_the_team_and_end_the_game(user: User) -> None:
    def shot(name: str, team: str, x: float, towards: int, goals: Json) -> Json:
        run_up = put({"position": [x, 0.4, towards * 48], "speed": 20})
        steps = [GO, wait_ms(3000), {"set": {"ball.position": [x, 2, towards * 55]}}, run_up, wait_ms(3000)]
        checks = holds({"car[player].team": team, "goals.red": goals[0], "goals.blue": goals[1]})
        checks += [{"event": event, "count": sum(goals)} for event in ("goal", "race.finish")]
        return case(name, *steps, wait_ms(5000), env={**SOCCER, "team": team, "goals": 1}, checks=checks)

    teams = holds({f"car[{car}].team": team for car, team in enumerate(["red", "blue", "blue", "red"])})
    match = case("match", AI, until("goal", 250), env={**SOCCER, "cars": 4}, checks=teams, timeout_s=300)
    shots = [shot("red", "red", 0, 1, (1, 0)), shot("blue", "blue", 0, -1, (0, 1))]
    shots.append(shot("wide", "red", 20, 1, (0, 0)))
    user.run(user.addon(*shots, match, defaults=STOCK)).passed()


def test_a_match_that_cannot_be_is_refused(user: User) -> None:
    bare = {"kind": "battle", "track": "mine"}
    refused = {
        "no navmesh.xml": {**bare, "cars": 2},
        "max-arena-players is 4": {**BATTLE, "track": "cave", "cars": 5},
        "only online": {**BATTLE, "mode": "capture_the_flag"},
        '"graphics": true': {**BATTLE, "mode": "three_strikes"},
        "over at once": {**BATTLE, "mode": "three_strikes", "cars": 1},
        "hits is for": {**BATTLE, "mode": "three_strikes", "hits": 1},
        "no soccer field": {**SOCCER, "track": "stadium"},
    }
    tests = [case(f"t{number}", wait_ms(100), env=env) for number, env in enumerate(refused.values())]
    arena = stock_track(user, "stadium", *tests, case("ai", AI, env=bare))
    (arena / "navmesh.xml").unlink()
    expected = {test["id"]: words for test, words in zip(tests, refused)}
    assert_errors(user, arena, expected | {"ai": "no navmesh.xml"})


@pytest.mark.parametrize("name", ARENAS)
def test_init_knows_an_arena_from_a_soccer_field(user: User, name: str) -> None:
    arena = user.copy_of(GAME_DATA / "tracks" / name, "mine")
    user.call("init", arena).passed()
    [test] = user.run(arena).passed().tests.values()
    assert test["env"].startswith("soccer mine" if "soccer" in name else "battle mine")


def test_the_first_test_fails_for_a_start_beside_the_arena(user: User) -> None:
    arena = user.copy_of(EXAMPLES / "walled-yard", "mine")
    shutil.rmtree(arena / "tests")
    user.call("init", arena).passed()
    user.run(arena).passed()
    scene = arena / "scene.xml"
    scene.write_text(re.sub('<start x="[^"]*"', '<start x="99"', scene.read_text()))
    result = user.run(arena)
    assert result.code != 0 and "No valid starting position" in result.out


def test_the_report_shows_where_the_ai_is_stuck(user: User, browser: Browser) -> None:
    env = {**RACE, "track": "mine", "cars": 2}
    track = stock_track(user, "hacienda", case("lap", until("lap", 90), env=env))
    assert user.run(track).passed().tests["lap"]["map"] is None
    shutil.copy(EXAMPLES / "brick-kart/brick.spm", track)
    wall = '<static-object model="brick.spm" xyz="150 -20 100" hpr="0 0 0" scale="6 90 60"/>'
    edit(track / "scene.xml", "<track .*", rf"\g<0>{wall}")
    result = user.run(track)
    test = result.tests["lap"]
    assert test["status"] == "fail"
    assert re.search(r"car\[player\] is stuck 2\d\d m into the 1167 m of lap 1", result.out)
    plan = test["map"]
    assert math.dist(plan["marks"][0]["at"], (150, 100)) < 15 and math.dist(plan["path"][0], (0, 0)) < 10
    assert len(plan["areas"]) > 100 and len(json.dumps(plan)) < 100_000
    user.call("merge", result.folder, "--out", "merged")
    for folder in (result.folder, user.work / "merged"):
        browser.open(folder / "index.html")
        assert browser.texts("svg .spot") == ["car[player] gets no further"]


def test_a_check_line_that_never_counts_is_where_a_kart_is_stuck(user: User) -> None:
    track = stock_track(user, "hacienda", case("lap", until("lap"), env={**ALONE, "track": "mine"}))
    # This one switches the next on.
    edit(track / "scene.xml", 'p1="180.19 [^>]*-32.79"', 'p1="900 0 0" p2="910 0 0"')
    test = user.run(track).tests["lap"]
    assert "is stuck" in test["reason"] and math.dist(test["map"]["marks"][0]["at"], (63, -102)) < 15


def test_a_kart_that_gets_on_or_is_not_driven_is_not_called_stuck(user: User) -> None:
    places = {"driven": RACE, "idle": IDLE, "arena": BATTLE, "menu": {"kind": "boot"}}
    tests = [case(name, until("lap", 25), env=env) for name, env in places.items()]
    for name, test in user.run(user.addon(*tests, defaults=STOCK)).tests.items():
        assert test["status"] == "fail" and "stuck" not in test["reason"]
        assert (test["map"] is None) == (name == "menu")


def test_any_adapter_can_give_a_map_which_is_bounded_and_whose_texts_stay_text(
    user: User, browser: Browser
) -> None:
    pack = user.pack(game="luanti")
    adapter = pack / "adapter.lua"
    original = adapter.read_text()
    mod = user.mod("", case("t", env={"kind": "world", "radius": 1}, checks=[{"log": "NEVER"}]))

    def run_with(body: str) -> Json:
        adapter.write_text(f'(...).add_command("adapter.map", "", function() {body} end);\n{original}')
        result = user.run(mod, "--game", pack)
        assert result.statuses == {"t": "fail"}
        browser.open(result.folder / "index.html")
        return result.tests["t"]

    test = run_with(
        """
        local path = {}
        for i = 1, 5000 do path[i] = { i, i % 7 } end
        local marks = { { at = { 1, 2 }, label = "<u>c" } }
        return { caption = "<u>a", finding = "<u>b", path = path, marks = marks }"""
    )
    assert len(test["map"]["path"]) == 2000 and test["reason"].endswith("\n<u>b")
    assert not browser.texts("u") and all(f"<u>{letter}" in browser.texts("article")[0] for letter in "abc")
    test = run_with('return { path = "north" }')
    assert test["map"] is None and "adapter.map" in test["warnings"][0] and not browser.texts("svg")


def test_the_suite_in_the_manual_passes(user: User) -> None:
    [suite] = re.findall("```json\n(.*?)```", (ROOT / "docs/supertuxkart.md").read_text(), re.DOTALL)
    user.files({"a.test.json": suite})
    user.run("a.test.json", "--game", "supertuxkart").passed()
