"""Addons for the two packs whose games run here only as stand-ins, and the ways to break them."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass

import test_f1_benchmark
import test_lodestone
import test_swofty
from mutants import SUITE, Break, appending, changing_test, removing, replacing
from support import Json, case, command, suite_of, wait_ms
from telemetry import packet, with_header
from wine import WineUser


@dataclass
class StandInSubject:
    install: Callable[[WineUser], list[object]]  # answers the addon's folder, and flags
    test: Json
    breaks: dict[str, Break]

    def lay_out(self, user: WineUser) -> list[object]:
        words = self.install(user)
        user.files({f"{words[0]}/{SUITE}": suite_of(self.test)})
        user.files({f"{words[0]}/tests/b.test.json": suite_of(case("other", env=self.test["env"]))})
        return words


def install_digger(user: WineUser) -> list[object]:
    test_lodestone.install(user)
    return [test_lodestone.mod(user)]


def install_grip(user: WineUser) -> list[object]:
    packets = packet("z0mt3c/2025-07-telemetry.bin"), with_header(3, b"LGOT".ljust(16, b"\0"))
    flags, _ = test_f1_benchmark.install(user, *packets)
    addon = test_swofty.addon_of(user)
    test_swofty.game_with(user, test_swofty.applied("ann.grip", "0.1.0", "level", 1, [0, 1, 2]))
    shutil.copytree(user.work / "game/swofty", user.game.parent / "swofty")
    return [addon, *flags]


def at_the_end(*steps: Json) -> Break:
    return changing_test(lambda test, _: {"steps": [*test["steps"], *steps]})


STAND_IN_SUBJECTS = {
    "digger": StandInSubject(
        install_digger,
        case("t", wait_ms(100), checks=[{"value": "global.gold", "is": 0}]),
        {
            "library missing": removing("Mods/Digger.dll"),
            "no mod in it": replacing("Mods/Digger.dll", "Info", ""),
            "not loaded": appending("Mods/Digger.dll", " for another game"),
            "crash": at_the_end(command("call", "scr_crash")),
            "fault": at_the_end(command("call", "scr_fault")),
            **{f"dig in {ground}": at_the_end(command("hx.dig", ground)) for ground in ("rock", "wall", "lava")},
        },
    ),
    "grip": StandInSubject(
        install_grip,
        case(
            "t",
            {"wait": {"event": "race.start"}},
            env=test_swofty.RACE,
            checks=[{"value": "car[0].tyres[fl].temperature", "is": 73}],
        ),
        {
            "library missing": removing("native/grip.dll"),
            "another build": appending("native/grip.dll", "mutant"),
            "database changed": appending("db/grip.json", "mutant"),
            "database missing": removing("db/grip.json"),
            "another version": replacing("swofty.json", json.dumps("0.1.0"), json.dumps("0.2.0")),
            "another id": replacing("swofty.json", "ann.grip", "ann.slip"),
        },
    ),
}
