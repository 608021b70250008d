"""Every release and build, with the archive. scripts/matrix runs this, as sid changes daily."""

import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

import pytest
from support import BUILD, EXAMPLES, KARTS, RACE, STOCK, User, case, wait_ms
from systems import check_love, check_luanti, check_luantis_client, check_luantis_clock, colours_in, move_to, spoil
from test_coverage import check_counts
from test_dependencies import check_engine_settings
from test_mtt import check_helpers, check_verdicts


@pytest.fixture(autouse=True)
def unpacked(user: User) -> None:
    [file] = (BUILD / "packages").glob("*-Linux.tar.gz")
    with tarfile.open(file) as archive:
        archive.extractall(user.work / ".tools")
    user.program = [str(next((user.work / ".tools").glob("*/bin/modproof")))]


@pytest.mark.parametrize("release", ["bullseye", "trixie", "sid"])
def test_love(user: User, release: str) -> None:
    assert "love  LÖVE  11." in move_to(user, release).call("game", "list").passed().out
    check_love(user, release)


@pytest.mark.parametrize("release", ["trixie", "sid"])
def test_luanti(user: User, release: str) -> None:
    check_luanti(move_to(user, release), release)
    check_luantis_clock(user)
    check_luantis_client(user)


@pytest.mark.parametrize("check", [check_verdicts, check_helpers, check_counts, check_engine_settings])
def test_mtt_coverage_and_settings_on_the_newest_luanti(user: User, check: Callable[[User], object]) -> None:
    check(move_to(user, "sid"))


def test_a_zip_needs_no_library(user: User) -> None:
    subprocess.run(["python3", "-m", "zipfile", "-c", "m.zip", user.mod("").name], cwd=user.work, check=True)
    move_to(user, "sid").run("m.zip").passed()


def test_supertuxkart_1_5(user: User) -> None:
    karts = move_to(user, "sid").copy_of(EXAMPLES / "heavy-karts", "heavy-karts")
    result = user.run(karts, "--skip-unavailable", "--deny-warnings").passed()
    assert result.report["game_build"] == "1.5" and result.statuses["the_game_takes_the_file_and_races"] == "pass"
    assert result.tests["tux_weighs_twice_as_much"]["reason"].startswith("unavailable: ")
    user.call("doctor", *KARTS).passed()
    spoil(karts, "data/kart_characteristics.xml", "<characteristics>", "<broken")
    assert user.run(karts, "--skip-unavailable").code != 0

    alone = {**RACE, "cars": 1}
    tests = [
        case(button, wait_ms(6000), {"pad": {"press": button, "ms": 3000}}, {"capture": "f"}, env=alone)
        for button in ("accelerate", "fire")
    ]
    result = user.run(user.addon(*tests, defaults=STOCK)).passed()
    assert len({(result.folder / test["frames"]["f"]).read_bytes() for test in result.tests.values()}) == 2


@pytest.mark.parametrize("program", ["Maelstrom", "woof"])
def test_a_pack_for_an_sdl_3_game_works_as_it_is_written(user: User, program: str) -> None:
    assert "SDL 3" in move_to(user, "sid").call("game", "new", program, "--out", "pack").passed().out
    result = user.run("pack/first.test.json", "--game", "pack/").passed()
    pressed: Path = result.folder / result.tests["boots"]["frames"]["after"]
    assert colours_in(pressed) > 10
    spoil(user.work, "pack/first.test.json", '"enter"', '"pause"')
    result = user.run("pack/first.test.json", "--game", "pack/").passed()
    assert (result.folder / result.tests["boots"]["frames"]["after"]).read_bytes() != pressed.read_bytes()
