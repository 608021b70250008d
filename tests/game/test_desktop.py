"""What a game finds around it: a display, a mouse, a pad, its folder and its arguments."""

import json

from desktop import LISTENER, check_answers, check_mouse, check_sizes, check_sound, equal, mouse, own_game
from support import BOOT, User, case, contents, wait_ms


def test_a_game_gets_the_answers_of_a_desktop(user: User) -> None:
    check_answers(user)


def test_the_mouse_does_all_that_a_hand_does(user: User) -> None:
    check_mouse(user)


def test_a_window_of_any_size_is_drawn_whole(user: User) -> None:
    check_sizes(user)


def test_a_sound_lasts_as_long_in_game_time(user: User) -> None:
    check_sound(user)


def test_a_wrong_mouse_step_is_refused_before_the_start(user: User) -> None:
    for keys, message in (
        ({}, "add to, move_by, press"),
        ({"to": [1]}, "two whole numbers"),
        ({"press": "lef"}, 'did you mean "left"'),
        ({"move_by": [1, 1], "drag_to": [1, 1]}, "remove move_by or drag_to"),
    ):
        result = user.call("plan", own_game(user, "", case("t", mouse(**keys))))
        assert result.code == 2 and message in result.err, result.text


def test_the_mouse_is_the_same_in_lua_and_in_a_recording(user: User) -> None:
    script = """modproof.test("drags", function(t)
      t.equal(t.mouse({ to = { 1, 2 }, drag_to = { 3, 4 } }), { 3, 4 })
      t.type("ß")
      t.equal(seen, { "down 1 2 1 1", "up 3 4 1", "ß" })
    end)"""
    user.files({"g/main.lua": LISTENER, "g/conf.lua": "", "g/tests/a.test.lua": script})
    lines = "mouse to=[1,2] drag_to=[3,4]\nmouse right\nread seen\n"
    user.call("shell", "--addon", "g", "--record", "g/tests/b.test.json", stdin=lines).passed()
    assert "down 3 4 2 1" in (user.work / "g/tests/b.test.json").read_text()
    assert user.run("g").statuses == {"drags": "pass", "recorded": "pass"}


def test_a_pad_is_there_from_the_first_line_or_not_at_all(user: User) -> None:
    source = """pads, known = love.joystick.getJoystickCount(), {}
    for _, pad in ipairs(love.joystick.getJoysticks()) do known[pad] = {} end
    function love.gamepadpressed(pad, button) known[pad][button], pressed = true, button end"""
    tests = [
        case("none", wait_ms(100), checks=equal(pads=0)),
        case("pressed", {"pad": {"press": "a"}}, checks=equal(pads=1, pressed="a")),
        case("asked_for", env={**BOOT, "pad": True}, checks=equal(pads=1)),
    ]
    script = 'modproof.test("from_lua", function(t) t.pad("b") t.equal({ pads, pressed }, { 1, "b" }) end)'
    script += """
    modproof.test("later", { restart = { addons = { "g" } } }, function() end,
      function(t) t.pad("x") t.equal(pressed, "x") end)"""
    user.files({"g/tests/a.test.lua": script})
    assert len(user.run(own_game(user, source, *tests)).passed().tests) == 5


def test_an_environment_gives_the_game_its_arguments(user: User) -> None:
    words = ["--level", "two words", "{home}", "$HOME"]
    tests = [
        case(name, env=env, checks=equal(given=words))
        for name, env in (("with", {**BOOT, "arguments": words}), ("without", BOOT))
    ]
    game = own_game(user, "function love.load(arguments) given = { unpack(arguments) } end", *tests)
    assert user.run(game).statuses == {"with": "pass", "without": "fail"}


def test_a_game_runs_in_a_copy_of_its_folder(user: User) -> None:
    user.without("landlock")
    source = 'text = assert(io.open("data.txt")):read("*a") io.open("data.txt", "w"):write("spoilt")'
    user.files({"g/data.txt": "x"})
    own_game(user, source, case("t", checks=equal(text="x")))
    before = contents(user.work / "g")
    user.run("g").passed()
    user.run(user.love_mod("", case("t", checks=equal(text="x")), game=user.work / "g")).passed()
    assert contents(user.work / "g") == before


def test_init_knows_a_game_by_its_files(user: User) -> None:
    for name, folder in (("top", "."), ("deep", "src")):
        user.files({f"{name}/{folder}/main.lua": "function love.draw() end", f"{name}/{folder}/conf.lua": ""})
        assert "is a game for LÖVE" in user.call("init", name).passed().out
        assert json.loads((user.work / name / "modproof.json").read_text()) == {
            "id": name,
            "game": "love",
            "game_dir": folder,
        }
        user.run(name).passed()
        user.files({f"{name}/{folder}/main.lua": "function love.update() error('boom') end"})
        assert user.run(name).code != 0

    user.files({"plain/main.lua": ""})
    assert "pass --game" in user.call("init", "plain").err
    user.call("init", "plain", "--game", "love").passed()
    user.run("plain").passed()


def test_a_file_of_the_tests_stands_in_for_a_native_module(user: User) -> None:
    source = """name = require("store.api").name
    love.thread.newThread("love.thread.getChannel('c'):push(require('store.api').name)\\n"):start()
    also = love.thread.getChannel("c"):demand()"""
    game = own_game(user, source, case("t", checks=equal(name="ann", also="ann")))
    assert "tests/modules/store/api.lua can stand in for it" in user.run(game).tests["t"]["reason"]
    user.files({"g/tests/modules/store/api.lua": 'return { name = "ann" }', "g/tests/modules/own.lua": "error()"})
    user.files(
        {
            "g/lib/own/init.lua": "",
            "g/main.lua": 'love.filesystem.setRequirePath("lib/?/init.lua") require("own") ' + source,
        }
    )
    user.run(game).passed()


def test_a_frame_limiter_may_sleep_for_no_time(user: User) -> None:
    source = """frames = 0
    function love.update()
      local begun = love.timer.getTime()
      while love.timer.getTime() - begun < 0.02 do love.timer.sleep(0) end
      frames = frames + 1
    end"""
    user.run(
        own_game(user, source, case("t", wait_ms(1000), checks=[{"value": "frames", "between": [48, 52]}]))
    ).passed()
