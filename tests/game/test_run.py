"""Verdicts, messages and reports."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import BOOT, EXAMPLES, GO, RACE, ROOT, User, case, command, read, sample, wait_ms


def test_every_example_passes(user: User) -> None:
    result = user.run(*(EXAMPLES / name for name in ("heavy-karts", "short-cup", "tyre-heat"))).passed()
    assert set(result.statuses.values()) == {"pass"}
    assert f"{len(result.tests)} passed, 0 failed" in result.out.splitlines()[-1]
    assert {test["suite"].split(".")[1] for test in result.tests.values()} == {
        "heavy-karts",
        "short-cup",
        "tyre-heat",
    }


def test_the_example_fails_without_its_change(user: User) -> None:
    addon = Path(shutil.copytree(EXAMPLES / "heavy-karts", user.work / "heavy-karts"))
    physics = addon / "data" / "kart_characteristics.xml"
    physics.write_text(physics.read_text().replace('"700"', '"350"'))
    result = user.run(addon, "-t", "smoke")
    assert result.code == 1
    assert result.tests["tux_weighs_twice_as_much"]["failures"] == [
        {"check": "value car[player].chassis.mass", "expected": "between 520 and 530", "actual": 262.5}
    ]
    assert "expected between 520 and 530, got 262.5" in result.out


def test_a_seed_decides_the_samples(user: User) -> None:
    addon = user.addon(case("race", GO, sample("car[0].position.x", 20), env=RACE))
    first, again, other = (
        user.run(addon, "--seed", seed).passed().tests["race"]["series"]["s"] for seed in (7, 7, 8)
    )
    assert first == again != other
    assert [round(time - first[0][0]) for time, _ in first] == list(range(0, 20001, 500))


def test_each_check_can_pass_and_fail(user: User) -> None:
    steps = (GO, read("car[0].speed", "before"), sample("car[0].speed", 3), {"set": {"car[1].nitro": 7.3}})
    pairs = {
        "log": ({"log": "session.start hacienda", "count": 1}, {"log": "session.start", "min": 2}),
        "no_log": ({"log": "never printed", "max": 0}, {"log": "never printed"}),
        "event": ({"event": "race.start"}, {"event": "race.start", "max": 0}),
        "between": ({"value": "race.cars", "between": [4, 4]}, {"value": "race.cars", "between": [5, 9]}),
        "greater": ({"value": "car[0].speed", "greater_than": "before"}, {"value": "race.cars", "greater_than": 4}),
        "less": ({"value": "before", "less_than": "car[0].speed"}, {"value": "race.cars", "less_than": 4}),
        "equals": ({"value": "car[1].nitro", "equals": 7.3}, {"value": "car[1].nitro", "equals": 7}),
        "is": ({"value": "ui.screen", "is": "race"}, {"value": "car[0].finished", "is": 0}),
        "rises": ({"series": "s", "rises_by": 5}, {"series": "s", "rises_by": 99}),
        "falls": ({"series": "s", "reaches": 10}, {"series": "s", "falls_by": 1}),
        "bounds": ({"series": "s", "always_between": [-1, 40]}, {"series": "s", "always_between": [-1, 5]}),
        "samples": ({"no_crash": True}, {"series": "s", "reaches": 99}),
    }
    tests = [
        case(f"{name}.{kind}", *steps, env=RACE, checks=[check])
        for name, pair in pairs.items()
        for kind, check in zip(("pass", "fail"), pair)
    ]
    tests.append(case("all.fail", *steps, env=RACE, checks=[failing for _, failing in pairs.values()]))
    result = user.run(user.addon(*tests))
    assert result.statuses == {test["id"]: test["id"].split(".")[1] for test in tests}
    assert len(result.tests["all.fail"]["failures"]) == len(pairs)
    assert (result.code, result.report["game_starts"]) == (1, 1)


def test_waits_and_their_limits(user: User) -> None:
    ping, line = command("probe.emit"), command("probe.print", "a line")
    event, log = {"wait": {"event": "probe.ping"}, "timeout_s": 1}, {"wait": {"log": "^a line$"}, "timeout_s": 1}
    recent = {"wait": {"event": "probe.ping", "since": "step"}, "timeout_s": 1}
    recent_line = {"wait": {"log": "^a line$", "since": "step"}, "timeout_s": 1}
    result = user.run(
        user.probe(
            case("earlier.pass", ping, line, wait_ms(100), event, log),
            case("start_up.pass", {"wait": {"log": "test host ON"}}),
            case("event_used_up.fail", ping, event, event),
            case("line_used_up.fail", line, log, log),
            case("other_tests_event.fail", event),
            case("other_tests_line.fail", log),
            case("since.pass", ping, recent, line, recent_line),
            case("event_too_early.fail", ping, wait_ms(100), recent),
            case("line_too_early.fail", line, wait_ms(100), recent_line),
            case("before_an_assert.fail", ping, {"assert": [{"no_crash": True}]}, recent),
            case("long.pass", wait_ms(45000), {"wait": {"frames": 60}}),
            case("step_limit.fail", {"wait": {"ms": 2000}, "timeout_s": 1}, command("probe.add")),
            case("test_limit.fail", wait_ms(1500), wait_ms(1500), timeout_s=2),
            case("exact_limit.pass", wait_ms(1000), wait_ms(1000), timeout_s=2),
            case("value.fail", {"wait": {"value": "car[0].speed", "greater_than": 1}, "timeout_s": 1}),
            case("mid_assert.fail", {"assert": [{"value": "probe.count", "equals": 1}]}, command("probe.add")),
        )
    )
    assert result.statuses == {name: name.split(".")[1] for name in result.tests}
    assert result.tests["long.pass"]["game_ms"] == 46000
    assert [step["status"] for step in result.tests["step_limit.fail"]["steps"]] == ["fail", "not_run"]
    assert "the step's timeout_s is 1 s" in result.tests["step_limit.fail"]["reason"]
    assert "the test's timeout_s is 2 s" in result.tests["test_limit.fail"]["reason"]
    assert "no race is running" in result.tests["value.fail"]["reason"]


def test_what_cannot_be_judged_is_an_error_that_says_what_to_fix(user: User) -> None:
    cases = {
        'did you mean "car[player].chassis.mass"?': case("path", read("car[player].chassis.mas", "m"), env=RACE),
        'did you mean "race.start"?': case("event", env=RACE, checks=[{"event": "race.strat", "max": 0}]),
        'write "is": "race"': case("operand", env=RACE, checks=[{"value": "ui.screen", "equals": "race"}]),
        'did you mean "speed"?': case(
            "series", sample("race.cars", 0, "speed"), checks=[{"series": "sped", "reaches": 0}]
        ),
        "read-only": case("set", {"set": {"car[0].rank": 1}}, env=RACE),
        "there are 4 cars": case("index", read("car[4].speed", "v"), env=RACE, expect_fail="hides no slip"),
        'did you mean "hacienda"?': case("track", env={**RACE, "track": "haceinda"}),
        "is an arena": case("arena", env={**RACE, "track": "stadium"}),
        'did you mean "gnu"?': case("driver", env={**RACE, "driver": "gnuu"}),
        "refused: env.weather": case("weather", env={**RACE, "weather": "rain"}),
        "unavailable: advance: needs calendar": case("advance", {"advance": {"days": 7}}),
    }
    result = user.run(user.addon(*cases.values(), case("fine")))
    assert result.code == 2
    assert result.statuses.pop("fine") == "pass"
    for message, test in cases.items():
        assert result.statuses[test["id"]] == "error"
        assert message in result.tests[test["id"]]["reason"] and message in result.out


def test_invalid_input_starts_no_game(user: User) -> None:
    misspelt = user.run(
        user.addon({"id": "a", "env": BOOT, "stpes": []}, case("b", {"wiat": {"ms": 1}}), name="typos")
    )
    assert (misspelt.code, misspelt.report["game_starts"]) == (2, 0)
    assert 'a.test.json:10:4: error: tests[0] (a).stpes: unknown key "stpes": did you mean "steps"?' in misspelt.err
    assert 'did you mean "wait"?' in misspelt.err

    addon = user.addon(case("a", tags=["smoke"]))
    for words, message in (
        (["-t", "smok"], 'did you mean "smoke"?'),
        (["--id", "b"], "one of: a"),
        (["--shard", "3/2"], "I/N"),
        (["--isolation", "none"], "snapshot, shared, fresh"),
        (["--game", "supertuxkar"], 'did you mean "supertuxkart"?'),
        (["--sed", "1"], '"--seed"'),
        (["--hang-timeout", "soon"], "such as 90s"),
        (["-j", "0"], "from 1 to"),
    ):
        result = user.call("test", "run", addon, *words)
        assert result.code == 2 and message in result.err, result.text
    assert not (user.work / "modproof-out").exists()


def test_a_missing_game_says_how_to_get_it_and_can_still_be_planned(user: User) -> None:
    result = user.run(EXAMPLES / "heavy-karts", "--game-dir", user.home)
    assert result.code == 2 and "apt install supertuxkart" in result.err
    assert set(result.statuses.values()) == {"error"}
    plan = user.json("plan", EXAMPLES / "heavy-karts", "--game-dir", user.home)
    assert (plan["tests"], plan["game_starts"]) == (7, 3)
    missing = {game["id"] for game in user.json("game", "list") if not game["installed"]}
    assert missing - {"godot", "renpy"} == {"f1_25", "lodestone"}


def test_skips_and_expected_failures(user: User) -> None:
    failing = [{"value": "race.cars", "equals": 9}]
    addon = user.addon(
        case("skipped", skip="later"),
        case("known", checks=failing, expect_fail="a bug"),
        case("mended", expect_fail="a bug"),
        case("lacking", addons=["absent"]),
    )
    result = user.run(addon, "--skip-unavailable")
    assert result.statuses == {"skipped": "skipped", "known": "pass", "mended": "fail", "lacking": "skipped"}
    assert result.code == 1
    assert user.run(addon, "--id", "known", "--id", "mine/skipped").code == 0
    assert user.run(addon, "--id", "skipped").code == 2
    assert "unavailable: addons: needs the addon absent" in user.run(addon, "--id", "lacking").err


def test_the_environments_and_their_keys(user: User) -> None:
    env = {
        **RACE,
        "track": "abyss",
        "laps": 2,
        "cars": 6,
        "driver": "gnu",
        "grid_pos": 2,
        "box": "1_penguinplayground",
    }
    paths = {
        "race.track": "abyss",
        "race.laps": 2,
        "race.cars": 6,
        "car[player].driver": "gnu",
        "car[player].rank": 2,
    }
    result = user.run(
        user.addon(
            case("keys", env=env, checks=[{"value": path, "is": value} for path, value in paths.items()]),
            case("drives", {"wait": {"value": "car[player].speed", "greater_than": 15}}, env=env),
            case("rescue", GO, command("call", "kart.rescue", False), {"wait": {"event": "car.reset"}}, env=env),
            case("boot", checks=[{"value": "ui.screen", "is": "main_menu"}]),
            case("none", env={"kind": "none"}, checks=[{"log": "attached to"}, {"log": "] screen", "max": 0}]),
        )
    ).passed()
    assert result.report["game_starts"] == 3


@pytest.fixture
def junit_of_a_messy_run(user: User) -> Path:
    name = 'a <b> & "c" ]]> \x1b[31m'
    result = user.run(
        user.probe(
            case(name, command("probe.print_garbage"), checks=[{"log": "red.*<&", "max": 0}]),
            case("good"),
            case("unjudged", read("no.such", "x")),
            case("later", skip="<why>"),
            case("crash", command("probe.now", "crash")),
        )
    )
    assert "\x1b" not in result.text
    assert b"\xff\xfe" in (result.folder / "batches" / "1" / "loader.log").read_bytes()
    return result.folder / "junit.xml"


def test_junit_agrees_with_the_run(junit_of_a_messy_run: Path) -> None:
    root = ElementTree.parse(junit_of_a_messy_run).getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["5", "2", "1"]
    first = root.find("testsuite/testcase")
    assert first is not None and first.get("name") == 'a <b> & "c" ]]> '
    assert 'red \ufffd\ufffd ]]> <&"  end' in first.findtext("system-out", "")


def test_junit_satisfies_the_schema(junit_of_a_messy_run: Path) -> None:
    schema = ROOT.parent / "shared" / "reference" / "junit" / "junit-10.xsd"
    if not schema.exists():
        pytest.skip("the Jenkins schema is not beside the checkout")
    subprocess.run(["xmllint", "--noout", "--schema", schema, junit_of_a_messy_run], check=True)


def test_progress_is_live_on_a_terminal_and_plain_in_a_pipe(user: User) -> None:
    addon = user.addon(case("one"))
    piped = user.call("run", addon).passed()
    assert "[1/1] one: pass\n" in piped.err and "\x1b" not in piped.text
    [folder] = (user.work / "modproof-out").iterdir()
    assert json.loads((folder / "report.json").read_text())["run"] == folder.name

    shown = user.on_terminal("run", addon).passed().out
    assert "\r[0/1] starting boot\x1b[K" in shown and "\x1b[32mpass" in shown
