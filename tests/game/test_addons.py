"""How an addon reaches the game, and that no suite passes without it."""

import json
import shutil
from pathlib import Path

from support import EXAMPLES, GAME_DATA, RACE, User, case, install_mod


def test_a_kart_folder_as_players_download_it(user: User) -> None:
    kart = Path(shutil.copytree(GAME_DATA / "karts" / "tux", user.work / "tux"))
    (kart / "tests").mkdir()
    test = case("mine", env={**RACE, "driver": "tux"}, checks=[{"value": "car[player].driver", "is": "addon_tux"}])
    (kart / "tests" / "a.test.json").write_text(json.dumps({"schema": 1, "suite": "s", "tests": [test]}))
    assert user.run(kart).passed().report["batches"][0]["addons"] == ["tux"]

    (kart / "kart.xml").write_text("<kart")
    broken = user.run(kart)
    assert broken.code == 2 and "the addon tux did not load" in broken.out


def test_a_track_with_a_script(user: User) -> None:
    env = {**RACE, "track": "ring"}
    addon = user.addon(
        case("runs", {"wait": {"log": "hello from the ring"}}, env=env), case("off", env=env, addons=[])
    )
    track = Path(shutil.copytree(GAME_DATA / "tracks" / "olivermath", addon / "tracks" / "ring"))
    (track / "scripting.as").write_text('void onStart() { Utils::logInfo("hello from the ring"); }')
    assert user.run(addon).statuses == {"runs": "pass", "off": "error"}


def test_required_addons_are_found_and_no_others_load(user: User) -> None:
    library = user.probe()
    addon = user.addon(
        case("with", checks=[{"value": "probe.greeting", "is": "hi"}], settings={"probe": {"greeting": "hi"}}),
        case("default", checks=[{"value": "probe.greeting", "is": "hello"}]),
        case("without", addons=[], checks=[{"log": "\\[probe\\]", "max": 0}]),
        manifest={"requires": [{"id": "probe", "version": ">=2"}]},
    )
    assert user.run(addon).passed().report["batches"][0]["addons"] == ["probe", "mine"]

    shutil.move(library, user.home / "elsewhere")
    assert "needs the addon probe" in user.run(addon).tests["with"]["reason"]
    user.run(addon, "--addon-path", user.home).passed()

    user.addon(manifest={"requires": [{"id": "probe", "version": "3"}]})
    assert "needs the addon probe 3" in user.run(addon, "--addon-path", user.home).tests["with"]["reason"]


def test_a_swofty_manifest_serves(user: User) -> None:
    addon = user.addon(case("a"))
    (addon / "modproof.json").unlink()
    (addon / "swofty.json").write_text(
        '{"id": "x.y", "author": "z", "compat": {"game": "supertuxkart", "launcher": "1"}}'
    )
    assert user.run(addon).passed().report["batches"][0]["addons"] == ["x.y"]


def test_an_addon_that_does_not_load_is_an_error(user: User) -> None:
    misnamed, unbuilt, foreign, garbled = (
        user.addon(case(name), name=name) for name in ("misnamed", "unbuilt", "foreign", "garbled")
    )
    for file in (
        misnamed / "data" / "kart_charactristics.xml",
        unbuilt / "native" / "mod.cpp",
        garbled / "native" / "x.so",
    ):
        file.parent.mkdir(exist_ok=True)
        file.write_text("text")
    install_mod("for_another_game", foreign / "native")
    throwing = user.probe(case("throwing", settings={"probe": {"fail_to_load": True}}))
    result = user.run(misnamed, unbuilt, foreign, garbled, throwing)
    reasons = {
        "misnamed": "replaces no file",
        "unbuilt": "build the mod first",
        "foreign": "made for another-game",
        "garbled": "x.so",
        "throwing": "told not to load",
    }
    for name, reason in reasons.items():
        assert result.statuses[name] == "error"
        assert "did not load" in result.tests[name]["reason"] and reason in result.tests[name]["reason"]


def test_an_addon_with_nothing_for_the_game_is_an_error(user: User) -> None:
    addon = user.addon(case("a"), case("stock", addons=[]))
    shutil.rmtree(addon / "data")
    assert user.run(addon).statuses == {"a": "error", "stock": "pass"}
    (addon / "Data").mkdir()
    assert "reads data/, not Data/" in user.run(addon).tests["a"]["reason"]


def test_a_suite_deep_in_an_addon_and_a_linked_data_folder(user: User) -> None:
    addon = user.addon(
        *(case(box, env={"kind": "grand_prix", "box": box}) for box in ("short_cup", "1_penguinplayground"))
    )
    (addon / "tests" / "deep" / "er").mkdir(parents=True)
    (addon / "tests" / "a.test.json").rename(addon / "tests" / "deep" / "er" / "a.test.json")
    (addon / "data" / "grandprix").symlink_to(EXAMPLES / "short-cup" / "data" / "grandprix")
    assert len(user.run(addon).passed().tests) == len(user.run(addon / "tests" / "deep" / "er").passed().tests) == 2


def test_data_that_keeps_the_game_from_starting(user: User) -> None:
    addon = user.addon(case("a"), case("b"))
    (addon / "data" / "stk_config.xml").write_text("<config/>")
    result = user.run(addon)
    assert result.statuses == {"a": "error", "b": "error"} and result.report["game_starts"] == 1
    assert "before it was ready" in result.tests["a"]["reason"] and result.tests["a"]["log_tail"]
