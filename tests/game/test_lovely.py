"""Mods of Lovely and Steamodded, with stand-ins for both, on Mr. Rescue and on a small game."""

import json
import re
import shutil
from pathlib import Path

import pytest

from desktop import equal
from support import BUILD, MR_RESCUE, ROOT, Json, User, case, command, suite_of, wait_ms

LOVELY = BUILD / "tests/liblovely.so"
GAME = """price = 4
function buy(count)
  local total = count * price
  return total
end
"""


@pytest.fixture(autouse=True)
def with_lovely(user: User) -> None:
    user.environ["MODPROOF_LOVELY"] = str(LOVELY)
    user.files({"game/main.lua": GAME})


def patch(kind: str, **keys: Json) -> str:
    return f"[[patches]]\n[patches.{kind}]\n" + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in keys.items()
    )


def after(pattern: str, payload: str, target: str = "main.lua") -> str:
    return patch("pattern", target=target, pattern=pattern, position="after", payload=payload, match_indent=True)


def patching(user: User, name: str, patches: str, *tests: Json, file: str = "lovely.toml") -> str:
    user.files({f"mods/{name}/{file}": '[manifest]\nversion = "1.0.0"\n' + patches})
    user.files({f"mods/{name}/tests/a.test.json": suite_of(*tests or [case("t", wait_ms(50))])})
    return f"mods/{name}"


def steamodded(user: User, folder: str, name: str, source: str, *tests: Json, needs: Json = ()) -> str:
    shutil.copytree(ROOT / "tests/programs/steamodded", user.work / "mods/smods-main", dirs_exist_ok=True)
    manifest = {
        "id": name,
        "name": name,
        "author": ["a"],
        "description": "d",
        "prefix": name,
        "main_file": "mod.lua",
    }
    user.files({f"mods/{folder}/mod.json": {**manifest, "dependencies": needs}, f"mods/{folder}/mod.lua": source})
    user.files({f"mods/{folder}/tests/a.test.json": suite_of(*tests or [case("t", wait_ms(50))])})
    return f"mods/{folder}"


def reason(user: User, mod: str) -> str:
    result = user.run(mod, "--game-dir", "game")
    assert result.code != 0, result.text
    return str(result.tests["t"]["reason"])


def test_a_patch_reaches_the_game_only_through_lovely(user: User) -> None:
    tests = case("with", checks=equal(PATCHED=True)), case("without", checks=equal(PATCHED=True), addons=[])
    appended = patch("copy", target="main.lua", position="append", payload="PATCHED = true")
    mod = patching(user, "m", appended, *tests, file="lovely/deep/a.toml")
    result = user.run(mod, "--game-dir", MR_RESCUE)
    assert result.statuses["with"] == "pass" and result.statuses["without"] != "pass"
    assert {batch["isolation"] for batch in result.report["batches"]} == {"snapshot"}

    user.files({f"{mod}/mod.lua": "PATCHED = true"})
    for library, message in (
        ("", "set MODPROOF_LOVELY to your liblovely.so"),
        ("game/main.lua", "no library for Linux"),
        (str(BUILD / "tests/probe.so"), "has not hooked this game's Lua"),
    ):
        user.environ["MODPROOF_LOVELY"] = library
        test = user.run(mod, "--game-dir", "game").tests["with"]
        assert test["status"] == "error" and message in test["reason"], test

    del user.environ["MODPROOF_LOVELY"]
    shutil.copy(LOVELY, user.work / "game")
    assert user.run(mod, "--game-dir", "game").statuses["with"] == "pass"


def test_a_patch_that_cannot_apply_is_no_pass(user: User) -> None:
    assert "for pattern patch from m/lovely.toml resulted in no matches" in reason(
        user, patching(user, "m", after("cost = *", ""))
    )
    assert "a patch for mian.lua, and the game has no such file" in reason(
        user, patching(user, "m", after("price = *", "", "mian.lua"))
    )
    user.run(patching(user, "m", after("price = *", "")), "--game-dir", "game").passed()
    user.files({"game/shop.lua": ""})
    idle = user.run(patching(user, "m", after("price = *", "", "shop.lua")), "--game-dir", "game").tests["t"]
    assert "has a patch for shop.lua, which the game has not loaded" in idle["warnings"][0]
    assert "the addon m did not load" in reason(user, patching(user, "m", after("price = *", "if price then")))
    early = patch("module", source="lovely.toml", name="early", before="mian.lua", load_now=True)
    assert "a patch for mian.lua" in reason(user, patching(user, "m", early))
    user.files({"mods/m/.lovelyignore": ""})
    assert ".lovelyignore" in reason(user, "mods/m")
    result = user.call("run", patching(user, "n", "[[patches"), "--game-dir", "game")
    assert result.code == 2 and "lovely.toml:3:" in result.err


def test_an_error_is_blamed_on_the_mod_that_wrote_the_line(user: User) -> None:
    patching(user, "other", after("local total = *", "assert(count < 9, 'too many')"))
    user.files({"mods/m/lib.lua": "return function() error('of a module') end"})
    own = after("local total = *", "assert(count > 0, 'too few')") + patch("module", source="lib.lua", name="m.lib")
    calls = {"few": "buy(0)", "many": "buy(9)", "module": "require('m.lib')()", "stock": "buy({})"}
    tests = [
        case(name, command("console", f"function love.update() {call} end"), wait_ms(50), addons=["m", "other"])
        for name, call in calls.items()
    ]
    result = user.run(patching(user, "m", own, *tests), "--game-dir", "game")
    blamed = {name: re.split(" faulted| failed", test["reason"])[0] for name, test in result.tests.items()}
    assert blamed == {
        "few": "the mod m",
        "many": "the mod other",
        "module": "the mod m",
        "stock": "the game's own script",
    }


def test_a_mod_of_steamodded_brings_what_it_depends_on(user: User) -> None:
    steamodded(user, "library-main", "Base", "loads = (loads or 0) + 1 function refuse() error('no') end")
    tests = [
        case("loads", checks=equal(loads=2)),
        case("fails", command("console", "love.update = refuse"), wait_ms(50)),
    ]
    mod = steamodded(
        user, "checkout", "Jokers", "loads = loads + 1", *tests, needs=["Steamodded (>=1.0.0~BETA)", "Base"]
    )
    result = user.run(mod, "--game-dir", "game")
    assert result.statuses == {"loads": "pass", "fails": "fail"}
    assert result.report["batches"][0]["addons"] == ["Steamodded", "Base", "Jokers"]
    assert 'the mod Base faulted: [SMODS Base "mod.lua"]:1: no' in result.tests["fails"]["reason"]


def test_a_mod_that_steamodded_leaves_out_is_an_error(user: User) -> None:
    assert "as it needs Gone (>=2)" in reason(user, steamodded(user, "m", "M", "", needs=["Gone (>=2)"]))
    assert "the addon M did not load" in reason(user, steamodded(user, "m", "M", "nonsense"))
    user.files({"mods/m/mod.json": {"id": "M", "main_file": "mod.lua"}})
    assert "has not taken its manifest" in reason(user, "mods/m")
    shutil.rmtree(user.work / "mods/smods-main")
    assert "needs the addon Steamodded" in reason(user, "mods/m")


def test_a_header_names_a_mod_too(user: User) -> None:
    header = "--- STEAMODDED HEADER\r\n--- MOD_ID: Old\r\n--- DEPENDENCIES: [Base>=1.0, Steamodded]\r\n"
    steamodded(user, "library", "Base", "")
    user.files({"mods/m/old.lua": header, "mods/m/tests/a.test.json": suite_of(case("t"))})
    assert user.run("mods/m", "--game-dir", "game").report["batches"][0]["addons"] == ["Steamodded", "Base", "Old"]


def test_a_pack_may_preload_a_library_beside_the_host(user: User) -> None:
    pack = Path(shutil.copytree(BUILD / "lib/modproof/games/love", user.work / "pack"))
    variables = f'"LD_PRELOAD": "{LOVELY}", "LOVELY_MOD_DIR": "{{home}}/m", "ALSOFT_DRIVERS"'
    (pack / "game.json").write_text((pack / "game.json").read_text().replace('"ALSOFT_DRIVERS"', variables))
    mod = user.love_mod("version = require('lovely').version", case("t", checks=equal(version="0.9.0")))
    user.run(mod, "--game", pack).passed()
    assert user.run(mod).code == 2
