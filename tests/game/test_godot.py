"""The pack `godot`, on 4.6 and on 3.6, with games that are exported as a player gets them."""

import json
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from support import EXAMPLES, ROOT, Json, User, case, command, contents, read, suite_of, wait_ms
from systems import move_to

pytestmark = pytest.mark.guards

FIELD = {"kind": "scene", "path": "res://field.tscn"}
EXPORTS = {
    "sid-godot": "godot --headless --import && godot --headless --export-pack Linux ../game/g.pck"
    " && cp /usr/bin/godot-template-release ../game/g.x86_64",
    "trixie": "godot3-server --export-pack Linux ../game/g.pck && cp /usr/bin/godot3-runner ../game/g.x86_64",
}


def export(folder: Path, release: str, project: Path) -> Path:
    shutil.copytree(project, folder / "project")
    (folder / "game").mkdir()
    words = [ROOT / "scripts/in-root", release, "env", f"HOME={folder}", "sh", "-c", EXPORTS[release]]
    subprocess.run(words, cwd=folder / "project", check=True, capture_output=True)
    return folder / "game"


@pytest.fixture(scope="module")
def game(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return export(tmp_path_factory.mktemp("godot"), "sid-godot", EXAMPLES / "coin-rush")


@pytest.fixture
def modder(user: User) -> User:
    return move_to(user, "sid-godot")


def mod(user: User, game: Path, files: dict[str, Json], *tests: Json, name: str = "m") -> str:
    own = {"modproof.json": {"id": name, "game": "godot", "game_dir": str(game)}, **files}
    own |= {"tests/a.test.json": suite_of(*tests)} if tests else {}
    user.files({f"{name}/{file}": text for file, text in own.items()})
    return name


def source(file: str, old: str, new: str) -> dict[str, str]:
    text = (EXAMPLES / "coin-rush" / file).read_text()
    assert old in text
    return {file: text.replace(old, new)}


def test_the_example_passes_twice_alike_and_fails_without_its_mod(modder: User, game: Path) -> None:
    magnet, before = modder.copy_of(EXAMPLES / "coin-magnet", "magnet"), contents(game)
    runs = [modder.run(magnet, "--game-dir", game, "--deny-warnings").passed() for _ in range(2)]
    first, second = (run.folder / run.tests["coins_are_seen_on_their_way"]["frames"]["pulled"] for run in runs)
    assert first.read_bytes() == second.read_bytes()
    assert Image.open(first).getpixel((90, 142)) == (51, 153, 255)
    assert "snapshot" in {batch["isolation"] for batch in runs[0].report["batches"]}
    assert contents(game) == before
    (magnet / "mod.gd").write_text("extends Node\nvar reach := 0\n")
    result = modder.run(magnet, "--game-dir", game)
    assert result.statuses["test_near_coins_come_by_themselves"] == result.statuses["its_gold_is_saved"] == "fail"


def test_each_form_of_a_game(modder: User, game: Path) -> None:
    data, fused = (game / "g.pck").read_bytes(), modder.work / "fused.x86_64"
    fused.write_bytes((game / "g.x86_64").read_bytes() + data + struct.pack("<Q4s", len(data), b"GDPC"))
    fused.chmod(0o755)
    test = case("t", checks=[{"value": "Bank.worth_of_coin", "is": 7}])
    name = mod(modder, game, source("bank.gd", "int = 1", "int = 7"), test)
    for form in (game / "g.x86_64", game / "g.pck", fused, EXAMPLES / "coin-rush"):
        result = modder.run(name, "--game-dir", form).passed()
        assert ("release build" in result.out) == (form.suffix == ".x86_64"), result.text

    for place, byte, words in ((20, 3, "is encrypted"), (12, 9, "is for Godot 4.9"), (4, 9, "in format 9")):
        (modder.work / "odd.pck").write_bytes(data[:place] + bytes([byte]) + data[place:][1:])
        assert words in modder.run(name, "--game-dir", "odd.pck").tests["t"]["reason"]


def test_each_form_of_a_mod(modder: User, game: Path) -> None:
    project = modder.copy_of(EXAMPLES / "coin-rush", "changed")
    modder.files({f"changed/{file}": text for file, text in source("bank.gd", "int = 1", "int = 7").items()})
    test = case("t", checks=[{"value": "Bank.worth_of_coin", "is": 7}])
    mod(modder, game, {}, test, name="packed")
    shutil.copy(export(modder.work / "export", "sid-godot", project) / "g.pck", modder.work / "packed/mod.pck")
    modder.run("packed").passed()
    mod(modder, game, source("bank.gd", "int = 1", "int = 7"), test, name="loose")
    modder.run(shutil.make_archive(str(modder.work / "zipped"), "zip", modder.work / "loose")).passed()

    mod(modder, game, {}, test, name="archived")
    shutil.make_archive(str(modder.work / "archived/mod"), "zip", modder.work / "loose", "bank.gd")
    modder.run("archived", "--deny-warnings").passed()

    painter = 'extends Node\nvar width: int = preload("hat.png").get_width()\n'
    mod(modder, game, {"mod.gd": painter}, case("t", checks=[{"value": "m.width", "is": 5}]))
    Image.new("RGB", (5, 3)).save(modder.work / "m/hat.png")
    modder.run("m").passed()
    modder.files({"m/song.ogg": "raw"})
    assert "song.ogg is not imported" in modder.run("m").tests["t"]["reason"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"mod.gd": "func _ready(): pass\n"}, "begin it with `extends Node`"),
        ({"deep/mod.gd": "extends Node\n"}, "deep/mod.gd would not be used"),
        ({"README.md": ""}, "nothing in it is for the game"),
        ({"a.gd": "", "override.cfg": ""}, "its override.cfg would not reach the game"),
        ({"mod_main.gd": "", "manifest.json": {"namespace": "Me", "name": "Hats"}}, "which the game does not have"),
        ({"Bank.gd": ""}, "replaces no file of the game's"),
    ],
)
def test_a_mod_that_would_not_run(modder: User, game: Path, files: dict[str, Json], words: str) -> None:
    assert words in modder.run(mod(modder, game, files, case("t")), "--deny-warnings").tests["t"]["reason"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            source("player.gd", "\tposition +=", "\tget_meta('none', []).boom()\n\tposition +="),
            "player.gd:9: Invalid call",
        ),
        ({"unused.gd": "extends Node\nfunc broken(:\n"}, "unused.gd:2: Parse Error"),
        ({"mod.gd": 'extends Node\nvar hat = load("res://hat.tscn")\n'}, "res://hat.tscn"),
    ],
)
def test_an_error_is_a_fault_with_its_place(modder: User, game: Path, files: dict[str, str], words: str) -> None:
    result = modder.run(mod(modder, game, files, case("t", wait_ms(100), env=FIELD)))
    assert result.code != 0 and words in result.tests["t"]["reason"], result.text


def test_values_calls_objects_and_input(modder: User, game: Path) -> None:
    own = """extends Node
var typed := ""
func _ready():
    var mod = get_node("/root/Modproof").mod("m")
    mod.add_event("m.rang", "")
    mod.add_command("m.ring", "", func(times): mod.emit("m.rang", times); return times * 2)
    mod.add_value("m.square[]", "", func(number): return number * number)
func _input(event):
    if event is InputEventKey and event.pressed and event.unicode: typed += char(event.unicode)
"""

    def check(name: str, path: str, value: Json, *steps: Json) -> Json:
        return case(name, *steps, env=FIELD, checks=[{"value": path, "is": value}])

    tests = [
        check("set", "scene.Player.position", {"x": 5, "y": 130}, {"set": {"scene.Player.position.x": 5}}),
        check("call", "Bank.gold", 1, command("call", "Bank.deposit")),
        check("vector", "scene.Player.size.y", 4, command("call", "scene.Player.set_size", [3, 4])),
        check("console", "it", "ü\n\x01", command("console", '"%c%c%c" % [252, 10, 1]', to="it")),
        check("group", "count[coins]", 5),
        check("class", "nodes[Label][0].text", "Gold: 0"),
        check("own", "it", 6, command("m.ring", 3, to="it"), {"wait": {"event": "m.rang"}}),
        check("own value", "m.square[4]", 16),
        check("type", "m.typed", "añb", {"key": {"press": "a"}}, command("type", "ñb")),
        case("pad", {"pad": {"press": "right", "ms": 900}}, {"wait": {"event": "Player.collected"}}, env=FIELD),
        case("luck", read("nodes[coins][0].position.y", "y"), env=FIELD),
        check("no field", "scene.Player.sped", 1),
        check("wrong type", "scene.Player.speed", 120, {"set": {"scene.Player.speed": "fast"}}),
        case("no event", env=FIELD, checks=[{"event": "Player.colected", "count": 0}]),
        case("covered", {"set": {"scene.Start.mouse_filter": 2}}, {"press": "Start"}),
        case("no button", {"press": "Stort"}),
        case("no action", {"action": "jmup"}),
        case("no scene", env={"kind": "scene", "path": "res://none.tscn"}),
    ]
    result = modder.run(mod(modder, game, {"mod.gd": own}, *tests))
    assert [name for name, status in result.statuses.items() if status != "pass"] == [
        test["id"] for test in tests[-7:]
    ], result.text
    assert 'did you mean "speed"' in result.tests["no field"]["reason"]
    assert not any(batch.get("graphics") for batch in result.report["batches"])
    luck = [modder.run("m", "--id", "luck", "--seed", seed).tests["luck"]["values"] for seed in (1, 2)]
    assert result.tests["luck"]["values"] == luck[0] != luck[1]

    lines = "find gold\nobjects\nfunctions\nvars Label\nread Bank\n"
    shown = modder.call("shell", "--addon", "m", "--headless", stdin=lines).passed().out
    assert "Bank.gold" in shown and "Bank.deposit()" in shown and "worth_of_coin" in shown


def test_no_slip_of_a_test_in_gdscript_passes(modder: User, game: Path) -> None:
    tests = """
func test_passes(t):
    await get_tree().create_timer(0.5).timeout
    t.near([Vector2(1, 2)], [Vector2(1, 2.05)], 0.1)
func test_differs(t):
    t.equal({"a": [1]}, {"a": [2]})
func test_is_not_near(t):
    t.near([Vector2(1, 2)], [Vector2(1, 2.5)], 0.1)
func test_all_is_near(t):
    t.near(1, 2, INF)
func test_not_awaited(t):
    t.ms(100)
func test_not_awaited_first(t):
    t.ms(100)
    await t.ms(100)
func test_misspelt(t):
    t.equl(1, 1)
func test_step_fails(t):
    await t.wait("Nobody.comes", 1)
func test_path_is_wrong(t):
    t.equal(t.read("Bank.glod"), null)
func test_answers_false(t):
    return false
"""
    files = {"mod.gd": "extends Node\n", "tests/a.test.gd": "extends Node" + tests}
    result = modder.run(mod(modder, game, files | {"tests/b.test.gd": "func test_a(t):\n\tnothing()\n"}))
    assert [name for name, status in result.statuses.items() if status == "pass"] == ["test_passes"]
    assert len(result.tests) == 11
    assert "a.test.gd:6: expected" in result.tests["test_differs"]["reason"]
    assert "write await" in result.tests["test_not_awaited_first"]["reason"]
    assert "b.test.gd:2: Parse Error" in result.tests["b.test.gd"]["reason"]


def test_init_and_explore(modder: User, game: Path) -> None:
    trap = "extends Node\nfunc _input(event):\n\tif event.is_action('ui_left'): event.boom()\n"
    modder.files({"m/mod.gd": trap})
    modder.call("init", "m", "--game-dir", game).passed()
    modder.run("m").passed()
    [finding] = json.loads(modder.call("explore", "m", "--actions", 60, "--json").out)["findings"]
    assert "mod.gd:3" in finding["reason"] and len(finding["steps"]) == 1


@pytest.mark.alone
def test_a_restore_is_of_one_game(modder: User, game: Path) -> None:
    saves = modder.home / ".local/share/godot/app_userdata"
    modder.files({f"{saves}/Coin Rush/gold.txt": "5", f"{saves}/Other/x": "1"})
    flags = "--game", "godot", "--game-dir", game
    modder.call("saves", "backup", *flags).passed()
    modder.files({f"{saves}/Coin Rush/gold.txt": "6", f"{saves}/Other/x": "2"})
    modder.call("saves", "restore", *flags).passed()
    assert list(map(bytes.decode, sorted(contents(saves).values()))) == ["2", "5"]


def test_godot_3(user: User) -> None:
    game = export(move_to(user, "trixie").work, "trixie", ROOT / "tests/programs/godot3")
    tests = """
func test_walks(t):
    yield(t.action("ui_right", 1000), "completed")
    t.near(t.read("scene.Box.rect_position.x"), 120, 0.01)
    yield(t.press("Go"), "completed")
    yield(t.wait("Main.started", 1), "completed")
func test_not_waited_for(t):
    t.ms(100)
"""
    seen = case("seen", {"key": {"press": "right", "ms": 500}}, read("scene.luck", "luck"), {"capture": "box"})
    stock = case("stock", checks=[{"value": "Rules.speed", "is": 120}], addons=[])
    files = {"rules.gd": "extends Node\nvar speed = 120\n", "tests/b.test.gd": tests}
    first, second = (user.run(mod(user, game, files, seen, stock)) for _ in range(2))
    assert first.statuses == {"seen": "pass", "stock": "fail", "test_walks": "pass", "test_not_waited_for": "error"}
    assert first.tests["seen"]["values"] == second.tests["seen"]["values"]
    picture = Image.open(first.folder / first.tests["seen"]["frames"]["box"])
    assert picture.getpixel((80, 20)) == (255, 0, 0) != picture.getpixel((20, 20))
    user.files({"m/rules.gd": "extends Node\nvar speed = 120\nfunc _process(_delta):\n\tspeed.boom()\n"})
    assert "rules.gd:4: Invalid call" in user.run("m", "--id", "test_walks").tests["test_walks"]["reason"]
