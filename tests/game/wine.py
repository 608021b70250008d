"""Users of Windows games: one who runs the Linux modproof, and one who runs modproof.exe, both with Wine."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from support import BUILD, ROOT, Json, Result, User, eventually, state_of

BUILT = BUILD / "mingw" / "tests"
WINDOWS_PYTHON = BUILD / "conda/windows-python/python.exe"
QUIET = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mshtml=;winemenubuilder.exe,winedbg.exe=d;version=n,b"}
# Wine's services keep the output of the command that starts them.
SILENT: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def boot_prefix(folder: Path) -> Path:
    environ = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder), "USER": "ann", **QUIET}
    # Or Wine would offer to fetch Mono.
    environ["WINEDLLOVERRIDES"] += ";mscoree="
    for words in (["wineboot", "-i"], ["wineserver", "-w"]):
        subprocess.run(words, env=environ, check=True, **SILENT)
    return folder / ".wine"


def copy_prefix(model: Path, prefix: Path, home: Path, name: str = "ann") -> Path:
    """As Wine makes one, with Documents leading to the real home. Returns the user's folder."""
    own = prefix / "drive_c" / "users" / name
    for folder in ("AppData/Local", "AppData/Roaming", "Temp"):
        (own / folder).mkdir(parents=True)
    (own / "Documents").symlink_to(home)
    (prefix / "drive_c" / "windows").symlink_to(model / "drive_c" / "windows")
    shutil.copytree(model / "dosdevices", prefix / "dosdevices", symlinks=True)
    for file in [*model.glob("*.reg"), model / ".update-timestamp"]:
        shutil.copy(file, prefix)
    return own


def files_of(*folders: Path) -> Json:
    """Names and bytes, without the dates, which Windows rounds."""
    return [{path: state[2] and state[2][0] for path, state in state_of(folder).items()} for folder in folders]


class WineUser(User):
    def __init__(self, root: Path, model: Path, display: str | None) -> None:
        """With a display, it is modproof.exe that this user runs."""
        super().__init__(root)
        self.is_native = display is not None
        self.prefix = self.home / ".wine"
        self.profile = copy_prefix(model, self.prefix, self.home)
        self.game = root / "games ü" / "stand-in.exe"
        self.game.parent.mkdir()
        shutil.copy(BUILT / "stand-in.exe", self.game)
        self.environ["USER"] = "ann"
        if display is None:
            return
        (root / "wine").mkdir()
        self.environ |= {**QUIET, "DISPLAY": display, "TMPDIR": str(root / "wine"), "LIBGL_ALWAYS_SOFTWARE": "1"}
        self.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
        self.temp = self.profile / "Temp"
        self.program = ["wine", str(BUILD / "bin" / "modproof.exe")]
        for words in (["wineserver", "-p"], ["wine", "cmd", "/c", "exit"]):
            subprocess.run(words, env=self.environ, check=True, **SILENT)

    def call(self, *words: object, stdin: str = "") -> Result:
        """Every process that Wine starts keeps the standard error of Linux, so a pipe would not close."""
        with tempfile.TemporaryFile("w+") as errors, self.start(*words, stderr=errors) as process:
            try:
                out, _ = process.communicate(stdin, timeout=300)
            finally:
                process.kill()
            errors.seek(0)
            return Result(process.returncode, out, errors.read(), self.work)

    def close(self) -> None:
        if self.is_native:
            subprocess.run(["wineserver", "-k"], env=self.environ, **SILENT)
            subprocess.run(["wineserver", "-w"], env=self.environ, **SILENT)

    @contextmanager
    def play(self, *words: str) -> Iterator[None]:
        """The game, as the player starts it."""
        environ = {**self.environ, **QUIET, "TMPDIR": str(self.root / "wine")}
        (self.root / "wine").mkdir(exist_ok=True)
        with subprocess.Popen(["wine", str(self.game), *words], env=environ, **SILENT) as game:
            try:
                eventually(lambda: self.named(self.game.name[:15]))
                yield
            finally:
                game.kill()
        if not self.is_native:
            subprocess.run(["wineserver", "-k"], env=environ, **SILENT)

    def named(self, *starts: str) -> list[int]:
        """This user's processes whose name starts so."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                is_ours = (
                    os.fsencode(self.root) in (entry / "environ").read_bytes() + (entry / "cmdline").read_bytes()
                )
                if (entry / "comm").read_text().startswith(starts) and (is_ours or self.maps_own_file(entry)):
                    found.append(int(entry.name))
            except OSError:
                continue
        return found

    def maps_own_file(self, process: Path) -> bool:
        return os.fsencode(self.root) in (process / "maps").read_bytes()

    def processes(self) -> list[int]:
        """Under the Linux runner, every process of Wine's counts. modproof.exe runs in a Wine that stays up."""
        return (
            self.named("modproof", "stand-in", "F1_25", "lua-game", "winemine", "python", "self-test")
            if self.is_native
            else self.named("")
        )

    def stand_in(self, change: Callable[[Json], Any] | None = None) -> list[object]:
        """The flags that choose the stand-in, with a pack that may be changed."""
        pack = Path(shutil.copytree(ROOT / "tests/programs/stand-in", self.work / "pack", dirs_exist_ok=True))
        description = json.loads((pack / "game.json").read_text())
        if change:
            change(description)
        (pack / "game.json").write_text(json.dumps(description))
        return ["--game", pack, "--game-dir", self.game.parent]
