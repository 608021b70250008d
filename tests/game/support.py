"""Runs the built modproof as a user would, on the real game."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
PROGRAM = Path(os.environ.get("MODPROOF_PROGRAM", BUILD / "bin" / "modproof"))  # scripts/sanitize has its own
EXAMPLES = ROOT / "examples"
GAME = Path("/usr/games/supertuxkart")
GAME_DATA = Path("/usr/share/games/supertuxkart/data")
MR_RESCUE = Path("/usr/share/games/mrrescue/mrrescue.love")
DEBIANS_MODS = Path("/usr/share/games/minetest/mods")
KARTS = ["--game", "supertuxkart"]
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]

Json = Any
BOOT = {"kind": "boot"}
RACE = {"kind": "benchmark", "track": "hacienda", "laps": 3, "cars": 4}
SMALL_WORLD = {"kind": "world", "radius": 1}
GO = {"wait": {"event": "race.start"}}
STOCK = {"addons": []}
ALIVE = [{"no_crash": True}]


def case(name: str, *steps: Json, env: Json = BOOT, checks: Json = ALIVE, **more: Json) -> Json:
    return {"id": name, "env": env, "steps": list(steps), "assert": checks, **more}


def suite_of(*tests: Json) -> Json:
    return {"schema": 1, "suite": "s", "tests": tests or [case("t", wait_ms(200), env=SMALL_WORLD)]}


def command(name: str, *args: Json, to: str | None = None) -> Json:
    return {"command": name, "args": list(args), **({"as": to} if to else {})}


def read(path: str, to: str) -> Json:
    return {"read": path, "as": to}


def wait_ms(ms: float) -> Json:
    return {"wait": {"ms": ms}}


def sample(path: str, for_s: float, to: str = "s", every_ms: float = 500) -> Json:
    return {"sample": {"read": path, "every_ms": every_ms, "for_s": for_s, "as": to}}


def contents(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def state_of(folder: Path) -> dict[Path, Any]:
    """All that a player would miss: names, kinds, permissions, links, and the bytes and dates of files."""
    state: dict[Path, Any] = {}
    for path in folder.rglob("*"):
        status = path.lstat()
        detail = (
            os.readlink(path) if path.is_symlink() else path.is_file() and (path.read_bytes(), status.st_mtime_ns)
        )
        state[path.relative_to(folder)] = status.st_mode, status.st_uid, detail
    return state


def identity_of(folder: Path) -> dict[Path, Any]:
    """What a copy would lose besides: which file each name stands for, its owners, and its extended attributes."""
    identity = {}
    for path in folder.rglob("*"):
        status = path.lstat()
        marks = {name: os.getxattr(path, name) for name in os.listxattr(path, follow_symlinks=False)}
        identity[path.relative_to(folder)] = status.st_ino, status.st_nlink, status.st_gid, marks
    return identity


def holders_of(text: str, *folders: Path) -> list[Path]:
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return [file for file in files if text.encode() in file.read_bytes()]


def older_kernel(lacking: str) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name("older_kernel.py")), lacking]


def need_namespaces(purpose: str) -> None:
    """Only scripts/test-unguarded takes them away on purpose. Anywhere else, their lack is a failure."""
    if os.environ.get("MODPROOF_UNGUARDED"):
        pytest.skip(f"user namespaces are needed for {purpose}")


def eventually(condition: Callable[[], Any], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


class Process(subprocess.Popen[str]):
    """Is killed when its `with` block fails, as the block's end would wait for it without limit."""

    def __exit__(self, kind: type[BaseException] | None, *details: Any) -> None:
        if kind is not None:
            self.kill()
        super().__exit__(kind, *details)


@dataclass
class Result:
    code: int
    out: str
    err: str
    folder: Path

    @property
    def text(self) -> str:
        return self.out + self.err

    @property
    def report(self) -> Json:
        return json.loads((self.folder / "report.json").read_text())

    @property
    def tests(self) -> dict[str, Json]:
        return {test["id"]: test for test in self.report["tests"]}

    @property
    def statuses(self) -> dict[str, str]:
        return {name: test["status"] for name, test in self.tests.items()}

    def log(self, name: str) -> str:
        return (self.folder / "batches" / str(self.tests[name]["batch"]) / "loader.log").read_text(errors="replace")

    def passed(self) -> Result:
        assert self.code == 0, self.text
        return self


class User:
    """Somebody with a home, a working folder and a temporary folder of their own."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.home, self.temp, self.work = root / "home", root / "temp", root / "work"
        for folder in (self.home, self.temp, self.work):
            folder.mkdir()
        self.program = [str(PROGRAM)]
        self.environ = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(self.temp),
            "LANG": "C.UTF-8",
        }
        self.runs = 0

    def close(self) -> None:
        """Ends what the user keeps running."""

    def without(self, feature: str) -> None:
        """From now on, the system lacks `landlock`, `namespaces` or `personality`."""
        self.program[:0] = older_kernel(feature)

    def become_ordinary(self) -> None:
        """Where the tests run as root."""
        if os.geteuid() != 0:
            return
        for part in ("bin", "lib"):
            shutil.copytree(BUILD / part, self.root / part)
        subprocess.run(["chown", "-hR", "65534:65534", self.root], check=True)
        self.program[-1:] = [*NOBODY, str(self.root / "bin" / "modproof")]

    def start(self, *words: object, **options: Any) -> subprocess.Popen[str]:
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return Process([*self.program, *map(str, words)], cwd=self.work, env=self.environ, text=True, **options)

    def call(self, *words: object, stdin: str = "") -> Result:
        with self.start(*words) as process:
            try:
                out, err = process.communicate(stdin, timeout=600)
            finally:
                process.kill()
        return Result(process.returncode, out, err, self.work)

    def on_terminal(self, *words: object) -> Result:
        """`out` is all that the terminal got."""
        ours, theirs = os.openpty()
        with self.start(*words, stdout=theirs, stderr=theirs) as process, open(ours, "rb", buffering=0) as screen:
            os.close(theirs)
            shown = b""
            # One read may bring only a part, even of what is written already. The end is an error, EIO.
            with contextlib.suppress(OSError):
                while part := screen.read(4096):
                    shown += part
        return Result(process.returncode, shown.decode(), "", self.work)

    def shell(self, line: str) -> subprocess.CompletedProcess[str]:
        """A line of bash, with modproof on the PATH."""
        environ = {**self.environ, "PATH": f"{PROGRAM.parent}:{self.environ['PATH']}"}
        return subprocess.run(["bash", "-c", line], cwd=self.work, env=environ, capture_output=True, text=True)

    def json(self, *words: object) -> Json:
        return json.loads(self.call(*words, "--json").passed().out)

    def run(self, *words: object) -> Result:
        self.runs += 1
        folder = self.work / f"out{self.runs}"
        result = self.call("run", *words, "--out", folder)
        result.folder = folder
        assert (folder / "report.json").exists(), f"exit code {result.code}: {result.text}"
        assert result.report["exit_code"] == result.code, result.text
        return result

    def addon(self, *tests: Json, name: str = "mine", manifest: Json = None, **suite: Json) -> Path:
        folder = self.work / name
        (folder / "tests").mkdir(parents=True, exist_ok=True)
        (folder / "modproof.json").write_text(json.dumps({"id": name, "game": "supertuxkart", **(manifest or {})}))
        if (manifest or {}).get("game", "supertuxkart") == "supertuxkart":
            self.files({f"{name}/data/gui/{Path(name).name}.txt": "Something for the game to get."})
        if tests:
            (folder / "tests" / "a.test.json").write_text(
                json.dumps({"schema": 1, "suite": name, **suite, "tests": tests}, indent=1)
            )
        return folder

    def files(self, files: dict[str, Json]) -> None:
        """Writes texts, and anything else as JSON, below the working folder."""
        for name, content in files.items():
            (self.work / name).parent.mkdir(parents=True, exist_ok=True)
            (self.work / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def mod(self, source: str, *tests: Json, name: str = "m") -> Path:
        """A mod for Luanti."""
        self.files({f"{name}/mod.conf": f"name = {Path(name).name}\n", f"{name}/init.lua": source})
        self.files({f"{name}/tests/a.test.json": suite_of(*tests)})
        return self.work / name

    def love_mod(self, source: str, *tests: Json, name: str = "m", game: object = MR_RESCUE) -> Path:
        manifest = {"id": Path(name).name, "game": "love", "game_dir": str(game)}
        self.files({f"{name}/modproof.json": manifest, f"{name}/mod.lua": source})
        self.files({f"{name}/tests/a.test.json": suite_of(*tests or [case("t", wait_ms(200))])})
        return self.work / name

    def copy_of(self, original: Path, name: str) -> Path:
        """Of somebody else's addon, to change at will."""
        return Path(shutil.copytree(original, self.work / name, ignore_dangling_symlinks=True))

    def probe(self, *tests: Json, **suite: Json) -> Path:
        """An addon with the mod that misbehaves on demand, and its test library."""
        options = [{"id": "greeting", "default": "hello"}, {"id": "fail_to_load", "default": False}]
        options.append({"id": "worker", "default": False})
        folder = self.addon(*tests, name="probe", manifest={"version": "2.1", "options": options}, **suite)
        install_mod("probe", folder / "native")
        install_mod("probe_tests", folder / "tests" / "native")
        return folder

    def pack(
        self,
        change_game: Callable[[Json], Any] | None = None,
        rows: Json = None,
        game: str = "supertuxkart",
        name: str = "pack",
    ) -> Path:
        """A copy of a shipped pack, with changes."""
        folder = Path(shutil.copytree(ROOT / "games" / game, self.work / name))
        for file, change in (
            (folder / "game.json", change_game),
            (folder / "rows.json", lambda data: data["rows"].update(rows or {})),
        ):
            if change and file.exists():
                lines = file.read_text().splitlines()
                data = json.loads("".join(line for line in lines if not line.lstrip().startswith("//")))
                change(data)
                file.write_text(json.dumps(data))
        return folder

    def processes(self) -> list[int]:
        """Those that are told of this user's temporary folder: modproof and all that it starts."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                if os.fsencode(self.temp) in (entry / "environ").read_bytes() + (entry / "cmdline").read_bytes():
                    found.append(int(entry.name))
            except OSError:
                continue
        return found


def install_mod(name: str, folder: Path, as_name: str | None = None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BUILD / "tests" / f"{name}.so", folder / f"{as_name or name}.so")


def commit(folder: Path, files: dict[str, str]) -> str:
    """Writes the files, commits all that is in that repository, and answers the commit."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git = ["git", "-C", str(folder), "-c", "user.name=modproof", "-c", "user.email=modproof@example.org"]
    for words in ("init -q -b main", "add -A", "commit -q --allow-empty -m change"):
        subprocess.run([*git, *words.split()], check=True, capture_output=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
