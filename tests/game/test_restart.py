"""A test can shut its game down as a player would, and go on in the next start of it."""

import json
import shutil

import pytest
from support import EXAMPLES, KARTS, SMALL_WORLD, STOCK, Json, User, case, command, read, suite_of, wait_ms
from wine import WineUser

RESTART = {"restart": True}
QUIT = {"wait": {"event": "game.quit"}}
COUNTER = """
local storage = core.get_mod_storage()
counter = { n = storage:get_int("n"), unsaved = 0, word = core.settings:get("m.word") }
core.register_on_shutdown(function()
  if counter.breaks then error("cannot save") end
  storage:set_int("n", counter.n)
  core.log("action", "saved " .. counter.n)
end)
"""


def in_world(name: str, *steps: Json, **more: Json) -> Json:
    return case(name, *steps, env=SMALL_WORLD, **more)


def test_luanti_keeps_what_was_saved_and_the_next_test_is_clean(user: User) -> None:
    change = [{"set": {"counter.n": 7, "counter.unsaved": 1, "node[0,0,0].name": "default:mese"}}, wait_ms(500)]
    clean = [{"value": "counter.n", "is": 0}, {"value": "node[0,0,0].name", "is": "air"}]
    kept = [
        {"value": "counter.n", "equals": "before"},
        {"value": "counter.unsaved", "is": 0},
        {"value": "node[0,0,0].name", "is": "default:mese"},
        {"log": "saved 7", "count": 1},
    ]
    mod = user.mod(
        COUNTER,
        in_world("first", checks=clean),
        in_world("kept", *change, read("counter.n", "before"), RESTART, wait_ms(500), checks=kept),
        in_world("clean", checks=clean),
        in_world("lost", *change, RESTART, checks=[{"value": "counter.unsaved", "is": 1}]),
        in_world("breaks", command("console", "counter.breaks = true"), RESTART),
        in_world("twice", *change, RESTART, RESTART, checks=[{"log": "saved 7", "count": 2}]),
        in_world(
            "setting",
            {"restart": {"settings": {"m": {"m.word": "new"}}}},
            checks=[{"value": "counter.word", "is": "new"}],
        ),
    )
    user.files({"m/settingtypes.txt": "m.word (Word) string old\n"})
    result = user.run(mod, "-j1")
    assert {name for name, status in result.statuses.items() if status != "pass"} == {"lost", "breaks"}, result.text
    tests = result.tests
    assert tests["kept"]["batch"] == tests["first"]["batch"], "it began in a snapshot"
    assert 1000 <= tests["kept"]["game_ms"] < 1500
    assert tests["lost"]["failures"] == [{"check": "value counter.unsaved", "expected": "1", "actual": 0}]
    assert tests["breaks"]["status"] == "fail" and "init.lua:5: cannot save" in tests["breaks"]["reason"]


def test_luanti_goes_from_an_old_version_of_a_mod_to_the_new(user: User) -> None:
    old = 'version = 1 core.get_mod_storage():set_string("coins", "3 gold")'
    new = 'version = 2 coins = %s(core.get_mod_storage():get_string("coins")) + 0'
    upgrade = in_world(
        "upgrade",
        {"assert": [{"value": "version", "is": 1}]},
        {"restart": {"addons": ["m"]}},
        checks=[{"value": "version", "is": 2}, {"value": "coins", "is": 3}],
        addons=[{"path": "old/m"}],
    )
    mod = user.mod(new % '(function(text) return text:match("%d+") end)', upgrade)
    user.files({"m/tests/old/m/mod.conf": "name = m\n", "m/tests/old/m/init.lua": old})
    user.run(mod).passed()
    (mod / "init.lua").write_text(new % "tonumber")
    [test] = user.run(mod).tests.values()
    assert test["status"] == "fail" and "after the restart" in test["reason"] and "init.lua:1" in test["reason"]


def test_a_circuit_of_mesecons_works_after_a_restart(user: User) -> None:
    build = {"node[0,0,0].name": "mesecons_switch:mesecon_switch_off", "node[1,0,0].name": "mesecons_lamp:lamp_off"}
    lit = [{"value": "node[1,0,0].name", "is": "mesecons_lamp:lamp_on"}]
    addon = user.addon(
        in_world("switched", {"set": build}, RESTART, {"rightclick": "0,0,0"}, wait_ms(6000), checks=lit),
        in_world("untouched", {"set": build}, RESTART, wait_ms(6000), checks=lit),
        manifest=json.loads((EXAMPLES / "mesecons-circuits/modproof.json").read_text()) | {"id": "mine"},
    )
    result = user.run(addon)
    assert result.statuses == {"switched": "pass", "untouched": "fail"}, result.text


def test_a_player_of_luanti_is_back_with_their_things(user: User) -> None:
    pick = [{"value": "player.inventory.main[1]", "is": "default:pick_mese"}]
    give = {"set": {"player.inventory.main[1]": "default:pick_mese"}}
    user.run(user.mod("", in_world("back", give, RESTART, checks=pick, graphics=True))).passed()


LUA_RESTARTS = """
modproof.test("hands data over", function()
  counter.n = 5
  return { n = counter.n, odd = "\\255\\n", [1.5] = false }
end, function(t, before)
  t.equal(before, { n = counter.n, odd = "\\255\\n", [1.5] = false })
  return "again"
end, function(t, before) t.equal(before, "again") end)

modproof.test("forgets", function() counter.unsaved = 1 end, function(t) t.equal(counter.unsaved, 1) end)
modproof.test("hands a function over", function() return print end, function() end)
modproof.test("changes a setting", { restart = { settings = { m = { ["m.word"] = "new" } } } },
  function(t) t.expect(counter.word ~= "new") end, function(t) t.equal(counter.word, "new") end)
modproof.test("asks for the end", { quits = true }, function() core.request_shutdown() end)
modproof.test("expects an end in vain", { quits = true, timeout_s = 2 }, function() end)
"""


def test_lua_restarts_between_functions(user: User) -> None:
    steps = [{"fn": "before"}, RESTART, {"fn": "after"}]
    mod = user.mod(COUNTER, in_world("by steps", *steps))
    named = 'it("before", function() counter.n = 2 end) it("after", function(t) t.equal(counter.n, 2) end)'
    user.files({"m/tests/b.test.lua": LUA_RESTARTS + named, "m/settingtypes.txt": "m.word (Word) string old\n"})
    result = user.run(mod)
    assert result.statuses == {
        "by steps": "pass",
        "hands data over": "pass",
        "forgets": "fail",
        "hands a function over": "error",
        "changes a setting": "pass",
        "asks for the end": "pass",
        "expects an end in vain": "fail",
    }, result.text
    assert "a function cannot outlive the game" in result.tests["hands a function over"]["reason"]


LOVE_GAME = """
score = tonumber(love.filesystem.read("score") or 0)
function love.keypressed(key)
  if key == "q" then love.event.quit() elseif key == "r" then love.event.quit("restart") end
end
function love.quit()
  if stubborn then return true end
  love.filesystem.write("score", score)
  print("saved on quit")
end
function doom()
  local ffi = require("ffi")
  ffi.cdef("void abort(void);")
  kept = newproxy(true)
  getmetatable(kept).__gc = function() ffi.C.abort() end
end
"""


def test_a_love_game_restarts_and_quits(user: User) -> None:
    scores, kept, saved = {"set": {"score": 4}}, [{"value": "score", "is": 4}], [{"log": "saved on quit"}]
    quits, restarts = {"key": {"press": "q"}}, {"key": {"press": "r"}}
    suite = suite_of(
        case("restarted", scores, RESTART, checks=kept),
        case("clean", checks=[{"value": "score", "is": 0}]),
        case("restarts itself", scores, restarts, {"wait": {"event": "game.restart"}}, checks=kept),
        case("quits", read("score", "s"), quits, QUIT, checks=[*saved, {"value": "s", "is": 0}]),
        case("quits and comes back", scores, quits, QUIT, RESTART, checks=kept),
        case("quits unasked", quits, wait_ms(100), checks=saved),
        case("stays", {**QUIT, "timeout_s": 1}),
        case("is read when gone", quits, QUIT, checks=kept),
        case("will not go", command("console", "stubborn = true"), {**RESTART, "timeout_s": 1}),
        case("asks last of all", command("call", "love.event.quit")),
        case("crashes going down", command("call", "doom"), RESTART),
        case("crashes quitting", command("call", "doom"), quits, QUIT),
    )
    manifest = {"id": "g", "game": "love", "game_dir": "."}
    user.files({"g/main.lua": LOVE_GAME, "g/modproof.json": manifest, "g/tests/a.test.json": suite})
    by_key = 'it("by a key", { quits = { key = { press = "q" } } }, function() end)'
    user.files({"g/tests/b.test.lua": by_key})
    result = user.run("g")
    expected = ["pass"] * 5 + ["fail", "fail", "error"] + ["fail"] * 4 + ["pass"]
    assert list(result.statuses.values()) == expected, result.text
    assert "which has quit" in result.tests["is read when gone"]["reason"]
    assert all("during shutdown" in result.tests[f"crashes {how}"]["reason"] for how in ("going down", "quitting"))


def test_mr_rescue_keeps_its_settings(user: User) -> None:
    quiet = [{"set": {"config.sfx_volume": 0.25}}, command("console", "unsaved = 1")]
    mod = user.love_mod(
        "",
        case("kept", *quiet, RESTART, checks=[{"value": "config.sfx_volume", "is": 0.25}]),
        case("lost", *quiet, RESTART, command("console", "unsaved == 1")),
    )
    result = user.run(mod)
    assert result.statuses == {"kept": "pass", "lost": "fail"}, result.text


def test_crawl_goes_on_with_its_saved_game(user: User) -> None:
    play = [command("hx.move", "w"), command("hx.wait", 5), read("hx.state.turn", "turn")]
    addon = user.addon(
        case("kept", *play, RESTART, env={"kind": "game"}, checks=[{"value": "hx.state.turn", "equals": "turn"}]),
        case("not anew", *play, RESTART, env={"kind": "game"}, checks=[{"value": "hx.state.turn", "is": 0}]),
        manifest={"game": "crawl"},
        defaults=STOCK,
    )
    result = user.run(addon)
    assert result.statuses == {"kept": "pass", "not anew": "fail"}, result.text
    assert result.tests["not anew"]["failures"][0]["actual"] == 6


@pytest.mark.long
def test_supertuxkart_keeps_the_points_of_a_career(user: User) -> None:
    addon = user.addon()
    shutil.copytree(EXAMPLES / "short-cup/tests/fixtures", addon / "tests/fixtures")
    win = [
        {"set": {"race.difficulty": 3}},
        {"ai_drives_player": True},
        {"set": {"race.difficulty": 0}},
        {"wait": {"screen": "race_result"}, "timeout_s": 290},
    ]
    env = {"kind": "career", "fixture": "fixtures/new-career", "at": "session"}
    more = [{"value": "career.points", "greater_than": "before"}]
    before = read("career.points", "before")
    tests = [
        case("idle", before, RESTART, env=env, checks=more),
        case("won", before, *win, RESTART, env=env, checks=more),
    ]
    result = user.run(user.addon(*tests), *KARTS)
    assert result.statuses == {"idle": "fail", "won": "pass"}, result.text
    assert result.tests["idle"]["failures"][0]["check"] == "value career.points"


def test_a_windows_game_restarts(either: WineUser) -> None:
    score = {"key": {"press": "space"}}
    tests = [
        case("kept", score, RESTART, checks=[{"value": "score", "is": 1}, {"log": "goodbye", "count": 1}]),
        case("clean", checks=[{"value": "score", "is": 0}]),
        case("lost", {"set": {"score": 9}}, RESTART, checks=[{"value": "score", "is": 9}]),
        case("quits", {"set": {"trouble": 7}}, QUIT),
        case("gives up", {"set": {"trouble": 3}}, QUIT),
    ]
    either.files({"a.test.json": suite_of(*tests)})
    result = either.run("a.test.json", *either.stand_in())
    assert list(result.statuses.values()) == ["pass", "pass", "fail", "pass", "fail"], result.text
    assert result.tests["lost"]["failures"][0]["actual"] == 0 and "7" in result.tests["gives up"]["reason"]
