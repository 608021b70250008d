"""Addons as swofty's templates write them, and what its launcher leaves in the game's folder."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest
from support import Json, User, case, suite_of
from telemetry import packet, sending

RACE = {"kind": "benchmark", "track": "bahrain"}
MANIFEST = {
    "schema_version": 1,
    "id": "ann.grip",
    "name": "Grip",
    "version": "0.1.0",
    "author": "Ann",
    "kind": ["database", "native"],
    "requires": [{"id": "swofty.core", "version": ">=0.1.0"}],
    "options": [{"id": "level", "type": "slider", "min": 0, "max": 2, "step": 1, "default": 1, "binds": "db"}],
    "operations": {"database": ["db/grip.json"], "native": [{"dll": "native/grip.dll"}]},
}


def addon_of(user: User, *tests: Json, **changes: Json) -> Path:
    files = {"swofty.json": MANIFEST | changes, "db/grip.json": {}, "native/grip.dll": "new", "ui/a.json": {}}
    user.files(
        {f"grip/{name}": content for name, content in (files | {"tests/a.test.json": suite_of(*tests)}).items()}
    )
    return user.work / "grip"


def applied(name: str, version: str, option: str, current: int, values: list[Json], enabled: bool = True) -> Json:
    options = [{"id": option, "current": current, "states": [{"value": value} for value in values]}]
    return {"id": name, "version": version, "enabled": enabled, "options": options}


def game_with(user: User, *addons: Json, library: str = "new") -> list[object]:
    core = applied("swofty.core", "0.2.13", "show_launcher_panel", 1, [False, True])
    user.files({"game/F1_25.exe": "", "game/swofty/addons/ann.grip/native/grip.dll": library})
    user.files({"game/swofty/settings.json": {"schema": 1, "addons": [core, *addons]}})
    return ["--game-dir", user.work / "game"]


def obstacles(user: User, *words: object) -> dict[str, str | None]:
    plan = json.loads(user.call("plan", *words, "--json").out)
    return {test["id"]: test["unavailable"] for batch in plan["batches"] for test in batch["tests"]}


def test_a_template_plans_with_no_flag(user: User) -> None:
    addon = addon_of(
        user,
        case("races", env=RACE, settings={"swofty.core": {"show_launcher_panel": False}, "ann.grip": {"level": 2}}),
        case("classic", env=RACE, addons=["swofty.core", "swofty.classic-seasons", "ann.grip"]),
        case("seasons", env=RACE, settings={"swofty.classic-seasons": {"year": 2016}}),
        case("trial", env={"kind": "time_trial", "car": "a/b"}),
    )
    found = obstacles(user, addon)
    assert (found["races"], found["classic"]) == (None, None) and "needs session.start" in str(found["trial"])
    assert "benchmark bahrain 3 laps" in user.call("plan", addon).text


def test_an_addon_that_is_not_confirmed_never_passes(user: User) -> None:
    addon = addon_of(user, case("races", env=RACE), case("stock", env=RACE, addons=["swofty.core"]))
    grip = applied("ann.grip", "0.1.0", "level", 1, [0, 1, 2])
    with sending(user, lambda _: [packet("z0mt3c/2025-07-telemetry.bin")]):
        result = user.run(addon, "--attach")
        assert result.statuses == {"races": "error", "stock": "pass"} and "pass --game-dir" in result.text
        result = user.run(addon, "--attach", *game_with(user, grip))
        assert result.statuses == {"races": "pass", "stock": "error"} and "a game without ann.grip" in result.text
    for reason, flags in (
        ("it is not on in", lambda: game_with(user, grip | {"enabled": False})),
        ("has its version 0.0.9", lambda: game_with(user, grip | {"version": "0.0.9"})),
        (
            "its level is 2 there, and the test needs 1",
            lambda: game_with(user, applied("ann.grip", "0.1.0", "level", 2, [0, 1, 2])),
        ),
        ("another build of native/grip.dll", lambda: game_with(user, grip, library="old")),
        ("is not as the launcher writes it", lambda: game_with(user, {"id": "ann.grip"})),
    ):
        assert reason in str(obstacles(user, addon, *flags())["races"])
    flags = game_with(user, grip)
    shutil.rmtree(user.work / "game/swofty/addons")
    assert "native/grip.dll, or none" in str(obstacles(user, addon, *flags)["races"])
    os.utime(user.work / "game/swofty/settings.json", (0, 0))
    assert "db/grip.json has changed" in str(obstacles(user, addon, *flags)["races"])
    (addon / "db/grip.json").unlink()
    assert "db/grip.json is not built" in str(obstacles(user, addon, *flags)["races"])
    shutil.rmtree(user.work / "game/swofty")
    assert "there is no " in str(obstacles(user, addon, "--game-dir", "game")["races"])


@pytest.mark.parametrize(
    "wanted, holds",
    [
        ("0.2", True),
        ("0.1", False),
        ("0.2.*", True),
        ("<=0.2", True),
        (">0.2", False),
        ("~0", True),
        ("=0.2", True),
        ("*", True),
    ],
)
def test_versions_are_semver_ranges(user: User, wanted: str, holds: bool) -> None:
    addon = addon_of(user, case("races", env=RACE), requires=[{"id": "swofty.core", "version": wanted}])
    flags = game_with(user, applied("ann.grip", "0.1.0", "level", 1, [0, 1, 2]))
    assert (obstacles(user, addon, *flags)["races"] is None) == holds


def test_its_fixtures_are_found_by_its_variable(user: User) -> None:
    save = "save/savegame@profile#QKRHMYXE"
    manifest = {"schema": 1, "name": "r3", "description": "", "created": "2026-10-28T14:02:00Z", "source": "a run"}
    manifest |= {"exe": {"sha256": "0" * 64}, "addons": {"swofty.core": "0.2.13"}, "holds": {"careers": []}}
    manifest["files"] = {save: {"size": 7, "sha256": hashlib.sha256(b"round 3").hexdigest()}}
    user.files({"store/r3/fixture.json": manifest, f"store/r3/{save}": "round 3"})
    addon = addon_of(user, case("loads", env={"kind": "career", "fixture": "fixtures/r3"}))
    assert "fixture: needs fixtures/r3" in str(obstacles(user, addon)["loads"])
    user.environ["SWOFTY_TEST_FIXTURES"] = str(user.work / "store")
    assert "needs career.load" in str(obstacles(user, addon)["loads"])
    user.call("fixture", "check", "r3").passed()
    user.files({f"store/r3/{save}": "round 4"})
    assert user.call("fixture", "check", "r3").code != 0
