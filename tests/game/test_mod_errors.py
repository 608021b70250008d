"""A mod's errors are seen, and sorted into faults and warnings."""

import json
import os
import shutil

import pytest
from support import GAME_DATA, GO, SMALL_WORLD, Json, User, case, command, suite_of, wait_ms

pytestmark = pytest.mark.quick

LATE = """local far = vector.new(0, 200, 0)
core.register_node("m:timer", {
  on_construct = function(pos) core.get_node_timer(pos):start(1) end,
  on_timer = function() error("boom") end,
})
core.register_node("m:after", { on_construct = function() core.after(2, error, "boom") end })
core.register_node("m:chain", { on_construct = function() core.after(0, core.after, 1, error, "boom") end })
core.register_node("m:hop", {
  on_construct = function(pos) core.get_node_timer(pos):start(1) end,
  on_timer = function() core.after(0.5, error, "boom") end,
})
core.register_node("m:emerge", {
  on_construct = function() core.emerge_area(far, far, function() error("boom") end) end,
})
core.register_node("m:sound", { on_construct = function() core.after(2, print, "fine") end })
"""
LATE_TESTS = """modproof.test("after", function(t) core.after(9, function() t.expect(false, "boom") end) end)
modproof.test("async", function(t)
  core.handle_async(function() return 1 end, function() t.expect(false, "boom") end)
end)
"""
GRUMBLES = 'core.log("error", "no data")\ncore.after(0.1, function() leaked = 1 end)'


def placing(node: str) -> Json:
    return case(node, {"place": {"at": "0,0,0", "item": f"m:{node}"}}, env=SMALL_WORLD)


def test_work_that_a_test_set_off_is_still_the_tests(user: User) -> None:
    in_lua = [case(f"fn_{name}", env=SMALL_WORLD, fn=name) for name in ("after", "async")]
    mod = user.mod(LATE, *map(placing, ("timer", "after", "chain", "hop", "emerge", "sound")), *in_lua)
    user.files({"m/tests/a.test.lua": LATE_TESTS})
    tests = user.run(mod).tests
    assert tests.pop("sound")["status"] == "pass"
    for test in tests.values():
        assert test["status"] == "fail" and "boom" in test["reason"], test


def test_an_error_handler_of_the_games_own_hides_nothing(user: User) -> None:
    source = """love.errorhandler = function() return function() love.event.pump(); love.timer.sleep(0.1) end end
        local update = love.update
        function love.update(dt) update(dt); if doomed then error("boom") end end"""
    mod = user.love_mod(source, case("doomed", command("console", "doomed = true"), wait_ms(50)), case("sound"))
    result = user.run(mod)
    assert result.statuses == {"doomed": "fail", "sound": "pass"}
    assert "mod.lua:3: boom" in result.tests["doomed"]["reason"]


def test_a_thread_error_is_seen_behind_a_handler(user: User) -> None:
    source = "function love.threaderror() end; love.thread.newThread(\"error('boom')\\n\"):start()"
    result = user.run(user.love_mod(source, case("t", wait_ms(1000))))
    assert result.code != 0 and "boom" in result.out


def test_a_launched_game_keeps_showing_its_fault(user: User) -> None:
    user.files({"g/main.lua": 'function love.keypressed() error("broken by a key") end'})
    user.call("launch", "--game", "love", "--game-dir", "g", "--test-host", "--env", "boot").passed()
    user.call("send", "wait", "ms", 100).passed()
    user.call("send", "key", "x")
    later = user.call("send", "wait", "ms", 100)
    assert later.code == 1 and "broken by a key" in later.err
    assert "broken by a key" in json.loads(user.call("send", "status").out)["faults"][0]


def test_a_tracks_broken_script_is_a_fault(user: User) -> None:
    track = user.copy_of(GAME_DATA / "tracks/hacienda", "mine")
    race = {"kind": "benchmark", "track": "mine", "cars": 1}
    tests = case("t", GO, env=race), case("allowed", GO, env=race, allow_log=["Scripting"])
    user.files({"mine/scripting.as": "\nvoid onStart() { int x = ; }", "mine/tests/a.test.json": suite_of(*tests)})
    result = user.run(track)
    assert result.statuses == {"t": "fail", "allowed": "pass"}
    assert "(2, 26)" in result.tests["t"]["reason"]


@pytest.mark.parametrize(
    "picture, words",
    [
        ("karts/mine/tux_body.png", ", which materials.xml names"),
        ("karts/mine/tux_icon.png", ", which kart.xml names"),
        ("data/textures/brand.png", ", which tux.spm names"),
        ("data/gui/icons/logo.png", ": it is damaged"),
    ],
)
def test_a_damaged_picture_is_found_without_graphics(user: User, picture: str, words: str) -> None:
    addon = user.addon(case("t"))
    model = user.copy_of(GAME_DATA / "karts/tux", "mine/karts/mine") / "tux.spm"
    model.write_bytes(model.read_bytes().replace(b"\x09wheel.png", b"\x09brand.png", 1))
    user.files({f"mine/{name}": "unused" for name in ("karts/mine/._tux_body.png", "karts/mine/body.png", picture)})
    for name in ("data/textures/brand.png", picture):
        (addon / name).parent.mkdir(exist_ok=True)
        shutil.copy(GAME_DATA / "karts/tux/tux_body.png", addon / name)
    user.run(addon).passed()
    os.truncate(addon / picture, 5000)
    result = user.run(addon)
    assert result.code != 0 and f"cannot decode {picture}{words}" in result.tests["t"]["reason"]


def test_only_a_models_texture_must_be_in_the_format_of_its_ending(user: User) -> None:
    addon, jpeg = user.addon(case("t")), GAME_DATA / "textures/HortonStone6.jpg"
    kart = user.copy_of(GAME_DATA / "karts/tux", "mine/karts/mine")
    shutil.copy(jpeg, kart / "tux_icon.png")
    user.run(addon).passed()
    shutil.copy(jpeg, kart / "tux_body.png")
    assert "the format that its ending says" in user.run(addon).tests["t"]["reason"]


def test_warnings_are_shown_and_fail_on_request(user: User) -> None:
    tests = [
        case("plain", wait_ms(500), env=SMALL_WORLD),
        case("allowed", wait_ms(500), env=SMALL_WORLD, allow_log=["no data", "leaked"]),
        case("asked", {"wait": {"log": "leaked"}}, env=SMALL_WORLD, checks=[{"log": "no data"}]),
    ]
    mod = user.mod(GRUMBLES, *tests)
    result = user.run(mod).passed()
    first, second = result.tests["plain"]["warnings"]
    assert first == "no data" and 'undeclared global "leaked"' in second
    assert "no data" in result.out and "no data" in (result.folder / "index.html").read_text()
    assert user.run(mod, "--deny-warnings").statuses == {"plain": "fail", "allowed": "pass", "asked": "pass"}


@pytest.mark.parametrize(
    "game, env",
    [
        ("luanti", {"kind": "world"}),
        ("luanti", {"kind": "world", "player": True}),
        ("supertuxkart", {"kind": "benchmark", "track": "hacienda"}),
    ],
)
def test_the_stock_game_gives_no_warning(user: User, game: str, env: Json) -> None:
    tests = [case("t", wait_ms(3000), env=env)]
    if game == "supertuxkart":
        tests.append(case("seen", GO, {"capture": "frame"}, env=env))
    user.files({"a.test.json": suite_of(*tests)})
    user.run("a.test.json", "--game", game, "--deny-warnings").passed()


def test_a_pack_names_a_log_file_of_the_games_own(user: User) -> None:
    log = {"files": ["{home}/world/own.log"], "faults": ["^OOPS (.*)"]}
    source = """function oops()
      local file = io.open(core.get_worldpath() .. "/own.log", "a"); file:write("OOPS no map\\n"); file:close()
    end"""
    mod = user.mod(source, case("bad", command("call", "oops"), env=SMALL_WORLD), case("good", env=SMALL_WORLD))
    result = user.run(mod, "--game", user.pack(lambda game: game.update(log=log), game="luanti"))
    assert result.statuses == {"bad": "fail", "good": "pass"}
    assert "no map" in result.tests["bad"]["reason"]


@pytest.mark.parametrize("game", ["luanti", "love"])
def test_a_hang_in_lua_shows_its_line(user: User, game: str) -> None:
    source = "function spin()\n  local n = 0\n  while true do n = n + 1 end\nend"
    if game == "luanti":
        mod = user.mod(source, case("t", command("call", "spin"), env=SMALL_WORLD))
    else:
        mod = user.love_mod(source, case("t", command("call", "spin")))
    assert ".lua:3" in user.run(mod, "--hang-timeout", 2).out
