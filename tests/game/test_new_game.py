"""`game new`, on games that modproof has no pack for."""

import subprocess

import pytest
from support import STOCK, User, case


@pytest.mark.parametrize(
    ("program", "picture", "key"),
    [
        ("starfighter", "the renderer of SDL 2", "space"),
        ("chromium-bsu", "OpenGL through SDL 2", "enter"),
        ("etr", "OpenGL through GLX", "enter"),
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
    script.write_text('#!/bin/sh\ncd "$(dirname "$0")"\nLANG=C /usr/games/etr "$@"\nsleep 1\n')
    subprocess.run(
        ["g++", "-static", "-xc++", "-", "-o", user.work / "static"], input="int main() {}", text=True, check=True
    )
    (user.work / "notes.txt").write_text("hello")
    for program, answer in (
        (script, "is a script, and the host must be loaded into the game itself. It seems to start /usr/games/etr"),
        ("mrrescue", "has a pack already: pass --game love and --game-dir"),
        ("static", "is linked statically"),
        ("ls", "seems to be no game: it links nothing that draws, and the game quit with code 0"),
        ("notes.txt", "is no program"),
        ("nothing", "is no file"),
    ):
        result = user.call("game", "new", program, "--out", "pack")
        assert result.code == 2 and answer in result.err, result.text
    assert not (user.work / "pack").exists()
