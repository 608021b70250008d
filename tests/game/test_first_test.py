"""The test that `init` writes fails on a broken addon, and passes on a sound one."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import DEBIANS_MODS, GAME_DATA, Result, User

# scripts/mutate tries them all.
IS_WHOLE = "MODPROOF_ALL_MUTANTS" in os.environ
KARTS = sorted((GAME_DATA / "karts").glob("*/kart.xml"))
TRACKS = sorted((GAME_DATA / "tracks").glob("*/track.xml"))
ORIGINALS = [*sorted(DEBIANS_MODS.glob("*")), *(file.parent for file in KARTS + TRACKS)]
SAMPLE = {"3d_armor", "lucky-block", "mesecons", "pycraft", "tux", "kiki", "hacienda", "zengarden", "stadium"}
REAL_FAULTS = {"pycraft": "init.lua:15: attempt to index global 'ie'"}


def first_run(user: User, addon: Path) -> Result:
    user.call("init", addon).passed()
    return user.run(addon)


@pytest.mark.parametrize("original", [each for each in ORIGINALS if IS_WHOLE or each.name in SAMPLE], ids=str)
def test_no_false_alarm(user: User, original: Path) -> None:
    name = original.name if original.parent == DEBIANS_MODS else f"my_{original.name}"
    result = first_run(user, user.copy_of(original, name))
    if original.name in REAL_FAULTS:
        assert result.code != 0 and REAL_FAULTS[original.name] in result.out
    else:
        result.passed()


@pytest.mark.parametrize("name", ["hacienda", "stadium", "soccer_field"])
def test_a_track_or_an_arena_is_loaded(user: User, name: str) -> None:
    track = user.copy_of(GAME_DATA / "tracks" / name, "mine")
    (track / f"{name}_track.spm").unlink()
    result = first_run(user, track)
    assert result.code == 2 and f"{name}_track.spm" in result.out


def test_a_crawl_script_gets_a_turn(user: User) -> None:
    user.files({"m/init.txt": '{\nfunction ready() error("boom") end\n}\n'})
    assert "boom" in first_run(user, user.work / "m").tests["loads_and_plays"]["reason"]


@pytest.mark.parametrize("track, code", [("hacienda", 0), ("absent", 2)])
def test_a_grand_prix_is_started(user: User, track: str, code: int) -> None:
    race = f'<track id="{track}" laps="1" reverse="false"/>'
    cup = f'<supertuxkart_grand_prix name="Cup">{race}</supertuxkart_grand_prix>'
    user.files({"m/data/grandprix/cup.grandprix": cup})
    user.call("init", "m", "--game", "supertuxkart").passed()
    assert user.run("m").code == code


@pytest.mark.parametrize("source, code", [("", 0), ("error()", 2)])
def test_a_luanti_game_gets_a_world_of_its_own(user: User, source: str, code: int) -> None:
    user.files({"g/game.conf": "title = G", "g/mods/a/init.lua": source, "g/mods/a/mod.conf": "name = a"})
    assert first_run(user, user.work / "g").code == code


def test_what_init_writes_holds_in_any_clone(user: User) -> None:
    user.files({"g/main.lua": 'require("levels")', "g/levels.lua": ""})
    user.call("init", "g", "--game", "love", "--game-dir", "g").passed()
    assert json.loads((user.work / "g/modproof.json").read_text())["game_dir"] == "."
    clone = Path(shutil.copytree(user.work / "g", user.work / "clone"))
    user.run(clone).passed()
    (clone / "levels.lua").unlink()
    assert "module 'levels' not found" in user.run(clone).out
