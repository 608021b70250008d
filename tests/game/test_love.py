"""The love pack, on Debian's Mr. Rescue and on a game in a folder."""

import json
import shutil
from pathlib import Path

from support import EXAMPLES, MR_RESCUE, Json, User, case, command, wait_ms

GAME = """local greeting = require("greeting")
typed, seconds = "", 0
function love.load() visits = (love.filesystem.read("visits") or 0) + 1; love.filesystem.write("visits", visits) end
function love.update(dt) seconds = seconds + dt end
function love.textinput(text) typed = typed .. text end
function love.draw() love.graphics.print(greeting) end
function love.errorhandler() return function() end end
"""


def folder_game(user: User) -> Path:
    folder = user.work / "small game"
    folder.mkdir()
    (folder / "main.lua").write_text(GAME)
    (folder / "greeting.lua").write_text('return "hello"')
    return folder


def love_addon(user: User, files: dict[str, str], *tests: Json) -> Path:
    folder = user.addon(*tests, manifest={"game": "love"})
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def test_the_example_gives_the_same_frames_and_fails_without_its_mod(user: User) -> None:
    runs = [user.run(EXAMPLES / "big-tank", "--isolation", mode).passed() for mode in ("snapshot", "fresh")]
    first, second = (
        (run.folder / run.tests["sprays_for_four_seconds"]["frames"]["spraying"]).read_bytes() for run in runs
    )
    assert first == second and len(first) > 10_000

    addon = Path(shutil.copytree(EXAMPLES / "big-tank", user.work / "big-tank"))
    (addon / "mod.lua").write_text("")
    assert user.run(addon, "--id", "sprays_for_four_seconds").code == 1


def test_files_are_laid_over_a_game_in_a_folder(user: User) -> None:
    game = folder_game(user)
    checks = [
        {"value": "love.draw.greeting", "is": "ahoy"},
        {"value": "typed", "is": "aB"},
        {"value": "visits", "is": 1},
    ]
    keys = [{"key": {"press": "a"}}, {"key": {"press": ["left_shift", "b"]}}]
    tests = case("with", *keys, checks=checks), case("without", *keys, checks=checks, addons=[])
    addon = love_addon(user, {"greeting.lua": 'return "ahoy"'}, *tests)
    assert user.run(addon, "--game-dir", game).statuses == {"with": "pass", "without": "fail"}

    assert "pass --game-dir with its .love file" in user.run(addon).tests["with"]["reason"]
    (addon / "greeting.lua").rename(addon / "greetings.lua")
    assert "none of its files has the name" in user.run(addon, "--game-dir", game).tests["with"]["reason"]


def test_an_error_fails_the_test_whatever_the_game_would_show(user: User) -> None:
    game = folder_game(user)
    source = "function arm()\n  function love.update()\n    error('boom')\n  end\nend"
    addon = love_addon(
        user, {"mod.lua": source}, case("late", command("call", "arm"), wait_ms(100)), case("next", wait_ms(100))
    )
    result = user.run(addon, "--game-dir", game)
    assert result.statuses == {"late": "fail", "next": "pass"}
    assert "the mod mine faulted: mine/mod.lua:3: boom" in result.tests["late"]["reason"]

    (addon / "greeting.lua").write_text("\nreturn nil .. 1")
    reason = user.run(addon, "--game-dir", game).tests["next"]["reason"]
    assert "the addon mine did not load: greeting.lua:2:" in reason


def test_a_game_that_quits_or_watches_the_clock(user: User) -> None:
    busy = "local start = love.timer.getTime(); while love.timer.getTime() < start + 0.5 do end"
    tests = [
        case("quits", command("builtin", "event.quit"), wait_ms(100)),
        case("watches", command("console", busy), wait_ms(100)),
    ]
    result = user.run(love_addon(user, {"mod.lua": ""}, *tests), "--game-dir", folder_game(user))
    assert result.statuses == {"quits": "fail", "watches": "pass"}, result.text
    assert "quit with code 0" in result.tests["quits"]["reason"]


def test_smoke_the_shell_and_reload(user: User) -> None:
    source = """local create = Player.create
function Player.create(...) local player = create(...); player.x = player.x + %d; return player end"""
    addon = love_addon(user, {"mod.lua": source % 1})
    user.call("launch", "--addon", addon, "--game-dir", MR_RESCUE, "--test-host").passed()
    user.call("send", "console", "level = 1; ingame.enter()").passed()
    assert "PASS instance-get Player" in user.call("smoke").passed().out
    (addon / "mod.lua").write_text(source % 10)
    user.call("send", "reload", "mine").passed()
    assert user.call("send", "console", "Player.create(0, 0, 1).x").out == "10\n"

    first = json.loads(user.call("send", "instance-get", "Player", 0, "id").out)
    user.call("send", "call", "ingame.newGame").passed()
    assert "stale" in user.call("send", "instance-get", first, "x").err

    shell = user.call("shell", "--game-dir", MR_RESCUE, stdin='console #"a  b", WIDTH\n').passed()
    assert shell.out.splitlines()[0] == "[4,256]"


PAINTER = """
canvas = love.graphics.newCanvas(4, 4)
function love.draw()
  if red then canvas:renderTo(function() love.graphics.clear(1, 0, 0) end) end
  love.graphics.rectangle("fill", 0, 0, 8, 8)
end
function love.quit() love.filesystem.write("thumb", tostring(canvas:newImageData():getPixel(1, 1))) end
function love.threaderror() end
"""
LOOKS = """
it("reads a canvas", function(t) red = true t.frames(2) t.equal((canvas:newImageData():getPixel(1, 1)), 1) end)
it("reads one as it quits", function(t) red = true t.frames(2) end,
  function(t) t.equal((love.filesystem.read("thumb")), "1") end)
it("takes a screenshot", function(t)
  local seen
  love.graphics.captureScreenshot(function(picture) seen = picture:getPixel(1, 1) end)
  t.frames(2)
  t.equal(seen, 1)
end)
it("polls a thread", function()
  love.thread.newThread("require('love.timer').sleep(0.2)\\nlove.thread.getChannel('c'):push(1)"):start()
  while not love.thread.getChannel("c"):pop() do end
end)
it("has a thread's thread fail", function(t)
  love.thread.newThread("local inner = love.thread.newThread('\\\\nerror(1)')\\ninner:start() inner:wait()"):start()
  t.ms(200)
end)
"""


def test_what_a_test_turns_out_to_look_at_is_drawn_and_its_threads_are_heard(user: User) -> None:
    manifest = {"id": "g", "game": "love", "game_dir": "."}
    user.files({"g/main.lua": PAINTER, "g/modproof.json": manifest, "g/tests/a.test.lua": LOOKS})
    result = user.run("g", "--hang-timeout", "20s")
    assert list(result.statuses.values()) == ["pass"] * 4 + ["fail"], result.text
    assert "a thread failed" in result.out
