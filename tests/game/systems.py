"""What must hold on every release of Debian, each of which has other builds of the games."""

import os
import shutil
from pathlib import Path

from PIL import Image

from desktop import check_answers, check_mouse, check_sizes, check_sound
from players import check_players, check_whole_saves
from support import DEBIANS_MODS, EXAMPLES, MR_RESCUE, ROOT, SMALL_WORLD, User, case, command, suite_of, wait_ms
from support import need_namespaces

VERSIONS = {
    "bullseye": {"love": "11.3"},
    "trixie": {"love": "11.5", "luanti": "5.10"},
    "sid": {"love": "11.5", "luanti": "5.1", "supertuxkart": "1.5"},
}


def move_to(user: User, release: str) -> User:
    need_namespaces("a root of another release")
    user.program[:0] = [str(ROOT / "scripts/in-root"), release]
    user.environ["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    return user


def spoil(addon: Path, file: str, right: str, wrong: str) -> None:
    text = (addon / file).read_text()
    assert right in text
    (addon / file).write_text(text.replace(right, wrong))


def colours_in(picture: Path) -> int:
    return len(set(Image.open(picture).getdata()))


def check_luanti(user: User, release: str) -> None:
    crate = user.copy_of(EXAMPLES / "ripening-crate", "crate")
    result = user.run(crate, "--deny-warnings").passed()
    assert result.report["game_build"].startswith(VERSIONS[release]["luanti"])
    assert "snapshot" in {batch["isolation"] for batch in result.report["batches"]}
    assert colours_in(result.folder / result.tests["a_player_places_and_digs_it"]["frames"]["placed"]) > 100
    spoil(crate, "init.lua", 'is_empty("main") end', 'is_empty("none") and false end')
    spoil(crate, "init.lua", "on_timer = ripen", "on_timer = print")
    failed = {name for name, status in user.run(crate).statuses.items() if status == "fail"}
    assert set(result.tests) - failed == {"can_be_crafted"}

    check_luantis_errors(user)
    check_players(user)
    check_whole_saves(user)
    user.copy_of(DEBIANS_MODS / "mesecons", "mods/mesecons")
    user.run(EXAMPLES / "mesecons-circuits", "--addon-path", "mods").passed()


def check_luantis_errors(user: User) -> None:
    source = "m = {} core.register_globalstep(function() assert(not m.armed, 'boom') end)"
    result = user.run(
        user.mod(source, case("t", command("console", "m.armed = true"), wait_ms(500), env=SMALL_WORLD))
    )
    assert (
        result.code == 1 and "init.lua:1: boom" in result.out and "during shutdown" not in result.out
    ), result.text


def check_luantis_clock(user: User) -> None:
    counts = "seen, steps = 0, 0 core.register_globalstep(function(dt) seen, steps = seen + dt, steps + 1 end)"
    checks = [{"value": "seen", "between": [9.8, 10.2]}, {"value": "steps", "greater_than": 100}]
    for step in ("0.01", "0.09"):
        test = case("t", {"set": {"seen": 0, "steps": 0}}, wait_ms(10_000), env=SMALL_WORLD, checks=checks)
        user.run(user.mod(f'core.settings:set("dedicated_server_step", "{step}") {counts}', test)).passed()


def check_luantis_client(user: User) -> None:
    walks = [{"key": {"press": "w", "ms": 500}}, {"wait": {"value": "player.pos.z", "greater_than": -2.5}}]
    chats = [
        {"key": {"press": "t"}},
        command("type", "hé日ya"),
        {"key": {"press": "enter"}},
        {"wait": {"log": "hé日ya"}},
    ]
    env = {"kind": "world", "player": True, "floor": "default:stone"}
    user.run(user.mod("", case("plays", *walks, *chats, {"restart": True}, env=env))).passed()


def check_love(user: User, release: str) -> None:
    tank = user.copy_of(EXAMPLES / "big-tank", "tank")
    result = user.run(tank).passed()
    assert result.report["game_build"].startswith(VERSIONS[release]["love"])
    assert release == "bullseye" or "snapshot" in {batch["isolation"] for batch in result.report["batches"]}
    (tank / "mod.lua").write_text("")
    assert user.run(tank).statuses["sprays_for_four_seconds"] != "pass"

    game = """
    typed = ""
    function love.load() love.window.setMode(400, 300) end
    function love.textinput(text) typed = typed .. text end
    function love.update() held = held or love.keyboard.isDown("a") end
    function love.gamepadpressed(_, button) pressed = button end
    function love.draw() love.graphics.print(typed) end
    """
    steps = [{"key": {"press": "a"}}, command("type", "é"), {"pad": {"press": "x"}}, {"capture": "f"}]
    checks = [{"value": "typed", "is": "aé"}, {"value": "held", "is": True}, {"value": "pressed", "is": "x"}]
    user.files({"g/main.lua": game, "g/modproof.json": {"id": "g", "game": "love", "game_dir": "."}})
    user.files({"g/tests/a.test.json": suite_of(case("input", *steps, checks=checks))})
    result = user.run("g").passed()
    assert Image.open(result.folder / result.tests["input"]["frames"]["f"]).size == (400, 300)
    shutil.rmtree(user.work / "g")
    check_answers(user)
    check_mouse(user)
    check_sizes(user)
    check_sound(user)


def fuse(engine: Path, program: Path) -> Path:
    program.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(engine, program)
    with program.open("ab") as file:
        file.write(MR_RESCUE.read_bytes())
    return program
