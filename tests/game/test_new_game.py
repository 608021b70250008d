"""`game new`, on games that modproof has no pack for."""

import json
import subprocess

import pytest
from support import EXAMPLES, STOCK, User, case, suite_of


@pytest.mark.parametrize(
    ("program", "picture", "key"),
    [
        ("starfighter", "the renderer of SDL 2", "space"),
        ("chromium-bsu", "OpenGL through SDL 2", "enter"),
        ("etr", "OpenGL through GLX", "enter"),
        ("tuxpuck", "the renderer of SDL 2", "space"),
    ],
)
def test_the_pack_works_as_it_is_written(user: User, program: str, picture: str, key: str) -> None:
    made = user.json("game", "new", program, "--out", "pack")
    assert made["findings"]["picture"].startswith(picture)
    assert "the same picture" in made["findings"]["clock"]
    user.run(made["suite"], "--game", "pack").passed()
    assert "is left alone" in user.call("game", "new", program, "--out", "pack").err

    # On the virtual clock, nothing but the key can make these two pictures differ.
    start, end = {"wait": {"ms": 3000}}, [{"wait": {"ms": 1000}}, {"capture": "frame"}]
    press, pause = {"key": {"press": key}}, {"wait": {"frames": 17}}
    tests = [case(name, start, step, *end) for name, step in (("key", press), ("idle", pause), ("again", pause))]
    tests.append(case("slow", {"wait": {"frames": 3}}, checks=[{"perf": {"max_ms": {"max": 0.0001}}}]))
    result = user.run(user.addon(*tests, defaults=STOCK), "--game", "pack")
    assert result.statuses == {"key": "pass", "idle": "pass", "again": "pass", "slow": "fail"}, result.text
    pressed, idle, again = (
        (result.folder / result.tests[name]["frames"]["frame"]).read_bytes() for name in ("key", "idle", "again")
    )
    assert pressed != idle == again and len(pressed) > 20_000
    assert list(user.home.iterdir()) == [user.home / ".local"]


def test_what_is_no_game_gets_an_answer(user: User) -> None:
    script = user.work / "play.sh"
    script.write_text("#!/bin/sh\nls\n")
    script.chmod(0o755)
    subprocess.run(
        ["g++", "-static", "-xc++", "-", "-o", user.work / "static"], input="int main() {}", text=True, check=True
    )
    (user.work / "notes.txt").write_text("hello")
    for program, answer in (
        (script, "is a script that starts no program that draws"),
        ("mrrescue", "has a pack already: pass --game love and --game-dir"),
        ("static", "is linked statically"),
        ("ls", "seems to be no game: it links nothing that draws, and the game quit with code 0"),
        ("notes.txt", "is no program"),
        ("nothing", "is no file"),
    ):
        result = user.call("game", "new", program, "--out", "pack")
        assert result.code == 2 and answer in result.err, result.text
    assert not (user.work / "pack").exists()


def test_a_script_is_followed_into_its_game(user: User) -> None:
    user.files({"play.sh": '#!/bin/sh\ncd "$(dirname "$0")"\nLANG=C /usr/games/tuxpuck "$@"\nsleep 1\n'})
    (user.work / "play.sh").chmod(0o755)
    made = user.json("game", "new", "play.sh", "--out", "pack")
    assert made["findings"]["script"] == "it starts /usr/games/tuxpuck"
    user.run(made["suite"], "--game", "pack").passed()


@pytest.mark.long
def test_a_sample_teaches_it_to_tell_a_broken_mod(user: User) -> None:
    sample = user.copy_of(EXAMPLES / "new-towns", "towns")
    words = "--addon", sample, "--arg=-vsdl:no_threads", "--arg=-dscript=4"
    made = user.json("game", "new", "openttd", "--out", "pack", *words)
    assert made["findings"]["addons"].endswith("openttd/game/<id>")
    assert "openttd.cfg" in made["findings"]["switch"]
    user.run(made["suite"], "--game", "pack").passed()
    (sample / "info.nut").write_text("class {{")
    assert "info.nut" in user.run(made["suite"], "--game", "pack").tests["boots"]["reason"]


def test_loading_costs_no_time_and_a_mod_is_switched_on_without_its_tests(user: User) -> None:
    game = """
    local frames = 0
    function love.load(words) print("words: " .. table.concat(words, " "), love.filesystem.getInfo("m/tests")) end
    function love.update() frames = frames + 1 if frames == 600 then print("all set") end end
    """
    how = {"to": "{home}/.local/share/love/g", "marker": "mark", "switch_on": {"arguments": ["--mod", "{name}"]}}
    pack = {
        "schema": 1,
        "id": "g",
        "program": {"name": "love"},
        "launch": {"arguments": [str(user.work / "g")], "graphics": {"always": True}},
        "saves": "{home}",
        "frame": {"on": "picture"},
        "turns": {"free": ["*"]},
        "ready": {"log": "all set"},
        "addons": {"folders": {"mods": how}},
        "environments": {"boot": {}},
    }
    test = case("t", {"wait": {"log": "all set"}}, checks=[{"log": r"words: --mod m\s+nil"}], timeout_s=1)
    user.files({"g/main.lua": game, "pack/game.json": pack, "m/mark": "", "m/tests/a.test.json": suite_of(test)})
    user.run("m", "--game", "pack").passed()
    user.files({"pack/game.json": json.dumps({key: value for key, value in pack.items() if key != "ready"})})
    assert user.run("m", "--game", "pack").statuses == {"t": "fail"}
