"""The packages, and `init`. scripts/check-install does the same with a real installation and no checkout."""

import os
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

from support import BUILD, EXAMPLES, GAME_DATA, NOBODY, User, contents
from wine import BUILT, WineUser


def package(build: Path, kind: str, folder: Path) -> Path:
    words = ["cpack", "--config", build / "CPackConfig.cmake", "-G", kind, "-B", folder]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    [file] = folder.glob("modproof*")
    return file


def test_from_the_deb_to_a_first_pass(user: User) -> None:
    deb = package(BUILD, "DEB", user.root / "packages")
    assert "libedit2" in subprocess.check_output(["dpkg-deb", "-f", deb, "Depends"], text=True)
    subprocess.run(["dpkg-deb", "-x", deb, user.root / "system"], check=True)
    shutil.copytree("/usr/share/games/minetest/mods/moreores", user.work / "ores")
    shutil.copytree(GAME_DATA / "karts/pidgin", user.work / "my kart")
    user.program = [str(user.root / "system/usr/bin/modproof")]
    if os.geteuid() == 0:
        subprocess.run(["chown", "-R", "65534", user.root], check=True)
        user.program[:0] = NOBODY

    for mod, version, test in (
        ("ores", "5.6", "loads_and_runs"),
        ("my kart", "1.4", "gets_up_to_speed"),
    ):
        user.call("init", mod).passed()
        assert user.run(mod).statuses == {test: "pass"}
        assert f'game: "{version}"' in (user.work / mod / ".github/workflows/modproof.yml").read_text()
    (user.work / "ores/init.lua").write_text("error('broken')")
    (user.work / "my kart/kart.xml").write_text("<kart")
    assert user.run("ores").code != 0 and user.run("my kart").code != 0


def test_init_in_a_modpack(user: User) -> None:
    user.work = shutil.copytree("/usr/share/games/minetest/mods/worldedit", user.work / "World-Edit")
    user.call("init").passed()
    assert ".modproof-out" in user.call("run").passed().out


def test_init_overwrites_nothing_and_asks_where_it_cannot_tell(user: User) -> None:
    (user.work / "data").mkdir()
    assert "pass --game" in user.call("init").text and not contents(user.work)
    user.call("init", "--game", "supertuxkart").passed()
    assert "reaches the game" in user.run().out
    user.files({"data/gui/mine.txt": ""})
    user.run().passed()
    (user.work / "tests/first.test.json").write_text("mine")
    before = contents(user.work)
    assert "wrote" not in user.call("init").passed().out and contents(user.work) == before


def test_the_archive_builds_and_tests_a_mod(user: User) -> None:
    with tarfile.open(package(BUILD, "TGZ", user.root / "packages")) as archive:
        archive.extractall(user.root / "any place")
    [prefix] = (user.root / "any place").iterdir()
    mod = shutil.copytree(EXAMPLES / "tyre-heat", user.work / "mod", ignore=shutil.ignore_patterns("*.so"))
    for words in (["-S", mod, "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}"], ["--build", "build"]):
        subprocess.run(["cmake", *words], cwd=user.work, check=True, stdout=subprocess.DEVNULL)
    assert str(prefix / "include") in (user.work / "build/build.ninja").read_text()
    user.program = [str(prefix / "bin/modproof")]
    user.run(mod).passed()


def test_the_zip_for_windows(on_windows: WineUser) -> None:
    user = on_windows
    with zipfile.ZipFile(package(BUILD / "mingw", "ZIP", user.root / "packages")) as archive:
        archive.extractall(user.root / "unzipped")
        assert not [
            name for name in archive.namelist() if name.endswith((".so", "keeper")) or "games/luanti" in name
        ]
    user.program[1] = str(next((user.root / "unzipped").glob("*/bin/modproof.exe")))
    flags = user.stand_in()
    user.call("init", *flags).passed()
    (user.work / "native").mkdir()
    shutil.copy(BUILT / "bonus.dll", user.work / "native")
    user.run().passed()
