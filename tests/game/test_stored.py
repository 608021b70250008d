"""What users stored with an earlier release opens whole. tests/stored/README.md describes the samples."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from portable_game import SERVER
from support import ROOT, Json, Result, User, case, contents, read, suite_of

STORED = ROOT / "tests" / "stored" / "v1"
NEUTRAL_ROOT = "/stored"
DATA = Path(".local/share/modproof")
LUANTI = ["--game", "luanti"]
SHARDS = ["results/shard-1", "results/shard-2"]
SHARDED = {"builds": "pass", "fails": "fail", "skipped": "skipped", "errs": "error"}
SAVED_AT = 1_700_000_000


def relocate(user: User, folder: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_symlink() and (target := os.readlink(path)).startswith(NEUTRAL_ROOT):
            path.unlink()
            path.symlink_to(target.replace(NEUTRAL_ROOT, str(user.root)))
        elif path.suffix == ".json" and NEUTRAL_ROOT.encode() in (data := path.read_bytes()):
            path.write_bytes(data.replace(NEUTRAL_ROOT.encode(), os.fsencode(user.root)))


@pytest.fixture(autouse=True)
def stored_work(user: User) -> None:
    shutil.copytree(STORED / "work", user.work, dirs_exist_ok=True)
    relocate(user, user.work)


def unpack(user: User, name: str) -> None:
    subprocess.run(["tar", "-xpf", STORED / f"{name}.tar.gz", "--no-same-owner", "-C", user.root], check=True)
    relocate(user, user.root)


def merged(user: User, *folders: str) -> Result:
    result = user.call("merge", *folders, "--out", "merged")
    result.folder = user.work / "merged"
    return result


def cut_to(model: Json, value: Json) -> Json:
    """Without the fields that later releases have added."""
    if isinstance(model, dict) and isinstance(value, dict):
        return {key: cut_to(model[key], member) for key, member in value.items() if key in model}
    if isinstance(model, list) and isinstance(value, list) and len(model) == len(value):
        return [cut_to(*pair) for pair in zip(model, value)]
    return value


def check_the_server_suite(user: User, *flags: object) -> None:
    result = user.run("bell/tests/server.test.json", *flags).passed()
    passing = ["steps", "series", "lua", "lua_fails", "pitch[pitch=220]", "pitch[pitch=880]", "set_pitch"]
    assert result.statuses == dict.fromkeys(passing, "pass") | {"skipped": "skipped"}
    tests = result.tests
    assert tests["steps"]["values"] == {"before": 0, "toll": {"rings": 12, "heard": ["near", "far"]}, "left": "air"}
    assert [step["status"] for step in tests["steps"]["steps"]][:16] == ["pass"] * 16
    frames = [frame for _, frame in tests["series"]["series"]["up"]]
    assert [frame - frames[0] for frame in frames] == [0, 5, 10, 15, 20]
    assert "tolled to the end" in result.log("lua") and "it has rung 99 times" in tests["lua_fails"]["reason"]
    assert [tests[f"pitch[pitch={pitch}]"]["values"]["pitch"] for pitch in (220, 880)] == [220, 880]


def check_the_bell_is_saved(user: User) -> None:
    result = user.run("bell/tests/saved.test.json").passed()
    assert result.tests["is_there"]["values"] == {"node": "bell:bell", "cast": "in spring"}


def test_a_suite_runs(user: User) -> None:
    check_the_server_suite(user)


def test_a_suite_with_a_player_and_a_golden_frame_runs(user: User) -> None:
    result = user.run("bell/tests/player.test.json").passed()
    assert result.tests["digs"]["values"] == {"held": 1}
    assert (result.folder / result.tests["digs"]["frames"]["bell"]).read_bytes().startswith(b"\x89PNG")


def test_an_addon_has_the_tests_that_it_had(user: User) -> None:
    assert user.json("plan", "bell")["tests"] == 14
    assert user.json("plan", "bell", "--tag", "smoke")["tests"] == 1


def test_a_pack_from_game_new_runs(user: User) -> None:
    result = user.run("starfighter/first.test.json", "--game", "starfighter/").passed()
    before, after = (
        (result.folder / result.tests["boots"]["frames"][name]).read_bytes() for name in ("before", "after")
    )
    assert result.report["game"] == "starfighter" and before != after and len(after) > 10_000


@pytest.mark.alone
def test_a_copied_pack_and_its_adapter_run(user: User) -> None:
    (user.root / "game").mkdir()
    shutil.copy(SERVER, user.root / "game")
    flags = ["--game", "pack/", "--game-dir", user.root / "game"]
    assert user.run("tiny", *flags).passed().tests["plays"]["values"] == {"sees": False}
    check_the_server_suite(user, *flags)


def test_a_fixture_is_whole_and_loads(user: User) -> None:
    user.call("fixture", "check", "bell/tests/fixtures/belfry").passed()
    assert "A bell at 1,0,1" in user.call("fixture", "list", "--store", "bell/tests/fixtures").passed().out
    check_the_bell_is_saved(user)


def test_shards_merge_and_lose_nothing(user: User) -> None:
    result = merged(user, *SHARDS)
    assert (result.code, list(result.statuses.items())) == (2, list(SHARDED.items())), result.text
    for shard in SHARDS:
        stored = Result(0, "", "", user.work / shard)
        for name, test in stored.tests.items():
            # Batches are numbered anew, and paths are made relative.
            assert user.work / result.tests[name]["file"] == Path(test["file"])
            kept = {key: value for key, value in test.items() if key not in ("batch", "saves", "file")}
            assert cut_to(kept, result.tests[name]) == kept
            assert test["batch"] is None or result.log(name) == stored.log(name)
    assert len(ElementTree.parse(result.folder / "junit.xml").findall(".//testcase")) == len(SHARDED)
    assert "441" in (result.folder / "index.html").read_text()
    assert "shard 2/2 is missing" in merged(user, SHARDS[0]).err


def test_the_report_of_a_killed_run_opens(user: User) -> None:
    result = merged(user, "results/killed")
    assert (result.code, result.statuses) == (130, {"stuck": "not_run"}), result.text


@pytest.mark.parametrize("run", [SHARDS[0], "merged"])
def test_the_saves_in_results_make_a_fixture(user: User, run: str) -> None:
    merged(user, *SHARDS)
    fixture = user.work / "bell/tests/fixtures/belfry"
    saves = contents(fixture / "save")
    shutil.rmtree(fixture)
    user.call("fixture", "capture", "belfry", "--store", fixture.parent, "--run", run, "--id", "builds").passed()
    assert contents(fixture / "save") == saves
    assert json.loads((fixture / "fixture.json").read_text())["addons"] == {"bell": "1.2.0"}
    check_the_bell_is_saved(user)


def test_an_overnight_manifest_runs(user: User) -> None:
    result = user.call("overnight", "overnight.json", "--json")
    assert result.code == 1, result.text
    rows = [(row["suite"], row["result"], row["passed"], row["failed"]) for row in json.loads(result.out)["suites"]]
    assert rows == [("from-a-save", "PASS", 1, 0), ("sharded", "ERROR", 1, 2), ("server", "SKIP", None, None)]


@pytest.mark.alone
def test_a_backup_is_restored(user: User) -> None:
    unpack(user, "backup")
    world = user.home / ".minetest/worlds/home"
    world.mkdir(parents=True)
    diary = world / "diary é.txt"
    diary.write_text("tuesday")
    [backup] = user.json("saves", "list", *LUANTI)
    assert (backup["reason"], backup["paths"]) == ("on request", [str(world.parent)])

    replaced = user.json("saves", "restore", *LUANTI)["replaced"]
    assert sorted(path.name for path in world.iterdir()) == [diary.name, "empty", "link", "world.mt"]
    assert (diary.read_text(), diary.stat().st_mtime, diary.stat().st_mode & 0o777) == ("monday", SAVED_AT, 0o600)
    assert os.readlink(world / "link") == "world.mt" and (world / "link").read_text() == "gameid = minetest\n"
    user.call("saves", "restore", replaced["name"], *LUANTI).passed()
    assert diary.read_text() == "tuesday"


@pytest.mark.alone
def test_the_journal_of_a_killed_run_is_put_back(user: User) -> None:
    unpack(user, "journal")
    game = user.root / "the game's folder"
    shutil.copy(SERVER, game)
    career = game / "world/career"
    career.write_text("played since")
    addon = contents(user.work / "tiny")

    news = user.call("game", "list").passed().err
    players = ["debug.txt", "games/tiny/older", "notes", "world/career", "world/link"]
    others = ["games", "games/tiny", SERVER.name, "world", "world/empty"]
    assert {str(path.relative_to(game)) for path in game.rglob("*")} == {*players, *others}, news
    assert {(game / name).read_text() for name in players} == {"the player's"}
    assert (career.stat().st_mtime, career.stat().st_mode & 0o777) == (SAVED_AT, 0o400)
    assert os.readlink(game / "world/link") == "../notes" and contents(user.work / "tiny") == addon
    assert not list((user.home / DATA / "games/luanti").iterdir())

    user.call(*shlex.split(news.split("`")[1])[1:]).passed()
    assert career.read_text() == "played since"


def sample_beside_v1(user: User, name: str) -> Path:
    return user.copy_of(STORED.parent / name, f"more/{name}")


@pytest.mark.parametrize(("addon", "passes", "last"), [("keeper", 8, "with_a_player"), ("karts", 2, "race")])
def test_suites_with_input_and_menus_run(user: User, addon: str, passes: int, last: str) -> None:
    statuses = user.run(sample_beside_v1(user, addon)).passed().statuses
    assert list(statuses.values()).count("pass") == passes and statuses[last] == "pass"


def test_a_pack_with_rows_of_each_kind_reads_the_game(user: User) -> None:
    steps = [{"set": {"ai.frequency": 12}}, read("ai.the_same", "same")]
    user.files({"rows.test.json": suite_of(case("t", *steps))})
    result = user.run("rows.test.json", "--game", sample_beside_v1(user, "pack")).passed()
    assert result.tests["t"]["values"] == {"same": 12}


def test_shards_with_failed_steps_merge(user: User) -> None:
    result = merged(user, *(str(sample_beside_v1(user, f"shard-{number}")) for number in (1, 2)))
    assert (result.code, list(result.statuses.values())) == (1, ["pass", "fail", "fail", "skipped"])
    assert len(result.tests["fails_a_check"]["failures"]) == 2
    assert "expected the event node.dig" in result.tests["fails_a_step"]["reason"]
