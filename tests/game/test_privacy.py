"""Results and fixtures can be published, and hold no more than a test has changed."""

import json
import os
import random
import shutil
import signal
from pathlib import Path

import pytest
from support import KARTS, SMALL_WORLD, Json, User, case, command, contents, eventually, holders_of

WORLD = "gameid = minetest_game\nbackend = sqlite3\n"
TOUCH = """function touch(name, at)
  local path = core.get_worldpath() .. "/" .. name
  local file = assert(io.open(path, at and "r+b" or "wb"))
  file:seek("set", at or 0) file:write("touched") file:close()
end
function drop(name) assert(os.remove(core.get_worldpath() .. "/" .. name)) end
"""


def test_the_game_gets_few_variables_and_one_time_zone(user: User) -> None:
    asks = 'os.getenv("A_TOKEN") or false, os.date("%H"), os.getenv("LANG")'
    user.files({"g/main.lua": "", "m/mod.lua": ""})
    user.addon(
        case("t", command("console", asks, to="seen")), name="m", manifest={"game": "love", "game_dir": "../g"}
    )
    user.environ.update(A_TOKEN="made-up", TZ="JST-9", LANG="de_DE.UTF-8")
    assert user.run("m").passed().tests["t"]["values"]["seen"] == [False, "12", "C.UTF-8"]
    test = user.run("m", "--pass-env", "A_TOKEN", "--pass-env", "TZ").passed().tests["t"]
    assert test["values"]["seen"] == ["made-up", "21", "C.UTF-8"] and "--pass-env 'TZ'" in test["command"]
    assert "leads the game into its sandbox" in user.run("m", "--pass-env", "HOME").text


@pytest.mark.parametrize("killed", [False, True])
def test_results_hold_no_path_of_the_users(user: User, killed: bool) -> None:
    user.work = user.home / "mods"
    user.environ["TMPDIR"] = str(user.home)
    loud = 'print(core.get_modpath("m"), core.get_worldpath()) function bad() error(core.get_modpath("m")) end'
    steps = [
        command("call", "core.get_worldpath", to="path"),
        command("call", "touch", "x"),
        command("call", "bad"),
    ]
    stuck = case("stuck", command("console", "print('stuck now') while true do end"), env=SMALL_WORLD)
    user.mod(loud + "\n" + TOUCH, case("t", *steps, env=SMALL_WORLD), *[stuck] * killed)
    user.files({"night.json": {"suites": [{"file": "m"}, {"file": "missing"}]}})
    user.work = user.home / "elsewhere"
    user.work.mkdir()
    with user.start("overnight", "../mods/night.json", "--out", "out") as runner:
        if killed:
            eventually(lambda: holders_of("stuck now\n", user.work))
            runner.send_signal(signal.SIGKILL)
        runner.communicate()
    eventually(lambda: not list(user.home.glob("modproof-sbx.*")))
    assert holders_of(user.root.name[-8:], user.work) == [] and holders_of(
        "~/mods/m\t{sandbox}/home/world", user.work
    )
    if not killed:
        [test] = json.loads(next(user.work.rglob("report.json")).read_text())["tests"]
        assert test["file"] == "~/mods/m/tests/a.test.json" and "~/mods/m/init.lua:1" in test["reason"]
        assert user.shell(test["command"]).returncode == 1


def test_a_players_secrets_stay_out_of_fixtures_and_results(user: User) -> None:
    secrets = {"auth.txt": "ann:#1#SECRET:interact", "ipban.txt": "192.0.2.7|SECRET", "auth.db/1.log": "SECRET"}
    secrets["world.mt"] = WORLD + "pgsql_auth_connection = password=SECRET\n"
    user.files({f"closed/world/{name}": text for name, text in {**secrets, "notes": "plain"}.items()})
    (user.work / "closed").chmod(0o700)
    said = user.call("fixture", "capture", "f", "--from", "closed/world", "--store", "m/tests").passed().err
    assert all(name in said for name in [*secrets, "pgsql_auth_connection"])
    saves = user.work / "m/tests/f/save"
    assert contents(saves) == {Path("world.mt"): WORLD.encode(), Path("notes"): b"plain"}
    assert {file.stat().st_mode & 0o777 for file in saves.iterdir()} == {0o600}

    # As a capture with a pack that calls nothing private has them.
    careless = user.pack(lambda pack: pack.pop("private"), game="luanti")
    user.call(
        "fixture", "capture", "g", "--from", "closed/world", "--store", "m/tests", "--game", careless
    ).passed()
    user.mod(TOUCH, case("t", command("call", "touch", "notes"), env={**SMALL_WORLD, "fixture": "g"}))
    result = user.run("m").passed()
    assert not holders_of("SECRET", result.folder) and "ipban.txt" in "".join(result.report["notes"])
    assert {file.stat().st_mode & 0o777 for file in result.folder.rglob("notes")} == {0o600}
    again = user.json("fixture", "capture", "h")
    assert "ipban.txt" in again["left_out"] and not holders_of("SECRET", Path(again["folder"]))


def test_a_career_without_its_token_still_loads(user: User) -> None:
    career = (
        Path(__file__).parents[2] / "examples/short-cup/tests/fixtures/first-win/save/players.xml"
    ).read_text()
    signed_in = career.replace('saved-token=""', 'saved-token="SECRET"').replace(
        'session="false"', 'session="true"'
    )
    assert "SECRET" in signed_in
    history = '<address-history>\n<entry server-address="SECRET:1" last-connection="1"/></address-history>'
    user.files({"own/players.xml": signed_in, "own/config.xml": f'<stkconfig version="8">{history}</stkconfig>'})
    addon = user.addon(case("t", {"save": "now"}, env={"kind": "career", "fixture": "f"}, addons=[]))
    user.call("fixture", "capture", "f", "--from", "own", "--store", addon / "tests", *KARTS).passed()
    assert not holders_of("SECRET", addon, user.run(addon).passed().folder)


@pytest.mark.parametrize("isolation", ["snapshot", "fresh", "shared"])
def test_only_what_a_test_changed_is_kept_and_any_test_can_be_captured(user: User, isolation: str) -> None:
    large = random.Random(1).randbytes(6 << 20)
    user.files({"world/world.mt": WORLD, "world/doomed": "", "world/small": "as it was"})
    (user.work / "world/large").write_bytes(large)
    user.call("fixture", "capture", "f", "--from", "world", "--store", "m/tests").passed()
    env: Json = {**SMALL_WORLD, "fixture": "f"}
    first = case("a", command("call", "touch", "large", 5000), command("call", "drop", "doomed"), env=env)
    second = case("b", command("call", "touch", "large", len(large)), command("call", "touch", "new"), env=env)
    result = user.run(user.mod(TOUCH, first, second), "--isolation", isolation).passed()
    assert sum(map(len, contents(result.folder).values())) < len(large) / 10

    merged = user.work / "deeper/merged"
    user.call("merge", result.folder, "--out", merged).passed()
    shutil.rmtree(result.folder)
    a, b = (contents(Path(user.json("fixture", "capture", name, "--id", name)["folder"]) / "save") for name in "ab")
    after_a = large[:5000] + b"touched" + large[5007:]
    assert a[Path("large")] == after_a and Path("doomed") not in a and Path("new") not in a
    assert b[Path("large")] == (after_a if isolation == "shared" else large) + b"touched"
    assert (Path("doomed") in b) == (isolation != "shared") and b[Path("small")] == b"as it was"

    os.truncate(user.work / "m/tests/f/save/large", 1)
    assert "has changed or gone since" in user.call("fixture", "capture", "late").err


def test_a_huge_value_is_judged_whole_and_shown_in_part(user: User) -> None:
    source = 'long = ("é"):rep(50000) other = long .. "!" function shout() for _ = 1, 40 do print(long) end end'
    steps = [
        {"read": "long", "as": "x"},
        command("call", "shout"),
        {"sample": {"read": "long", "as": "s", "for_s": 2}},
    ]
    same, differs = ([{"value": "x", "equals": name}] for name in ("long", "other"))
    tests = [
        case(name, *steps, env=SMALL_WORLD, checks=checks)
        for name, checks in (("same", same), ("differs", differs))
    ]
    result = user.run(user.mod(source, *tests))
    assert result.statuses == {"same": "pass", "differs": "fail"}
    assert result.tests["same"]["values"]["x"].endswith("é... (100000 bytes in all)")
    assert max(len(result.text), *(file.stat().st_size for file in result.folder.glob("*.*"))) < 150_000
    assert not any("é" * 3000 in file.read_text() for file in result.folder.glob("*.*"))
