"""What a file says never becomes a path: seeded names, in every field of every manifest."""

import hashlib
import json
import os
import random
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from support import SMALL_WORLD, Json, User, case, state_of, wait_ms

ROUNDS = int(os.environ.get("MODPROOF_NAME_ROUNDS", 2))
SEED = int(os.environ.get("MODPROOF_NAME_SEED", 1))
NOTHING = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
ADDON = {"id": "m", "version": "1", "requires": [{"id": "lib", "version": "*"}], "options": [{"id": "o"}]}
ENV = {**SMALL_WORLD, "game": "minetest_game", "fixture": "f", "trusted": "m"}
DOCUMENTS: dict[str, Json] = {
    "m/modproof.json": {**ADDON, "game": "luanti", "game_dir": "/usr/lib/minetest"},
    "lib/swofty.json": {**ADDON, "id": "lib", "requires": [{"id": "m"}], "compat": {"game": "luanti"}},
    "m/tests/f/fixture.json": {
        "schema": 1,
        "name": "f",
        "addons": {"m": "1"},
        "files": {"save/empty": {"size": 0, "sha256": NOTHING}},
    },
    "m/tests/a.test.json": {
        "schema": 1,
        "suite": "s",
        "tests": [case("t", wait_ms(50), env=ENV, addons=["m"], settings={"m": {"o": "x"}}, tags=["tag"])],
    },
    "night.json": {
        "game": "luanti",
        "fixtures": "m",
        "suites": [{"file": "m", "name": "n", "addons_from": "lib", "settings": {"extra.txt": "lib/init.lua"}}],
    },
}
LINES = {
    "m/mod.conf": ["name = {}", "depends = {}", "optional_depends = {}", "release = {}"],
    "m/depends.txt": ["{}"],
    "m/settingtypes.txt": ["{} (A setting) bool true"],
    "m/game.conf": ["name = {}", "title = {}"],
    "lib/modpack.conf": ["name = {}"],
    "lib/member/mod.conf": ["name = {}", "depends = {}"],
}


def variants(value: Json) -> Iterator[Callable[[str], Json]]:
    """For each text and each key in it, the value with a name in that place."""
    if isinstance(value, str):
        yield lambda name: name
    for position, item in enumerate(value if isinstance(value, list) else []):
        for inner in variants(item):
            yield partial(lambda at, make, name: [*value[:at], make(name), *value[at + 1:]], position, inner)
    for key, item in value.items() if isinstance(value, dict) else []:
        if key in ("m", "o", "save/empty", "extra.txt"):
            yield partial(lambda old, name: {name if k == old else k: v for k, v in value.items()}, key)
        for inner in variants(item):
            yield partial(lambda at, make, name: {**value, at: make(name)}, key, inner)


def some_name(chance: random.Random, keep: Path) -> str:
    up = "../" * chance.randint(1, 12)
    start = chance.choice([f"{keep}", f"{up}work/keep", f"{up}{keep}", "../../../../../work/keep", "link", up, "."])
    name = start + chance.choice(["", "", "/", "/.", "/precious", "/../keep"])
    return chance.choice([name, name, name, name.upper(), name.replace("/", "\\"), f"m/../{name}", f"m\0{name}"])


def lay_out(user: User, changes: dict[str, Json]) -> None:
    for folder in ("m", "lib"):
        shutil.rmtree(user.work / folder, ignore_errors=True)
    world = "gameid = minetest_game\n"
    user.files({**DOCUMENTS, "m/init.lua": "", "lib/init.lua": "", "m/tests/f/save/empty": "", **changes})
    user.files({"m/tests/f/save/world.mt": world, "keep/precious": "mine"})
    manifest = json.loads((user.work / "m/tests/f/fixture.json").read_text())
    manifest["files"]["save/world.mt"] = {"size": len(world), "sha256": hashlib.sha256(world.encode()).hexdigest()}
    user.files({"m/tests/f/fixture.json": manifest})
    for folder in ("m", "m/tests", "lib"):
        (user.work / folder / "link").symlink_to(user.work / "keep")


def test_no_name_in_a_manifest_changes_a_file_outside_the_sandbox(user: User) -> None:
    chance = random.Random(SEED)
    night = ["overnight", "night.json", "--out", user.home / "out"]
    lay_out(user, {})
    user.call(*night).passed()
    fields = [(file, make) for file, document in DOCUMENTS.items() for make in variants(document)]
    fields += [(file, line.format) for file, lines in LINES.items() for line in lines]
    assert len(fields) > 40
    for file, make in fields * ROUNDS:
        name = some_name(chance, user.work / "keep")
        lay_out(user, {file: make(name)})
        if file in LINES:
            (user.work / file.split("/")[0] / ("modproof.json" if file[0] == "m" else "swofty.json")).unlink()
            user.files(
                {"m/tests/a.test.json": {"schema": 1, "suite": "s", "tests": [case("t", addons=["m", "lib"])]}}
            )
        before = state_of(user.work), sorted(user.root.iterdir())
        result = user.call(*night)
        assert result.code in (0, 1, 2), f"{name!r} in {file}: {result.text}"
        assert (state_of(user.work), sorted(user.root.iterdir())) == before, f"{name!r} in {file}"
        assert not list(user.temp.iterdir())


def test_a_name_that_is_a_path_is_refused(user: User) -> None:
    user.mod("")
    user.files({"keep/precious": "mine", "m/mod.conf": "name = ../../../../../work/keep"})
    result = user.run("m")
    assert result.code == 2 and "m/mod.conf: the name" in result.err and "cannot hold a slash" in result.err
    assert (user.work / "keep/precious").read_text() == "mine"
