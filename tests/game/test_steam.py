"""A game that asks a mock of Steam to start it anew."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import STOCK, Json, case, eventually
from wine import BUILT, SILENT, WineUser, files_of

SAVES = case("saves", {"key": {"press": "space"}}, checks=[{"value": "score", "is": 1}])


def without_id(pack: Json) -> None:
    del pack["program"]["steam_app"]


def install(user: WineUser, library: str) -> Path:
    """Returns the player's saves."""
    (user.root / "steam").mkdir()
    shutil.copy(BUILT / "steam.exe", user.root / "steam")
    (user.game.parent / "steam_api64.dll").write_text(library)
    (saves := user.profile / "AppData/Roaming/Stand-in").mkdir()
    (saves / "score.txt").write_text("1000")
    return saves


@contextmanager
def running_steam(user: WineUser) -> Iterator[None]:
    """From Linux, it would be in another prefix, where no game can reach it."""
    if not user.is_native:
        yield
        return
    words = ["wine", f"Z:{user.root}/steam/steam.exe", f"Z:{user.game}"]
    with subprocess.Popen(words, env=user.environ, **SILENT) as steam:
        try:
            eventually((user.root / "steam/running").exists)
            yield
        finally:
            steam.kill()


def test_a_game_gets_its_id_and_cannot_ask_for_another_start(either: WineUser) -> None:
    saves = install(either, "53 program")
    before = files_of(saves, either.game.parent)
    addon = either.addon(SAVES, defaults=STOCK)
    with running_steam(either):
        assert "Steam's client are not redirected" in either.call("plan", addon, *either.stand_in()).passed().text
        either.run(addon, *either.stand_in()).passed()
        result = either.run(addon, *either.stand_in(without_id))
    assert result.code == 2 and "code 53" in result.text and "asked Steam to start it anew" in result.text
    assert not (either.root / "steam/started").exists() and not either.named("stand-in")
    assert files_of(saves, either.game.parent) == before


@pytest.mark.parametrize("code, has_loader", [(0, False), (1, True)])
def test_a_second_copy_is_ended_and_is_an_error(on_windows: WineUser, code: int, has_loader: bool) -> None:
    user, saves = on_windows, install(on_windows, f"{code} file")
    if has_loader:
        shutil.copy(BUILT / "loader.dll", user.game.parent / "version.dll")
    before = files_of(saves, user.game.parent)
    with running_steam(user):
        result = user.run(user.addon(SAVES, defaults=STOCK), *user.stand_in(without_id))
    assert result.code == 2 and "a second copy was started outside the test" in result.text, result.text
    assert (user.root / "steam/started").exists() and not user.named("stand-in")
    assert files_of(saves, user.game.parent) == before


def test_saves_in_steams_keeping_are_named_before_a_start(on_windows: WineUser) -> None:
    user = on_windows
    install(user, "1 program")
    (remote := user.root / "steam/userdata/77/480/remote").mkdir(parents=True)
    (remote / "slot").write_text("precious")
    words = [
        "wine",
        "reg",
        "add",
        r"HKCU\Software\Valve\Steam",
        "/v",
        "SteamPath",
        "/d",
        f"Z:{user.root}/steam",
        "/f",
    ]
    subprocess.run(words, env=user.environ, check=True, **SILENT)
    result = user.run(user.addon(SAVES, defaults=STOCK), *user.stand_in())
    assert result.code == 2 and "remote, which are not redirected" in result.text, result.text
    shutil.rmtree(remote)
    remote.with_name("remotecache.vdf").write_text('"480"\n{\n\t"slot"\n\t{\n\t\t"root"\t\t"4"\n\t}\n}\n')
    assert "Steam Cloud, which are not redirected" in user.run("mine", *user.stand_in()).text
