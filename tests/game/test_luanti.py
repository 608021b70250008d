"""The luanti pack, on Debian's server and client."""

import json
import shutil
from pathlib import Path

from support import DEBIANS_MODS, EXAMPLES, Json, User, case, command, read, wait_ms

WORLD = {"kind": "world"}
CHANCE = """local order = ""
for name in pairs(core.registered_nodes) do order = order .. name end
return core.sha1(order), math.random()"""
COUNTER = """local mod = modproof.mod("counter")
local steps = 0
core.register_globalstep(function() steps = steps + 1 end)
mod.add_value("counter.steps", "", function() return steps end)
mod.add_command("counter.later", "", function(n) modproof.next_frame(); return n + %d end)
"""


def lua_mod(user: User, name: str, source: str, *tests: Json, conf: str = "") -> Path:
    folder = user.addon(*tests, name=name)
    (folder / "modproof.json").unlink()
    (folder / "init.lua").write_text(source)
    (folder / "mod.conf").write_text(f"name = {name}\n{conf}")
    return folder


def in_world(name: str, *steps: Json, **more: Json) -> Json:
    return case(name, *steps, **{"env": WORLD, **more})


def test_the_examples_pass_with_their_mods_and_fail_without(user: User) -> None:
    result = user.run(EXAMPLES / "ripening-crate", EXAMPLES / "mesecons-circuits").passed()
    assert result.report["game_build"].startswith("5.")
    placed, dug = (result.folder / file for file in result.tests["a_player_places_and_digs_it"]["frames"].values())
    assert placed.read_bytes() != dug.read_bytes() and dug.stat().st_size > 20_000

    crate = Path(shutil.copytree(EXAMPLES / "ripening-crate", user.work / "ripening-crate"))
    (crate / "init.lua").write_text((crate / "init.lua").read_text().replace("on_timer = ripen,", ""))
    assert user.run(crate, "--id", "the_time_is_a_setting").code == 1
    circuits = Path(shutil.copytree(EXAMPLES / "mesecons-circuits", user.work / "circuits"))
    (circuits / "modproof.json").write_text('{"id": "circuits", "game": "luanti"}')
    assert set(user.run(circuits).statuses.values()) == {"error"}


def test_each_of_debians_mods_boots_or_has_its_fault_named(user: User) -> None:
    mods = sorted(folder.name for folder in DEBIANS_MODS.iterdir())
    assert len(mods) >= 26
    suite = user.work / "all.test.json"
    tests = [in_world(name, wait_ms(3000), addons=[name]) for name in mods]
    suite.write_text(json.dumps({"schema": 1, "suite": "debian", "tests": tests}))
    result = user.run(suite, "--game", "luanti")
    assert [name for name, status in result.statuses.items() if status != "pass"] == ["pycraft"], result.text
    assert f"{DEBIANS_MODS}/pycraft/init.lua:15: attempt to index global 'ie'" in result.tests["pycraft"]["reason"]


def test_every_test_has_a_clean_world_and_no_step_is_lost(user: User) -> None:
    steps = [
        {"assert": [{"value": "count[default:stone]", "is": 0}]},
        command(
            "console",
            "store:set_int('visits', store:get_int('visits') + 1); return store:get_int('visits')",
            to="visits",
        ),
        {"set": {"node[1,2,3]": "default:stone"}},
        read("counter.steps", "before"),
        wait_ms(60_000),
        read("counter.steps", "after"),
        command("console", CHANCE, to="chance"),
    ]
    addon = lua_mod(
        user, "counter", COUNTER % 1 + "store = core.get_mod_storage()", *(in_world(name, *steps) for name in "abc")
    )
    copies, starts = user.run(addon).passed(), user.run(addon, "--isolation", "fresh").passed()
    assert copies.report["game_starts"] == 1
    first = copies.tests["a"]["values"]
    assert (first["after"] - first["before"], first["visits"]) == (1200, 1)
    assert all(test["values"] == first for run in (copies, starts) for test in run.tests.values())


def test_a_mods_error_names_its_file_and_line(user: User) -> None:
    source = 'function arm()\n  core.after(1, function()\n    error("boom")\n  end)\nend\n'
    addon = lua_mod(
        user,
        "bomb",
        source,
        in_world("late", command("call", "arm"), wait_ms(2000)),
        in_world("next", wait_ms(2000)),
    )
    result = user.run(addon)
    assert result.statuses == {"late": "fail", "next": "pass"}
    assert " ./bomb/init.lua:3: boom" in result.tests["late"]["reason"]

    (addon / "init.lua").write_text("\nlocal = 1")
    assert " ./bomb/init.lua:2:" in user.run(addon).tests["next"]["reason"]


def test_an_error_in_the_last_frame_is_not_missed(user: User) -> None:
    source = 'core.register_globalstep(function() if rawget(_G, "armed") then error("boom") end end)'
    arm, frame = command("console", "rawset(_G, 'armed', true)"), {"wait": {"frames": 1}}
    addon = lua_mod(user, "bomb", source, in_world("armed", arm, frame), in_world("calm", frame))
    for mode in ("snapshot", "shared"):
        assert user.run(addon, "--isolation", mode).statuses == {"armed": "fail", "calm": "pass"}


def test_a_game_is_an_addon_too(user: User) -> None:
    steps = [{"chat": "/hello"}, {"wait": {"log": "ahoy"}}]
    game = user.addon(
        in_world("own", *steps, env={**WORLD, "game": "tiny"}),
        in_world("implied", *steps),
        in_world("other", *steps, env={**WORLD, "game": "devtest"}),
        name="tiny",
    )
    (game / "modproof.json").unlink()
    (game / "game.conf").write_text("title = Tiny\n")
    (game / "mods" / "greeter").mkdir(parents=True)
    (game / "mods" / "greeter" / "init.lua").write_text(
        'core.register_chatcommand("hello", {func = function() return true, "ahoy" end})'
    )
    result = user.run(game)
    assert result.statuses == {"own": "pass", "implied": "pass", "other": "error"}, result.text
    assert "it is a game" in result.tests["other"]["reason"]


def test_dependencies_modpacks_and_settings(user: User) -> None:
    bundle = user.work / "bundle"
    (bundle / "inner").mkdir(parents=True)
    (bundle / "modpack.txt").touch()
    (bundle / "inner" / "init.lua").write_text("inner = 7")
    (bundle / "inner" / "depends.txt").write_bytes(b"default\r\nabsent?\r\n")
    checks = [{"value": "total", "is": 10}]
    addon = lua_mod(
        user,
        "outer",
        'total = inner + core.settings:get("outer.more")',
        in_world("sums", checks=checks, settings={"outer": {"outer.more": 3}}),
        in_world("other_game", env={"kind": "world", "game": "devtest"}, addons=["bundle"]),
        in_world("pad", {"pad": {"press": "a"}}),
        conf="depends = inner, stairs\r\noptional_depends = absent\r\n",
    )
    (addon / "settingtypes.txt").write_text("# outer.less (No) int 1\nouter.more (More) int 1\n")
    result = user.run(addon)
    assert result.statuses == {"sums": "pass", "other_game": "error", "pad": "error"}, result.text
    assert "bundle: needs the addon default" in result.tests["other_game"]["reason"]
    assert result.tests["pad"]["reason"].startswith("unavailable: pad: needs")

    (addon / "mod.conf").write_text("name = outer\ndepends = nowhere\n")
    assert "unavailable: outer: needs the addon nowhere" in user.call("plan", addon).out
    (addon / "settingtypes.txt").write_text("outer.most (Most) int 1\n")
    assert 'did you mean "outer.most"?' in user.call("plan", addon).err


def test_a_saved_world_is_a_fixture(user: User) -> None:
    chest = "node[0,0,0].inventory.main[1]"
    build = [{"place": {"at": "0,0,0", "item": "default:chest"}}, {"set": {chest: "default:coal_lump 3"}}]
    addon = lua_mod(user, "builder", "", in_world("builds", *build, {"advance": {"days": 1}}, {"save": "now"}))
    user.run(addon).passed()
    user.call("fixture", "capture", "built").passed()
    checks = [{"value": chest, "is": "default:coal_lump 3"}, {"value": "time.day", "is": 1}]
    lua_mod(
        user,
        "builder",
        "",
        in_world("kept", env={**WORLD, "fixture": "built"}, checks=checks),
        in_world("empty", checks=checks[1:]),
    )
    assert user.run(addon).statuses == {"kept": "pass", "empty": "fail"}


def test_smoke_and_reload(user: User) -> None:
    addon = lua_mod(user, "counter", COUNTER % 1)
    user.call("launch", "--addon", addon, "--test-host").passed()
    assert "PASS instance-get player" in user.call("smoke").passed().out
    assert user.call("send", "--as", "current", "call", "get_hp").out == "20\n"
    assert user.call("send", "counter.later", 1).out == "2\n"
    callbacks = user.call("send", "console", "#core.registered_globalsteps").passed().out
    (addon / "init.lua").write_text(COUNTER % 5)
    assert json.loads(user.call("send", "reload", "counter").out)["state"] == "running"
    assert user.call("send", "counter.later", 1).out == "6\n"
    assert user.call("send", "console", "#core.registered_globalsteps").out == callbacks
    (addon / "init.lua").write_text("error('no more')")
    assert "init.lua:1: no more" in json.loads(user.call("send", "reload", "counter").out)["fault"]


def test_a_wait_for_a_value_to_come_to_rest(user: User) -> None:
    counts = "n = 0 core.register_globalstep(function() if limit and n < limit then n = n + 1 end end)"
    still = {"wait": {"still": "n", "for_ms": 500}, "timeout_s": 5}
    rests, never = (command("console", f"limit = {limit}") for limit in (20, 1000))
    tests = [case("rests", rests, still, checks=[{"value": "n", "is": 20}]), case("never", never, still)]
    result = user.run(user.mod(counts, *tests))
    assert result.statuses == {"rests": "pass", "never": "fail"}, result.text
    assert result.tests["rests"]["game_ms"] == 1500 and "a change from 99 to 100" in result.tests["never"]["reason"]
