"""The harness, on Debian's Dungeon Crawl Stone Soup."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import modproof
import pytest
from support import EXAMPLES, STOCK, User, case, command

GAME = {"kind": "game"}


@pytest.fixture(scope="module")
def data_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        yield folder


@pytest.fixture
def player(user: User, data_folder: str) -> User:
    """With one data folder for all, the game builds its cache once."""
    user.environ["MODPROOF_DATA_DIR"] = data_folder
    return user


def copy_of_example(user: User) -> Path:
    return Path(shutil.copytree(EXAMPLES / "kill-counter", user.work / "kill-counter"))


def test_the_example_passes_with_its_mod_and_fails_without(player: User) -> None:
    addon = copy_of_example(player)
    player.run(addon).passed()
    (addon / "init.txt").write_text("{\nkills_so_far = 0\n}\n")
    assert player.run(addon).statuses == {"counts_the_first_kill": "fail", "waiting_kills_nothing": "pass"}
    (addon / "init.txt").write_text("{\nfunction ready() if you.turns() > 0 then error('boom') end end\n}\n")
    assert "boom" in player.run(addon).tests["waiting_kills_nothing"]["reason"]


def test_it_kills_a_monster_and_picks_up_an_item_on_twenty_seeds(player: User) -> None:
    addon = copy_of_example(player)
    hunt = case(
        "hunt", env=GAME, fn="kills_a_monster_and_picks_up_an_item", matrix={"env.seed": [*range(1, 20), 120]}
    )
    (addon / "tests" / "hunt.test.json").write_text(json.dumps({"schema": 1, "suite": "seeds", "tests": [hunt]}))
    result = player.run(addon).passed()
    assert len(result.tests) == 20
    assert len({test["game_ms"] for test in result.tests.values()}) > 10
    assert all("You kill" in result.log(name) or "You destroy" in result.log(name) for name in result.tests)


def test_a_command_step_waits_for_the_outcome(player: User) -> None:
    steps = [
        command("hx.move", "n", to="wall"),
        command("hx.move", "w", to="step"),
        command("hx.use", "might", to="drunk"),
    ]
    checks = [
        {"value": "wall.ignored", "is": True},
        {"value": "step.after.cell", "is": {"x": -1, "y": 0}},
        {"value": "drunk.turns", "is": 1},
        {"value": "hx.player.status", "is": "mighty"},
    ]
    tests = [case(name, *steps, env=GAME, checks=checks) for name in ("first", "second")]
    tests += [case("nobody", command("hx.attack"), env=GAME), case("nowhere", command("hx.move", "up"), env=GAME)]
    tests.append(case("slip", steps[0], env=GAME, checks=[{"value": "wall.ignord", "is": True}]))
    result = player.run(player.addon(*tests, manifest={"game": "crawl"}, defaults=STOCK))
    expected = {"first": "pass", "second": "pass", "nobody": "fail", "nowhere": "error", "slip": "error"}
    assert result.statuses == expected, result.text
    assert result.tests["first"]["values"] == result.tests["second"]["values"]


def test_tickets_windows_and_pixels_from_a_script(player: User) -> None:
    launch = player.json("launch", "--game", "crawl", "--test-host")
    player.call("smoke").passed()
    with modproof.Client(launch["endpoint"]) as game:
        ticket = game.request("hx.wait", 100_000)
        assert game.request("hx.result", ticket["seq"])["done"] is False
        with pytest.raises(modproof.CommandError, match="is still running"):
            game.request("hx.move", "w")
        assert game.request("hx.cancel") is True
        assert game.request("hx.result")["cancelled"]

    launch = player.json("launch", "--game", "crawl", "--test-host")
    with modproof.Client(launch["endpoint"]) as game:
        game.send("hx.move", "w")
        [stairs] = (thing for thing in game.send("hx.objects") if thing["kind"] == "stairs")
        assert game.send("hx.click", *stairs["pixel"].values())["after"]["cell"] == stairs["cell"]

        [inventory] = (button for button in game.send("hx.buttons") if button["label"] == "inventory")
        assert game.send("hx.click", *inventory["pixel"].values())["windows"] == ["window"]
        with pytest.raises(modproof.CommandError, match="send hx.close"):
            game.send("hx.move", "w")
        assert game.send("hx.close")["windows"] == []

        assert "leave the Dungeon" in game.send("hx.interact")["windows"][0]
        assert game.send("hx.dialogue")["open"]
        game.send("hx.say", "no")
        assert game.send("hx.state")["mode"] == "play"


def test_a_mod_that_chains_a_hook_is_reloaded_and_a_game_that_ends_says_so(player: User) -> None:
    source = "{\nlocal old = c_message\nfunction c_message(...) old(...) end\nedition = %d\n}\n"
    leave = [command("hx.interact"), command("hx.say", "yes"), command("hx.close")]
    once = case("once", command("hx.use", "might"), env=GAME, checks=[{"log": "very mighty", "count": 1}])
    addon = player.addon(once, case("leaves", *leave, env=GAME), manifest={"game": "crawl"})
    (addon / "init.txt").write_text(source % 1)
    result = player.run(addon, "--hang-timeout", "5s")
    assert result.statuses == {"once": "pass", "leaves": "fail"} and "quit with code 0" in result.text, result.text

    player.call("launch", "--addon", addon, "--test-host").passed()
    (addon / "init.txt").write_text(source % 2)
    player.call("send", "reload", "mine").passed()
    assert player.call("send", "read", "edition").out == "2\n"
    assert (
        "<prefix>.<verb>"
        in player.call("send", "console", "modproof.mod('mine').add_action('jump', '', print)").err
    )


def test_the_shell_waits_and_prints_tables(player: User) -> None:
    lines = player.call("shell", "--game", "crawl", stdin="hx.inventory\nhx.wait 3\n").passed().out.splitlines()
    assert lines[0].split() == ["class", "equipped", "name", "quantity", "slot"]
    assert ["turns", "3"] in (line.split() for line in lines)
