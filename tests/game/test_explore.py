"""`modproof explore`."""

import json
import re
import shutil
import signal
from pathlib import Path

import pytest
from pages import Browser
from support import DEBIANS_MODS, EXAMPLES, GAME_DATA, ROOT, Json, User, contents, eventually

NODE = 'core.register_node("m:box", { description = "Box", groups = { dig_immediate = 3 }, %s })\n'


def explore(user: User, *words: object, code: int = 1) -> Json:
    result = user.call("explore", *words, "--out", "out", "--json")
    assert result.code == code, result.text
    return json.loads(result.out)


def plain_mod(user: User, source: str) -> Path:
    user.files({"m/mod.conf": "name = m", "m/init.lua": source})
    return user.work / "m"


def test_each_planted_fault_is_found_as_a_test_that_passes_once_it_is_mended(user: User) -> None:
    mod = user.copy_of(DEBIANS_MODS / "moreores", "moreores")
    planted = (ROOT / "tests/mods/planted_faults.lua").read_text()
    with (mod / "init.lua").open("a") as source:
        source.write('\ndofile(core.get_modpath("moreores") .. "/planted.lua")\n')
    (mod / "planted.lua").write_text(planted)
    kinds = {
        n: found[1] for n, line in enumerate(planted.splitlines(), 1) if (found := re.search(r" -- (\w+)$", line))
    }
    before = contents(mod)

    findings = explore(user, mod, "--actions", 0, "--hang-timeout", "3s")["findings"]
    by_kind = {kinds[int(one["place"].rsplit(":")[-1])] if ":" in one["place"] else "hang": one for one in findings}
    assert sorted(by_kind) == sorted(kinds.values()) and len(findings) == len(kinds) >= 20
    assert [next(iter(step)) for step in by_kind["punch"]["steps"]] in (["place", "punch"], ["place", "dig"])
    assert max(len(one["steps"]) for one in findings) <= 14 and contents(mod) == before

    (mod / "tests").mkdir()
    shutil.move(user.work / "out/found.test.json", mod / "tests")
    assert set(user.run(mod, "--hang-timeout", "3s").statuses.values()) == {"fail"}
    (mod / "planted.lua").write_text(planted.replace("mended = false", "mended = true"))
    user.run(mod).passed()


@pytest.mark.long
def test_a_sound_mod_has_no_finding_and_the_same_trials_twice(user: User, browser: Browser) -> None:
    first, second = (explore(user, DEBIANS_MODS / "quartz", "--actions", 120, code=0) for _ in range(2))
    assert (
        first["findings"] == [] and "dig quartz:block" in first["tried"] and "random sequence 2" in first["tried"]
    )
    assert {**first, "ms": 0} == {**second, "ms": 0} and not (user.work / "out/found.test.json").exists()
    browser.open(user.work / "out/index.html")
    browser.click_on("Tried")
    assert browser.texts("h1")[0].startswith("0 findings in") and "dig quartz:block" in browser.texts("pre")[0]


def test_what_can_be_seen_without_playing(user: User) -> None:
    source = NODE % 'tiles = { "m_gone.png^default_stone.png" }'
    source += (
        'core.register_craft({ output = "m:box", recipe = {{ "default:stoen", "group:wood" }} })\ncounter = 0\n'
    )
    source += 'core.register_node("m:secret", { groups = { not_in_creative_inventory = 1 }, on_construct = error })'
    result = explore(user, plain_mod(user, source), "--actions", 0, code=0)
    assert result["warnings"] == [
        "a recipe of m for m:box has the unknown item default:stoen",
        "m:box needs the texture m_gone.png, which no mod has",
        "m/init.lua leaks the global counter: make it local",
    ]
    assert "m:secret" in result["not_reached"][0]


def test_a_fault_of_a_dependency_alone_is_no_finding(user: User) -> None:
    user.files(
        {"lib/mod.conf": "name = lib", "lib/init.lua": "core.register_on_dieplayer(function() error('lib') end)"}
    )
    mod = plain_mod(user, "")
    user.files({"m/mod.conf": "name = m\ndepends = lib"})
    [warning] = explore(user, mod, "--actions", 0, code=0)["warnings"]
    assert "without the addon too" in warning


def test_a_fault_at_joining_and_one_at_loading(user: User) -> None:
    result = explore(user, plain_mod(user, NODE % "" + "core.register_on_joinplayer(function() error('no') end)"))
    assert [one["steps"] for one in result["findings"]] == [[{"join": "ann"}]]
    assert any("m:box" in line for line in result["not_reached"])
    assert "at loading" in explore(user, plain_mod(user, "error('at loading')"), code=2)["errors"][0]


def test_a_node_that_comes_back_after_a_quick_dig_is_found_and_one_that_regrows_is_not(user: User) -> None:
    show = "on_rightclick = function(_, _, who) core.show_formspec(who:get_player_name(), 'm:f', 'size[1,1]') end"
    back = "function() core.after(0.2, core.set_node, vector.zero(), { name = 'm:box' }) end"
    [finding] = explore(
        user, plain_mod(user, NODE % show + f"core.register_on_player_receive_fields({back})"), "--actions", 0
    )["findings"]
    assert "dug_nodes.back" in finding["reason"]
    explore(user, plain_mod(user, NODE % f"{show}, after_dig_node = {back}"), "--actions", 0, code=0)


@pytest.mark.long
def test_random_sequences_find_what_takes_two_nodes(user: User) -> None:
    source = NODE % "on_punch = function(p) assert(core.get_node(vector.offset(p, 0, 1, 0)).name ~= 'm:lid') end"
    mod = plain_mod(user, source + 'core.register_node("m:lid", { description = "Lid" })')
    explore(user, mod, "--actions", 0, code=0)
    [finding] = explore(user, mod, "--actions", 1000)["findings"]
    assert sum("place" in step for step in finding["steps"]) == 2 and len(finding["steps"]) <= 4


def test_ctrl_c_keeps_what_was_found(user: User) -> None:
    mod = plain_mod(user, NODE % "on_punch = error")
    with user.start("explore", mod, "--actions", 10**8, "--out", "out") as process:
        assert process.stdout and process.stdout.readline().startswith("FOUND")
        process.send_signal(signal.SIGINT)
        out = process.communicate()[0]
    assert process.returncode == 130 and "interrupted: 1 finding" in out
    eventually(lambda: not user.processes())
    assert user.shell(out.split("or run: ")[1].splitlines()[0]).returncode == 1


def test_a_file_of_the_users_stays(user: User) -> None:
    user.files({"out/found.test.json": "mine"})
    assert user.call("explore", plain_mod(user, ""), "--out", "out").code == 2
    assert contents(user.work / "out") == {Path("found.test.json"): b"mine"}


def test_keys_find_a_fault_in_a_love_mod(user: User) -> None:
    explore(user, EXAMPLES / "big-tank", "--actions", 120, code=0)
    source = """local pressed = love.keypressed
    function love.keypressed(key, ...)
      assert(not (key == "left" and state == STATE_MAINMENU))
      return pressed(key, ...)
    end"""
    [finding] = explore(user, user.love_mod(source), "--actions", 400)["findings"]
    assert finding["place"].endswith("mod.lua:3") and finding["steps"][-1]["key"]["press"] == "left"
    assert len(finding["steps"]) <= 4


@pytest.mark.long
def test_each_kart_is_raced(user: User) -> None:
    for name in ("sound", "broken"):
        user.copy_of(GAME_DATA / "karts/pidgin", f"pack/karts/{name}")
    for model in (user.work / "pack/karts/broken").glob("*.spm"):
        model.unlink()
    result = explore(user, "pack", "--actions", 0)
    assert any("broken" in one["reason"] for one in result["findings"])
    shutil.rmtree(user.work / "pack/karts/broken")
    assert '"driver":"sound"' in explore(user, "pack", "--actions", 10, code=0)["tried"][0]


def test_a_crash_that_a_fresh_start_does_not_repeat_is_no_clean_result(user: User) -> None:
    # Only a copy of the game is a process that has not loaded the mod itself.
    source = """local mod, first = modproof.mod("m"), nil
    local function process() return mod.command("status").pid end
    core.register_globalstep(function() first = first or process() end)
    core.register_on_dieplayer(function() assert(process() == first, "in a copy") end)"""
    found = explore(user, plain_mod(user, source), "--actions", 0, code=2)
    assert "but not in a fresh start" in found["errors"][0]


def test_a_chest_that_comes_back_only_if_its_lid_is_blocked(user: User) -> None:
    show = "on_rightclick = function(_, _, who) core.show_formspec(who:get_player_name(), 'm:f', 'size[1,1]') end"
    back = """core.register_on_player_receive_fields(function()
      if core.get_node(vector.new(0, 1, 0)).name == "air" then return end
      core.after(0.2, core.set_node, vector.zero(), { name = "m:box" })
    end)"""
    [finding] = explore(user, plain_mod(user, NODE % show + back), "--actions", 0)["findings"]
    assert "under another node" in finding["id"]
