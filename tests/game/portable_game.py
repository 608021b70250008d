"""Luanti's server as a game that keeps everything in its own folder, where no sandbox can redirect it."""

import json
import os
import shutil
from pathlib import Path

from support import Json, User, case, command, identity_of, state_of, wait_ms

SERVER = Path("/usr/lib/minetest/minetestserver")
TINY = {"kind": "world", "game": "tiny", "radius": 1}
NODES = """core.register_node("ground:stone", {})
for _, name in ipairs({"stone", "water_source", "river_water_source"}) do
  core.register_alias("mapgen_" .. name, "ground:stone")
end
function leave(name) core.safe_file_write(core.get_worldpath() .. "/" .. name, "of a test") end
function has(name) return io.open(core.get_worldpath() .. "/" .. name) ~= nil end
"""
HANG = case("stuck", command("console", "leave('map.txt') print('stuck now') while true do end"), env=TINY)


def playing(name: str, checks: Json = None) -> Json:
    """It finds none of the player's saves, makes its own, and logs that it got to its end."""
    steps = [command("call", "has", "career", to="sees"), command("call", "leave", "career"), wait_ms(20_000)]
    end = command("console", f"print('the end of {name}')")
    return case(name, *steps, end, env=TINY, checks=checks or [{"value": "sees", "is": False}])


class PortableGame:
    def __init__(self, user: User, many_saves: int = 0) -> None:
        self.user = user
        self.folder = user.root / "the game's folder"
        self.world = self.folder / "world"
        self.program = self.folder / "minetestserver"
        self.data = user.home / ".local" / "share" / "modproof"
        self.claims = self.data / "games" / "luanti"
        (self.world / "empty").mkdir(parents=True)
        (self.folder / "games" / "tiny").mkdir(parents=True)
        shutil.copy(SERVER, self.program)
        for name in ("world/career", os.fsdecode(b"world/latin-\xe9"), "debug.txt", "games/tiny/older", "notes"):
            (self.folder / name).write_text("the player's")
        for number in range(many_saves):
            (self.world / f"chunk{number}").write_text(str(number) * 2000)
        (self.world / "career").chmod(0o400)
        (self.world / "link").symlink_to("../notes")
        os.link(self.folder / "notes", self.world / "same notes")
        os.mkfifo(self.world / "pipe")
        for name in ("world", "world/same notes", "debug.txt"):
            os.setxattr(self.folder / name, "user.synced", b"yes")
        (self.world / "empty").chmod(0o500)
        self.note_state()

    def note_state(self) -> None:
        self.before = state_of(self.folder), identity_of(self.folder)

    def is_as_before(self) -> bool:
        return (state_of(self.folder), identity_of(self.folder)) == self.before

    def flags(self, name: str = "pack", launcher: Json = None) -> list[object]:
        def change(pack: Json) -> None:
            pack.update(saves="{game}/world", guarded=["{game}/world/", "{game}/debug.txt", "{game}/cache/maps/"])
            del pack["players_saves"]
            launch, folders = pack["launch"], pack["addons"]["folders"]
            launch["arguments"][0][1], launch["arguments"][2][1] = "{game}/world", "{game}/debug.txt"
            launch["variables"]["MINETEST_SUBGAME_PATH"] = folders["games"]["to"] = "{game}/games"
            folders["mods"]["to"] = "{game}/world/worldmods"
            if launcher:
                launch["launcher"] = launcher

        return ["--game", self.user.pack(change, game="luanti", name=name), "--game-dir", self.folder]

    def addon(self) -> Path:
        folder = self.user.work / "tiny"
        (folder / "mods" / "ground").mkdir(parents=True, exist_ok=True)
        (folder / "tests").mkdir(exist_ok=True)
        (folder / "game.conf").write_text("title = Tiny\n")
        (folder / "mods" / "ground" / "init.lua").write_text(NODES)
        return folder

    def suite(self, name: str, *tests: Json) -> Path:
        file = self.addon() / "tests" / f"{name}.test.json"
        file.write_text(json.dumps({"schema": 1, "suite": name, "tests": tests}))
        return file


def descendants(process: int) -> list[int]:
    """Parents before their children."""
    found = []
    try:
        for task in Path(f"/proc/{process}/task").iterdir():
            for child in map(int, (task / "children").read_text().split()):
                found += [child, *descendants(child)]
    except OSError:
        pass
    return found


def program_of(process: int) -> str:
    try:
        return Path(f"/proc/{process}/exe").readlink().name
    except OSError:
        return ""


def send(process: int, number: int) -> bool:
    try:
        os.kill(process, number)
    except ProcessLookupError:
        return False
    return True
