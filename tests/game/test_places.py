"""Menus, sessions and careers, input and captures, and the doctor."""

import json
import re
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

from support import EXAMPLES, GO, RACE, ROOT, User, case, read, wait_ms

BATTLE = ("new", "tux", "BATTLE_3_STRIKES", "battleisland", "start")
TIME_TRIAL = {"kind": "time_trial", "track": "olivermath", "laps": 1}


def screen(name: str) -> dict[str, object]:
    return {"wait": {"screen": name, "settle_ms": 100}, "timeout_s": 5}


def size_and_variety(png: Path) -> tuple[tuple[int, ...], int]:
    data = png.read_bytes()
    pixels = zlib.decompress(data.partition(b"IDAT")[2])
    return struct.unpack(">II", data[16:24]), len(set(pixels))


def test_every_route_opens_and_leads_home(user: User) -> None:
    routes = re.findall(r'"route\.(\w+)":', (ROOT / "games" / "supertuxkart" / "rows.json").read_text())
    tests = [case(route, {"route": route}, screen(route), {"home": True}, screen("main_menu")) for route in routes]
    tests.append(case("env", screen("help2"), env={"kind": "route", "routes": ["help1", "help2"]}))
    tests.append(case("tiles", *({"tile": tile} for tile in ("new", "tux", "STANDARD", "abyss", "start")), GO))
    tests.append(case("mixed", {"route": "tracks_and_gp"}, {"tile": "abyss"}, {"tile": "start"}, GO))
    result = user.run(user.addon(*tests)).passed()
    assert len(routes) > 20 and not any(batch["graphics"] for batch in result.report["batches"])
    assert re.search(
        r"\[test\] screen main_menu\n\[test\] tile screen main_menu: .*story, new", result.log("tiles")
    )


def test_unknown_names_are_refused_with_those_that_exist(user: User) -> None:
    cases = {
        "options_audio": case("route", {"route": "sound"}),
        "story, new": case("tile", {"tile": "career"}),
        "main_menu": case("screen", screen("garage")),
        "lb, rb": case("button", {"pad": {"press": "triangle"}}),
        "left_x": case("axis", {"pad": {"axis": "wheel", "value": 1}}),
        "escape": case("key", {"key": {"press": "any"}}),
        "1_penguinplayground": case("box", env={"kind": "grand_prix", "box": "f1"}),
        "lighthouse is not in the box 1_penguinplayground, which has sandtrack": case(
            "outside", env={"kind": "grand_prix", "box": "1_penguinplayground", "track": "lighthouse"}
        ),
        '"graphics": true': case("battle", *({"tile": tile} for tile in BATTLE)),
        "none of the test's addons": case("prefix", env={"kind": "grand_prix", "box": "mine/1_penguinplayground"}),
        "no race session": case("session", env={**TIME_TRIAL, "session": "race"}),
    }
    result = user.run(user.addon(*cases.values()))
    for names, test in cases.items():
        assert result.statuses[test["id"]] == "error" and names in result.tests[test["id"]]["reason"]


def test_a_grand_prix_with_graphics_from_a_later_track(user: User) -> None:
    env = {
        "kind": "session",
        "mode": "grand_prix",
        "box": "short-cup/short_cup",
        "track": "lighthouse",
        "laps": 1,
        "ai_difficulty": 110,
    }
    steps = (
        read("race.round", "first"),
        read("race.difficulty", "level"),
        {"skip": "session"},
        read("race.track", "last"),
        {"skip": "session"},
        screen("race_result"),
    )
    addon = user.addon(
        case("through", *steps, env=env, graphics=True),
        case("beyond", *steps, {"skip": "session"}, env=env),
        defaults={"addons": ["short-cup"]},
    )
    result = user.run(addon, "--addon-path", EXAMPLES)
    assert result.statuses == {"through": "pass", "beyond": "fail"}
    assert result.tests["through"]["values"] == {"first": 2, "level": 3, "last": "hacienda"}


def test_input_and_captures(user: User) -> None:
    def moving(name: str, *steps: object) -> object:
        return case(name, GO, *steps, env=TIME_TRIAL, checks=[{"value": "car[player].speed", "greater_than": 5}])

    hold = {"pad": {"press": "accelerate", "release": False}}
    result = user.run(
        user.addon(
            moving("key.pass", {"key": {"press": "up", "ms": 1000}}),
            moving("held.pass", hold, wait_ms(1000), {"capture": "frame", "name": "../odd name"}),
            moving("released.fail", hold, {"pad": {"release": True}}, wait_ms(1000)),
            moving("wrong_button.fail", {"pad": {"press": "lb", "ms": 1000}}),
            case(
                "stick.pass",
                GO,
                hold,
                wait_ms(500),
                read("car[player].position.x", "x"),
                {"pad": {"axis": "left_x", "value": 1, "ms": 600}},
                read("car[player].position.x", "right"),
                env=TIME_TRIAL,
            ),
            case(
                "other_way.pass",
                GO,
                hold,
                wait_ms(500),
                {"pad": {"axis": "left_x", "value": -1, "ms": 600}},
                read("car[player].position.x", "left"),
                env=TIME_TRIAL,
            ),
            case(
                "pause.pass",
                GO,
                {"ai_drives_player": True},
                {"pad": {"press": "start"}},
                screen("race_paused"),
                env=TIME_TRIAL,
            ),
            case("then.pass", {"pad": {"press": "right", "then": "a"}}, screen("karts"), {"capture": "karts"}),
            case("retry.fail", {"pad": {"press": "ls", "retry": 2, "retry_after_ms": 100}}),
        )
    )
    assert result.statuses == {name: name.split(".")[1] for name in result.tests}
    assert abs(result.tests["stick.pass"]["values"]["right"] - result.tests["other_way.pass"]["values"]["left"]) > 1
    assert "main_menu after 3 presses" in result.tests["retry.fail"]["reason"]
    for test, name in (("held.pass", "../odd name"), ("then.pass", "karts")):
        path = result.tests[test]["frames"][name]
        size, variety = size_and_variety(result.folder / path)
        assert size == (640, 480) and variety > 200 and ".." not in path


def test_input_is_let_go_when_a_test_ends(user: User) -> None:
    addon = user.addon(
        case("holds", {"pad": {"press": "accelerate", "release": False, "settle_ms": 0}}, env=TIME_TRIAL),
        case(
            "next",
            GO,
            wait_ms(3000),
            {"pad": {"axis": "left_x", "value": 0}},
            env=TIME_TRIAL,
            checks=[{"value": "car[player].speed", "less_than": 1}],
        ),
    )
    assert user.run(addon, "--isolation", "shared").passed().report["game_starts"] == 1


def test_perf_measures_drawn_frames_and_names_the_renderer(user: User) -> None:
    # The bounds are so wide that no machine's speed decides them.
    frames = {"wait": {"frames": 5}}
    result = user.run(
        user.addon(
            case("easy", frames, checks=[{"perf": {"p50_ms": {"min": 0.001}, "max_ms": {"max": 1e6}}}]),
            case("impossible", frames, checks=[{"perf": {"p99_ms": {"max": 0.000001}}}]),
            case("no_frames", checks=[{"perf": {"p99_ms": {"max": 1e6}}}]),
        )
    )
    assert result.statuses == {"easy": "pass", "impossible": "fail", "no_frames": "error"}
    assert "llvmpipe" in result.report["batches"][0]["renderer"]


def test_a_person_can_watch(user: User) -> None:
    addon = user.addon(case("watched", wait_ms(200), {"capture": "menu"}))
    assert "needs a display" in user.run(addon, "--headed").err
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"],
        stdout=subprocess.PIPE,
        text=True,
    ) as display:
        try:
            assert display.stdout is not None
            user.environ["DISPLAY"] = ":" + display.stdout.readline().strip()
            result = user.run(addon, "--headed", "--realtime").passed()
        finally:
            display.terminate()
    assert result.report["batches"][0]["isolation"] == "fresh" and "no snapshots" in result.err
    assert size_and_variety(result.folder / result.tests["watched"]["frames"]["menu"])[1] > 200


def test_a_lost_row_stops_only_the_tests_that_need_it(user: User) -> None:
    assert user.json("doctor")["ok"]
    pack = user.pack(
        rows={
            "kart_properties.mass": {"symbol": "_ZN7Renamed4massEv"},
            "story.points": {
                "from": "player.story",
                "offset": "0x7777",
                "used_by": "_ZN15StoryModeStatus13computeActiveEb",
            },
            "world.time": {"from": "world", "offset": 8, "builds": ["0.9"]},
            "kart.speed": {"bytes": "f3 0f 10 87 6c 03 ?? 00 c3"},
        }
    )
    doctor = user.call("doctor", "--game", pack, "--json")
    lost = {
        row["name"]: row["detail"]
        for row in json.loads(doctor.out)["games"][0]["rows"]
        if row["status"] == "problem"
    }
    assert doctor.code == 1
    assert set(lost) == {"kart_properties.mass", "story.points", "world.time", "progress", "map"}
    assert "Renamed::mass()" in lost["kart_properties.mass"] and "0x7777" in lost["story.points"]
    assert "version 0.9" in lost["world.time"]

    addon = user.addon(
        case("needs", read("car[0].chassis.mass", "m"), env=RACE),
        case("does_not", {"wait": {"value": "car[0].speed", "greater_than": 9}}, env=RACE),
    )
    message = "unavailable: read: needs kart_properties.mass"
    assert user.json("plan", addon, "--game", pack)["batches"][0]["tests"][0]["unavailable"].startswith(message)
    result = user.run(addon, "--game", pack)
    assert result.statuses == {"needs": "error", "does_not": "pass"}
    assert result.err.index(message) < result.err.index("starting")

    shutil.rmtree(pack)
    missing = user.call("doctor", "--game", "supertuxkart", "--game-dir", user.home)
    assert missing.code == 2 and "remedy: sudo apt install supertuxkart" in missing.out
