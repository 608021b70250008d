"""Which folders and keys a game and its mod loader get from modproof.exe."""

import re
import shutil
import subprocess

from support import STOCK, Json, case
from wine import BUILT, WineUser


def test_a_mod_loader_and_its_mods_save_in_the_sandbox(on_windows: WineUser) -> None:
    user = on_windows
    shutil.copy(BUILT / "loader.dll", user.game.parent / "version.dll")
    shutil.copy(BUILT / "loaded_mod.dll", user.game.parent)
    checks = [{"log": f"^the {name} has saved 3 times$", "count": 1} for name in ("loader", "mod")]
    user.run(user.addon(case("boots", checks=checks), defaults=STOCK), *user.stand_in()).passed()
    assert not list((user.profile / "AppData/Roaming").glob("*[01]"))
    keys = subprocess.check_output(["wine", "reg", "query", r"HKCU\Software"], env=user.environ, text=True)
    assert "Microsoft" in keys and "Saved by" not in keys


def test_only_the_folder_with_the_packs_places_stays_real(on_windows: WineUser) -> None:
    user = on_windows
    shutil.copy(BUILT / "hooking_loader.dll", user.game.parent / "version.dll")
    (saves := user.profile / "AppData/Roaming/Stand-in").mkdir()
    (saves / "score.txt").write_text("1000")
    checks = [{"value": "score", "is": 1}, {"log": "^calls that reached the loader: 1$"}]
    addon = user.addon(case("saves", {"key": {"press": "space"}}, checks=checks), defaults=STOCK)

    def real_with(**keys: Json) -> set[str]:
        log = user.run(addon, *user.stand_in(lambda pack: pack.update(keys))).passed().log("saves")
        assert (saves / "score.txt").read_text() == "1000"
        return set(re.findall(r"^(\S+) is real$", log, re.M)) - {"everyone's"}

    assert real_with() == set()
    by_name = {"folders": {"Saves": ["{user_config}/Stand-in"]}, "saves": "{Saves}", "guarded": ["{Saves}/"]}
    assert real_with(**by_name) == {"roaming", "APPDATA"}
    unitys = "{user_home}/AppData/LocalLow/Maker/Game"
    assert real_with(saves=unitys, guarded=[f"{unitys}/", "{user_data}/Maker/"]) == {"low"}
    assert real_with(saves="{user_home}/.game", guarded=["{user_home}/.game/"]) == {"profile", "USERPROFILE"}
