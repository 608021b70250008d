"""`modproof compare`."""

import json
import subprocess

import pytest
from pages import Browser
from support import EXAMPLES, ROOT, SMALL_WORLD, Json, User, case, command, commit, read, sample, state_of, wait_ms

GROWS = """crop = { height = 0 }
core.register_node("m:crop", { description = "%s" })
core.register_craft({ output = "m:crop %d", recipe = {{ "default:dirt" }} })
core.register_globalstep(function() crop.height = crop.height + (crop.height < 30 and 1 or %d) end)
modproof.mod("m").add_value("m.tall", "", function() return crop.height > 50 end)
"""
OLD, NEW = GROWS % ("Crop", 1, 1), GROWS % ("<b>Crop", 2, 3) + 'core.register_craftitem("m:seed", {})'
TEST = case(
    "grows",
    {"set": {"crop.height": 0}},
    sample("crop.height", 2, every_ms=100),
    read("m.tall", "tall"),
    env=SMALL_WORLD,
)


def compare(user: User, *words: object, code: int = 1) -> dict[tuple[str, str], Json]:
    result = user.call("compare", *words, "--out", "out", "--json")
    assert result.code == code, result.text
    return {(one["test"], one["what"]): one for one in json.loads(result.out)["differences"]}


def test_a_change_against_git_shows_its_moment_and_its_definitions(user: User, browser: Browser) -> None:
    mod = user.mod(OLD + "print(debug.getinfo(1).source)", TEST, name="repository/mods/m")
    commit(user.work / "repository", {})
    assert compare(user, mod, "--against", "HEAD", code=0) == {}
    (mod / "init.lua").write_text(NEW)
    before = state_of(user.work / "repository")

    found = compare(user, mod, "--against", "HEAD")
    series = found["s/grows", "series s"]
    assert (series["game_ms"], series["a"], series["b"]) == (1600, 36, 32)
    assert (found["s/grows", "value tall"]["a"], found["s/grows", "value tall"]["b"]) == (True, False)
    assert found["", "node m:crop"]["b"] == ['description = "Crop"'] and found["", "item m:seed"]["b"] is None
    assert "m:crop 2" in found["", "recipes for m:crop"]["a"][0] and len([key for key in found if not key[0]]) == 3
    assert state_of(user.work / "repository") == before
    browser.open(user.work / "out/index.html")
    assert "part at 0 ms" in browser.texts("summary")[0] and len(browser.texts(".curve")) == 2
    assert 'description = "<b>Crop"' in browser.texts("td")
    assert "no revision" in user.call("compare", mod, "--against", "nowhere").err


def test_heavy_karts_against_the_stock_game(user: User, browser: Browser) -> None:
    found = compare(user, EXAMPLES / "heavy-karts", "--without", "heavy-karts")
    kinds = {what.split()[0] for _, what in found}
    assert {"series", "value", "verdict"} <= kinds
    browser.open(user.work / "out/index.html")
    assert browser.texts(".curve.other")
    same = user.copy_of(EXAMPLES / "heavy-karts", "another name")
    assert compare(user, EXAMPLES / "heavy-karts", "--against", same, code=0) == {}
    assert "did you mean" in user.call("compare", EXAMPLES / "heavy-karts", "--without", "heavy-kart").err


def test_events_logs_and_frames_of_two_runs(user: User, browser: Browser) -> None:
    source = """local mod, frames = modproof.mod("m"), 0
    mod.add_event("bell", "")
    mod.on_frame(function() frames = frames + 1 if frames == %d then mod.emit("bell") print("rang", frames) end end)
    function love.draw() love.graphics.clear(0, %d / 100, 0) end"""
    test = case("t", wait_ms(200), wait_ms(1000), {"capture": "c"})
    first, again, other = (user.run(user.love_mod(source % (n, n), test)).folder for n in (30, 30, 60))
    assert compare(user, first, again, code=0) == {}
    found = compare(user, first, other)
    assert [what for _, what in found] == ["events", "log", "frame c"]
    assert 450 < found["s/t", "events"]["game_ms"] < 520 and found["s/t", "log"]["b"] == ["rang\t60"]
    browser.open(user.work / "out/index.html")
    assert browser.texts(".comparison figcaption") == ["a", "b"]
    assert user.call("compare", first, other, "--out", first).code == 2 and (first / "batches").exists()


def test_a_mod_of_a_modpack_is_left_out_but_not_one_that_another_needs(user: User) -> None:
    files = {"modpack.conf": "name = p", "base/init.lua": "seen = { n = 1 }", "more/init.lua": "seen.n = 2"}
    suite = {"schema": 1, "suite": "s", "tests": [case("t", read("seen.n", "n"), env=SMALL_WORLD)]}
    files |= {"more/mod.conf": "depends = base", "tests/init.lua": "", "tests/a.test.json": json.dumps(suite)}
    user.files({f"p/{name}": text for name, text in files.items()})
    assert compare(user, "p", "--without", "more")["s/t", "value n"]["b"] == 1
    assert "more requires base" in user.call("compare", "p", "--without", "base").err


def test_two_sides_that_cannot_run_are_not_called_equal(user: User) -> None:
    mod = user.mod("error('broken')")
    assert compare(user, mod, "--against", user.copy_of(mod, "old/m"), code=2) == {}


def test_another_build_of_the_game(user: User) -> None:
    user.files({f"{name}/main.lua": f"speed = {speed}" for name, speed in (("one", 1), ("two", 2))})
    mod = user.love_mod("", case("t", read("speed", "v")), game=user.work / "one")
    assert compare(user, mod, "--against-game-dir", "two")["s/t", "value v"]["b"] == 2


@pytest.mark.guards
def test_a_run_on_a_newer_luanti(user: User) -> None:
    mod = user.mod(OLD + "build = core.get_version().string", TEST, case("t", read("build", "v"), env=SMALL_WORLD))
    ours = user.run(mod).passed().folder
    words = [ROOT / "scripts/in-root", "trixie", *user.program, "run", mod, "--out", "newer"]
    subprocess.run(words, cwd=user.work, env=user.environ, check=True)
    found = compare(user, ours, "newer")
    assert found["s/t", "value v"]["b"].startswith("5.10") and ("s/grows", "series s") not in found


def test_an_event_after_hundreds_of_others(user: User) -> None:
    source = """local mod = modproof.mod("m") mod.add_event("m.tick", "")
    function tick() for number = 1, 300 do mod.emit("m.tick", tostring(math.min(number, %d))) end end"""
    mod = user.mod(source % 300, case("ticks", command("call", "tick"), env=SMALL_WORLD))
    commit(mod, {})
    (mod / "init.lua").write_text(source % 299)
    events = compare(user, mod, "--against", "HEAD")["s/ticks", "events"]
    assert (events["a"], events["b"]) == ("m.tick 299", "m.tick 300")
