"""The addon under test reaches the game however it is laid out, or no test passes."""

import json
import shutil
import zipfile

import pytest
from support import DEBIANS_MODS, GAME_DATA, SMALL_WORLD, Json, User, case, suite_of, wait_ms

pytestmark = pytest.mark.quick

BROKEN = 'error("the working copy ran")'
SUITE = suite_of()


def outcome(user: User, *words: object) -> tuple[int, str]:
    result = user.call("run", *words)
    return result.code, result.text


# The files but for the mod's code, where that goes, and how the user calls.
LAYOUTS: dict[str, tuple[dict[str, Json], str, list[str]]] = {
    "suite beside the code": ({"m/mod.conf": "", "m/a.test.json": SUITE}, "m", ["m", "--game", "luanti"]),
    "suites of one name": ({"m/a.test.json": SUITE, "m/test/b.test.json": SUITE}, "m", ["m"]),
    "suite by its file": ({"m/spec/deep/a.test.json": SUITE}, "m", ["m/spec/deep/a.test.json"]),
    "folder of suites": ({"m/tests/a.test.json": SUITE}, "m", ["m/tests"]),
    "mods folder": ({"r/mods/x/mod.conf": "name = x", "r/tests/a.test.json": SUITE}, "r/mods/x", ["r"]),
    "src folder": ({"r/src/mod.conf": "name = x", "r/tests/a.test.json": SUITE}, "r/src", ["r"]),
    "suite of a member": ({"p/modpack.conf": "name = p", "p/x/tests/a.test.json": SUITE}, "p/x", ["p"]),
    "stale depends.txt": (
        {"m/depends.txt": "gone", "m/mod.conf": "optional_depends = x", "m/tests/a.test.json": SUITE},
        "m",
        ["m"],
    ),
    "key inside a text": (
        {"m/mod.conf": 'description = """\ndepends = zzz\n"""\n', "m/tests/a.test.json": SUITE},
        "m",
        ["m"],
    ),
    "dependency that another game has too": (
        {"m/mod.conf": "depends = mapgen", "m/tests/a.test.json": SUITE, "mapgen/init.lua": ""},
        "m",
        ["m"],
    ),
    "member with a twin beside it": (
        {
            "p/modpack.conf": "name = p",
            "p/user/init.lua": "",
            "p/user/mod.conf": "depends = helper",
            "p/user/tests/a.test.json": SUITE,
            "helper/init.lua": "",
            "helper/mod.conf": "depends = lib",
            "lib/init.lua": "",
        },
        "p/lib",
        ["p"],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_working_copy_is_what_runs(user: User, layout: str) -> None:
    files, code_folder, words = LAYOUTS[layout]
    user.files({**files, f"{code_folder}/init.lua": ""})
    user.call("run", *words).passed()
    user.files({f"{code_folder}/init.lua": BROKEN})
    code, text = outcome(user, *words)
    assert code == 2 and f"{code_folder}/init.lua:1: the working copy ran" in text


def test_a_world_does_not_switch_on_the_systems_copy(user: User) -> None:
    test = case("t", env={**SMALL_WORLD, "fixture": "played"}, checks=[{"value": "mine", "is": True}])
    user.mod("mine = true", test, name="quartz")
    user.files({"world/world.mt": "gameid = minetest\nload_mod_quartz = true\n"})
    user.call("fixture", "capture", "played", "--from", "world", "--store", "quartz/tests").passed()
    user.run("quartz").passed()


def test_an_addon_that_holds_nothing_names_the_folder_that_was_meant(user: User) -> None:
    user.files({"m/modproof.json": {"id": "m", "game": "luanti"}, "m/m/init.lua": "", "m/tests/a.test.json": SUITE})
    code, text = outcome(user, "m")
    assert code == 2 and f"{user.work}/m/m is probably meant" in text


def test_a_run_on_the_stock_game_says_so_first(user: User) -> None:
    user.files({"a.test.json": SUITE})
    assert "stock game" in user.run("a.test.json", "--game", "luanti").passed().out.splitlines()[0]
    assert "stock game" not in user.run(user.mod("")).passed().text


def test_a_love_mod_cannot_replace_the_whole_game(user: User) -> None:
    mod = user.love_mod("")
    (mod / "mod.lua").rename(mod / "main.lua")
    code, text = outcome(user, mod)
    assert code == 2 and "would replace the whole game" in text


def test_a_love_game_in_src_is_its_own_addon(user: User) -> None:
    test = case("t", checks=[{"value": "V", "is": 5}])
    manifest = {"id": "g", "game": "love", "game_dir": "src"}
    user.files({"g/modproof.json": manifest, "g/src/main.lua": "V = 5", "g/tests/a.test.json": suite_of(test)})
    user.run("g").passed()


def test_addons_load_in_the_order_given_and_may_not_lay_down_the_same_file(user: User) -> None:
    for name, source in {"double": "V = V * 2", "three": "V = 3", "x": "", "y": ""}.items():
        user.love_mod(source, name=name, game="../game")
    tests = [
        case("a", addons=["double", "three"], checks=[{"value": "V", "is": 3}]),
        case("b", addons=["three", "double"], checks=[{"value": "V", "is": 6}]),
        case("clash", addons=["x", "y"]),
    ]
    user.files({"game/main.lua": "V = 5", "x/cfg.lua": "", "y/cfg.lua": "", "o.test.json": suite_of(*tests)})
    result = user.run("o.test.json", "--game", "love", "--game-dir", "game", "--addon-path", ".")
    assert result.statuses == {"a": "pass", "b": "pass", "clash": "error"}
    assert "x did not load: y also has cfg.lua" in result.tests["clash"]["reason"]


def test_a_tracks_own_library_is_used(user: User) -> None:
    scene = user.copy_of(GAME_DATA / "tracks/sandtrack", "m/tracks/mine") / "scene.xml"
    prop = '<library name="prop" id="p" xyz="0 0 0" hpr="0 0 0" scale="1 1 1"/></scene>'
    scene.write_text(scene.read_text().replace("</scene>", prop))
    user.files({"m/tests/a.test.json": suite_of(case("t", env={"kind": "benchmark", "track": "mine", "cars": 1}))})
    assert "Cannot find library" in user.run("m").tests["t"]["reason"]
    user.files({"m/library/prop/node.xml": "<scene></scene>"})
    user.run("m").passed()


def test_a_mod_is_taken_as_the_zip_that_was_downloaded(user: User) -> None:
    mod = user.copy_of(DEBIANS_MODS / "moreores", "made/moreores-master")
    check = {"value": "core.registered_nodes[moreores:silver_block].name", "is": "moreores:silver_block"}
    user.files({"made/moreores-master/tests/a.test.json": suite_of(case("t", env=SMALL_WORLD, checks=[check]))})
    user.run(shutil.make_archive(str(user.work / "good"), "zip", mod.parent)).passed()
    (mod / "init.lua").write_text(BROKEN)
    code, text = outcome(user, shutil.make_archive(str(user.work / "good"), "zip", mod.parent))
    assert code == 2 and "the working copy ran" in text


@pytest.mark.parametrize("name", ["../escaped.lua", "m/../../escaped.lua", "{work}/escaped.lua"])
def test_a_name_in_a_zip_is_no_path(user: User, name: str) -> None:
    with zipfile.ZipFile(user.work / "m.zip", "w") as archive:
        archive.writestr("m/init.lua", "")
        archive.writestr("m/tests/a.test.json", json.dumps(SUITE))
        archive.writestr(zipfile.ZipInfo(name.format(work=user.work)), "")
    code, text = outcome(user, "m.zip")
    assert code == 2 and "escaped.lua" in text
    assert not list(user.root.rglob("escaped.lua"))


def test_the_folder_of_a_modpacks_mod_is_no_path(user: User) -> None:
    user.files({"p/modpack.conf": "name = p", "p/a\\..\\b/init.lua": "", "p/tests/a.test.json": SUITE})
    code, text = outcome(user, "p")
    assert code == 2 and "a\\..\\b: the name" in text


def test_results_are_no_mod_of_the_modpack(user: User) -> None:
    user.files({"p/modpack.conf": "name = p", "p/a/init.lua": "", "p/a/tests/a.test.json": SUITE})
    user.work /= "p"
    user.call("run").passed()
    assert [entry.name for entry in user.work.iterdir() if entry.is_dir() and entry.name[0] != "."] == ["a"]
    user.call("run", "--out", "out").passed()
    user.call("run", "--out", "out").passed()


def test_a_game_inside_its_addon_writes_to_a_copy(user: User) -> None:
    source = 'assert(io.open(love.filesystem.getSource() .. "/main.lua", "a")):close(); '
    source += 'local file = io.open(love.filesystem.getSource() .. "/new", "w"); file:close()'
    manifest = {"id": "g", "game": "love", "game_dir": "."}
    user.files({"g/modproof.json": manifest, "g/main.lua": source})
    user.files({"g/tests/a.test.json": suite_of(case("t", wait_ms(100)))})
    user.without("landlock")
    user.run("g").passed()
    assert not (user.work / "g/new").exists()
