"""Checks of the desktop and the mouse that every build of LÖVE must pass."""

from PIL import Image

from support import BOOT, ROOT, Json, User, case, command, read, suite_of, wait_ms

# What LÖVE 11.4 answers by itself under Openbox, on a display of 1920 by 1080. That has no refresh rate, where ours
# has 60, and a maximised window loses 21 pixels to its title bar there.
ANSWERS = {
    "window": "800 600 false 60 false false true 800 600; focus true",
    "focus": "true true true true",
    "displays": "1 1920 1080",
    "largest mode": "1920 1080",
    "scale": "1 10 10",
    "safe area": "0 0 800 600",
    "orientation": "unknown",
    "sleep": "nil true",
    "title": "nil é",
    "icon": "true",
    "full screen": "1920 1080 true 60 false false true 1920 1080; resize 1920 1080",
    "its place": "0 0 1",
    "windowed": "800 600 false 60 false false true 800 600; resize 800 600",
    "maximised": "1920 1080 false 60 true false true 1920 1080; resize 1920 1080",
    "restored": "800 600 false 60 false false true 800 600; resize 800 600",
    "other mode": "1280 720 false 60 false false true 1280 720; focus true",
    "centred": "320 180 1",
    "moved": "nil nil 30 40 1",
    "as the display": "1920 1080 true 60 false false true 1920 1080; focus true",
    "small": "640 480 false 60 false false true 640 480; focus true",
    "cursors": "true hand",
    "own cursor": "nil image",
    "no cursor": "nil nil nil false",
    "warped": "nil nil 12 34",
    "grabbed": "nil true nil false",
    "relative": "true true true",
    "nothing held": "false false false",
    "keyboard": "true false false z y",
    "no text": "nil false",
    "devices": "0 0",
    "clipboard": " nil ü",
    "system": "Linux false",
    "minimised": "640 480 false 60 false true false 640 480; focus false",
    "back": "640 480 false 60 false false true 640 480; focus true",
}

LISTENER = """
seen, moved, held = {}, { 0, 0 }, 0
local function note(...) seen[#seen + 1] = table.concat({ ... }, " ") end
function love.mousepressed(x, y, button, _, presses) note("down", x, y, button, presses) end
function love.mousereleased(x, y, button) note("up", x, y, button) end
function love.wheelmoved(x, y) note("wheel", x, y) end
function love.textinput(text) note(text) end
function love.mousemoved(x, y, dx, dy)
  assert(x == love.mouse.getX() and y == love.mouse.getY())
  moved = { moved[1] + dx, moved[2] + dy }
  if love.mouse.isDown(1) then held = held + 1 end
end
function love.draw()
  local width, height = love.graphics.getDimensions()
  love.graphics.rectangle("fill", width - 10, 0, 10, 10)
end
"""


def own_game(user: User, source: str, *tests: Json, name: str = "g") -> str:
    user.files({f"{name}/main.lua": source, f"{name}/conf.lua": "", f"{name}/tests/a.test.json": suite_of(*tests)})
    return name


def mouse(**keys: Json) -> Json:
    return {"mouse": keys}


def equal(**values: Json) -> Json:
    return [{"value": name, "is": value} for name, value in values.items()]


def check_answers(user: User) -> None:
    game = user.copy_of(ROOT / "tests/programs/desktop", "desktop")
    user.files({"desktop/tests/a.test.json": suite_of(case("asks", wait_ms(30_000), read("answers", "all")))})
    assert user.run(game).passed().tests["asks"]["values"]["all"] == ANSWERS


def check_mouse(user: User) -> None:
    relative = command("call", "love.mouse.setRelativeMode", True)
    tests = [
        case("hovers", mouse(to=[30, 40]), checks=equal(moved=[30, 40], held=0)),
        case(
            "drags",
            mouse(to=[10, 10], drag_to=[110, 60], ms=500),
            checks=equal(seen=["down 10 10 1 1", "up 110 60 1"], moved=[110, 60], held=30),
        ),
        case(
            "clicks_twice",
            command("click", 5, 6, "right"),
            mouse(press="right"),
            checks=equal(seen=["down 5 6 2 1", "up 5 6 2", "down 5 6 2 2", "up 5 6 2"]),
        ),
        case(
            "holds",
            mouse(press="left", release=False),
            mouse(to=[7, 8]),
            mouse(release="left"),
            checks=equal(seen=["down 0 0 1 1", "up 7 8 1"], held=1),
        ),
        case(
            "scrolls",
            mouse(wheel=-2),
            mouse(wheel=[1, 0]),
            checks=equal(seen=["wheel 0 -1", "wheel 0 -1", "wheel 1 0"]),
        ),
        case("stays_inside", mouse(move_by=[5000, -9]), checks=equal(moved=[799, 0])),
        case("turns_for_ever", relative, mouse(move_by=[5000, -9]), checks=equal(moved=[5000, -9])),
        case(
            "types",
            command("type", "я日🙂"),
            {"key": {"press": "keypad_1"}},
            {"key": {"press": "capslock", "then": "a"}},
            checks=equal(seen=["я", "日", "🙂", "1", "A"]),
        ),
        case(
            "follows_the_window",
            mouse(to=[700, 500]),
            command("call", "love.window.setMode", 200, 200),
            mouse(drag_to=[10, 10]),
            checks=equal(seen=["down 199 199 1 1", "up 10 10 1"]),
        ),
        case("types_unheard", command("call", "love.keyboard.setTextInput", False), command("type", "a")),
        case("misses", mouse(to=[800, 0])),
    ]
    result = user.run(own_game(user, LISTENER, *tests))
    assert {name for name, status in result.statuses.items() if status != "pass"} == {
        "misses",
        "types_unheard",
    }, result.text
    assert "800, 0 is outside the window, which is 800 by 600" in result.tests["misses"]["reason"]


def check_sizes(user: User) -> None:
    """The mark in the top right corner is in the capture only if all of the window is drawn."""
    full = command("call", "love.window.setFullscreen", True)
    tests = [
        case("own", {"capture": "f"}),
        case("full", full, wait_ms(100), {"capture": "f"}),
        case("given", {"capture": "f"}, env={**BOOT, "window": [1000, 300]}),
        case("given_and_full", full, {"capture": "f"}, env={**BOOT, "window": [1000, 300]}),
    ]
    result = user.run(own_game(user, LISTENER, *tests, name="sizes")).passed()
    for test, size in zip(result.tests.values(), [(800, 600), (1920, 1080), (1000, 300), (1000, 300)]):
        picture = Image.open(result.folder / test["frames"]["f"]).convert("L")
        assert (picture.size, picture.getbbox()) == (size, (size[0] - 10, 0, size[0], 10)), test["id"]


def check_sound(user: User) -> None:
    source = """local sound = love.audio.newSource(love.sound.newSoundData(44100, 44100, 16, 1), "static")
    heard = 0
    function play() sound:play() end
    function love.update() heard = heard + (sound:isPlaying() and 1 or 0) end"""
    plays = case("t", command("call", "play"), wait_ms(3000), checks=[{"value": "heard", "between": [60, 72]}])
    for isolation in ("fresh", "snapshot"):
        user.run(
            own_game(user, source, plays, {**plays, "id": "again"}, name="sound"), "--isolation", isolation
        ).passed()
