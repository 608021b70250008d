"""The games as other systems and other ways to install them have them."""

import json
import shutil
import subprocess
from pathlib import Path

from support import EXAMPLES, GAME, KARTS, MR_RESCUE, RACE, STOCK, User, case, read, suite_of, wait_ms
from systems import check_love, check_luanti, check_luantis_client, check_luantis_clock, colours_in, fuse, move_to

LOVE = Path("/usr/bin/love").resolve()


def test_luanti_on_debian_13(user: User) -> None:
    check_luanti(move_to(user, "trixie"), "trixie")
    check_luantis_clock(user)
    check_luantis_client(user)


def test_love_on_debian_13(user: User) -> None:
    check_love(move_to(user, "trixie"), "trixie")


def test_an_unpacked_luanti_that_has_only_its_client(user: User) -> None:
    top = user.work / "luanti-5"
    (top / "bin").mkdir(parents=True)
    shutil.copy("/usr/games/minetest", top / "bin/luanti")
    (top / "builtin").symlink_to("/usr/share/games/minetest/builtin")
    (top / "games").symlink_to("/usr/share/games/minetest/games")
    findings = user.call("doctor", "--game", "luanti", "--game-dir", top).passed().out
    assert f"5.6.1 at {top}/bin/luanti" in findings and "the client runs as one" in findings
    assert user.run(user.mod(""), "--game-dir", top).passed().report["game_build"] == "5.6.1"
    assert user.run(user.mod("error('no')"), "--game-dir", top).code == 2


def test_a_game_that_luanti_does_not_bundle_says_how_to_get_it(user: User) -> None:
    result = user.run(user.mod("", case("t", env={"kind": "world", "game": "mineclonia"})))
    assert result.report["game_starts"] == 0
    assert "needs mineclonia, which is not installed" in result.text and "Content tab" in result.text


def test_a_fused_love_game_also_in_an_unpacked_appimage(user: User) -> None:
    fuse(LOVE, user.work / "squashfs-root/bin/rescue")
    user.files({"squashfs-root/AppRun": "#!/bin/sh\n", "Rescue.AppImage": "packed"})
    for game in ("squashfs-root", "squashfs-root/bin/rescue"):
        mod = user.love_mod(
            "fused = love.filesystem.isFused()",
            case(
                "kept",
                {"set": {"config.sfx_volume": 0.25}},
                {"restart": True},
                checks=[{"value": "config.sfx_volume", "is": 0.25}],
            ),
            case("plain", checks=[{"value": "fused", "is": False}]),
            game=user.work / game,
        )
        result = user.run(mod)
        assert result.statuses == {"kept": "pass", "plain": "fail"}, result.text
    assert "--appimage-extract" in user.call("run", mod, "--game-dir", "Rescue.AppImage").text
    assert not (user.home / ".local/share/mrrescue").exists()


def test_an_unpacked_love_brings_its_own_library(user: User) -> None:
    top = user.work / "squashfs-root"
    for folder in ("bin", "lib"):
        (top / folder).mkdir(parents=True)
    shutil.copy(LOVE, top / "bin/love")
    shutil.copy("/usr/lib/x86_64-linux-gnu/libluajit-5.1.so.2", top / "lib")
    user.environ["PATH"] = f"{top}/bin:{user.environ['PATH']}"
    source = 'own = io.open("/proc/self/maps"):read("*a"):find("squashfs%-root/lib/libluajit") ~= nil'
    user.run(user.love_mod(source, case("t", checks=[{"value": "own", "is": True}]), game=MR_RESCUE)).passed()


def test_a_build_whose_rows_are_lost_still_races(user: User) -> None:
    pack = user.pack(rows={"main_loop.frame": {"symbol": "gone"}})
    race = {**RACE, "laps": 1}
    addon = user.addon(
        case("races", wait_ms(6000), {"pad": {"press": "accelerate", "ms": 2000}}, {"capture": "f"}, env=race),
        case("nowhere", wait_ms(100), env={**race, "track": "nowhere"}),
        case("reads", read("car[0].speed", "speed"), env=race),
        defaults=STOCK,
    )
    result = user.run(addon, "--game", pack)
    assert [name for name, status in result.statuses.items() if status == "pass"] == ["races"], result.text
    assert colours_in(result.folder / result.tests["races"]["frames"]["f"]) > 1000
    findings = user.call("doctor", "--game", pack).passed().out
    assert findings.count("do not hold for this build") == 1 and str(GAME) in findings
    user.run(EXAMPLES / "heavy-karts/tests/race.test.json", *KARTS).passed()


def test_rows_come_from_the_full_table_or_a_debug_file_and_an_overlay_changes_them(user: User) -> None:
    source = """
    #include <unistd.h>
    const char edition[] = "2.1"; int coins = 7; int gems = 3;
    int main() { for (;;) usleep(20000); }
    """
    program = user.work / "vault"
    subprocess.run(["g++", "-g", "-xc", "-", "-o", program], input=source, text=True, check=True)
    description = {
        "schema": 1,
        "id": "vault",
        "program": {"name": "vault", "folders": [str(user.work)], "version": "edition"},
        "launch": {},
        "saves": "{home}",
        "frame": {"on": "sleep"},
        "environments": {"boot": {}},
        "values": {"money": {"row": "money", "type": "int"}},
        "overlays": [{"help": "it pays in gems", "version": ">=3", "rows": {"money": {"symbol": "gems"}}}],
    }
    rows = {"rows": {"edition": {"symbol": "edition"}, "money": {"symbol": ["gold", "coins"]}}}
    suite = suite_of(case("t", wait_ms(100), read("money", "money"), addons=[]))
    user.files({"pack/game.json": description, "pack/rows.json": rows, "a.test.json": suite})

    def money() -> object:
        return user.run("a.test.json", "--game", "pack/").tests["t"]["values"].get("money")

    assert money() == 7
    for words in (
        ["--only-keep-debug", program, "vault.debug"],
        ["-S", "--add-gnu-debuglink=vault.debug", program],
    ):
        subprocess.run(["objcopy", *words], cwd=user.work, check=True)
    assert money() == 7
    user.files({"pack/game.json": json.dumps(description).replace(">=3", ">=2")})
    assert money() == 3
    (user.work / "vault.debug").unlink()
    assert money() is None
