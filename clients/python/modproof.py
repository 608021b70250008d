"""A client of modproof's test host. One file, standard library only: copy it next to your script.

with modproof.Client() as game:             # the game that `modproof launch --test-host` started
    game.send("wait", "event", "race.start")
    print(game.send("read", "car[player].speed"))
"""

from __future__ import annotations

import json
import os
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

# The host answers for an expired request itself, so its answer gets this long to arrive.
_GRACE_S = 2.0


class CommandError(Exception):
    """The host answered `ok: false`."""


class Unreachable(ConnectionError):
    """No game is at the endpoint, or it has ended."""


def launched_endpoint() -> str:
    """The endpoint of the game that `modproof launch --test-host` left running.

    That is the one of the working folder or a folder above it, or else the only one that there is.
    """
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_DATA_HOME"
    user_data = os.environ.get(variable) or Path.home() / ".local" / "share"
    data = os.environ.get("MODPROOF_DATA_DIR") or Path(user_data) / "modproof"
    records = [json.loads(file.read_bytes()) for file in Path(data).glob("launch*/launch.json")]
    endpoints = {Path(record["project"]).resolve(): str(record["endpoint"]) for record in records}
    here, home = Path.cwd().resolve(), Path.home().resolve()
    above = [here, *(folder for folder in here.parents if folder != home and folder not in home.parents)]
    chosen = [folder for folder in above if folder in endpoints][:1] or list(endpoints)
    if len(chosen) != 1 or not endpoints[chosen[0]]:
        raise Unreachable("no game is running for this folder: start one with `modproof launch --test-host`")
    return endpoints[chosen[0]]


if sys.platform == "win32":
    import ctypes
    import msvcrt

    class _Channel:
        """A named pipe. A read cannot time out, so it is only made once bytes are waiting."""

        def __init__(self, endpoint: str) -> None:
            name = "\\\\.\\pipe\\" + endpoint.rpartition("\\")[2]
            self._system = ctypes.WinDLL("kernel32", use_last_error=True)
            while True:
                try:
                    self._pipe = open(name, "r+b", buffering=0)
                    return
                except OSError:
                    if not self._system.WaitNamedPipeW(name, 5000):
                        raise

        def close(self) -> None:
            self._pipe.close()

        def write(self, data: bytes, timeout: float) -> None:
            try:
                self._pipe.write(data)
            except OSError:
                raise BrokenPipeError from None

        def read(self, timeout: float) -> bytes:
            deadline = time.monotonic() + timeout
            handle, waiting = ctypes.c_void_p(msvcrt.get_osfhandle(self._pipe.fileno())), ctypes.c_ulong()
            while self._system.PeekNamedPipe(handle, None, 0, None, ctypes.byref(waiting), None):
                if waiting.value:
                    return self._pipe.read(waiting.value)
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
                time.sleep(0.001)
            return b""

else:

    class _Channel:
        """A Unix socket."""

        def __init__(self, endpoint: str) -> None:
            path = Path(endpoint)
            # A socket's address is short. Going through the folder's descriptor lifts that limit.
            folder = os.open(path.parent, os.O_PATH)
            self._socket = socket.socket(socket.AF_UNIX)
            try:
                self._socket.connect(f"/proc/self/fd/{folder}/{path.name}")
            except OSError:
                self.close()
                raise
            finally:
                os.close(folder)

        def close(self) -> None:
            self._socket.close()

        def write(self, data: bytes, timeout: float) -> None:
            self._socket.settimeout(timeout)
            self._socket.sendall(data)

        def read(self, timeout: float) -> bytes:
            self._socket.settimeout(timeout)
            return self._socket.recv(65536)


class Client:
    """One connection. Give each thread its own."""

    def __init__(self, endpoint: str | None = None) -> None:
        endpoint = str(endpoint or launched_endpoint())
        self._received = bytearray()
        self._last_id = 0
        try:
            self._channel = _Channel(endpoint)
        except OSError as error:
            raise Unreachable(f"cannot reach {endpoint}: {error.strerror}") from None

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def send(self, command: str, *args: Any, as_: int | str | None = None, timeout: float = 30) -> Any:
        """Runs a command and returns its result; for an action, its outcome.

        Raises CommandError, Unreachable or TimeoutError.
        """
        deadline = time.monotonic() + timeout
        result = self.request(command, *args, as_=as_, timeout=timeout)
        prefix = command.rpartition(".")[0]
        if not (prefix and isinstance(result, dict) and "seq" in result and self._is_ticket(command, result)):
            return result
        while not (outcome := self.request(f"{prefix}.result", result["seq"]))["done"]:
            if time.monotonic() > deadline:
                self.request(f"{prefix}.cancel")
                raise TimeoutError(f"{command} was not done in {timeout} s, and is given up")
            self.request("wait-frames")
        if outcome.get("ok") is False:
            raise CommandError(outcome["error"])
        # Lodestone's outcome has no `ok`.
        if "ok" not in outcome and (outcome.get("error") is not None or outcome.get("timedOut")):
            raise CommandError(outcome.get("error") or f"{command} has timed out in the game")
        return outcome

    def request(self, command: str, *args: Any, as_: int | str | None = None, timeout: float = 30) -> Any:
        """As `send`, but an action answers with its ticket."""
        self._last_id += 1
        request = {"id": self._last_id, "cmd": command, "args": args, "as": as_, "timeout": timeout}
        deadline = time.monotonic() + min(max(timeout, 1), 600) + _GRACE_S
        try:
            self._channel.write(json.dumps(request, allow_nan=False).encode() + b"\n", deadline - time.monotonic())
            reply = self._read_reply(deadline)
            # Skips late answers to requests that timed out. A line that the host cannot read has no id.
            while reply["id"] not in (self._last_id, None):
                reply = self._read_reply(deadline)
        except ConnectionError:
            raise Unreachable("the game closed the connection") from None
        if not reply["ok"]:
            raise CommandError(reply["error"])
        return reply["result"]

    def wait_for(self, condition: Callable[[], T], timeout: float = 30) -> T:
        """Asks until `condition` returns something true, and returns that. A CommandError counts as not yet."""
        deadline = time.monotonic() + timeout
        while True:
            try:
                if result := condition():
                    return result
                last = repr(result)
            except CommandError as error:
                last = str(error)
            if time.monotonic() > deadline:
                raise TimeoutError(f"the condition did not hold within {timeout} s; the last result was: {last}")
            time.sleep(0.02)

    def _is_ticket(self, command: str, answer: dict[str, Any]) -> bool:
        """Lodestone's says what to poll. A plain command's answer may look like one of ours."""
        poll = f"{command.rpartition('.')[0]}.result"
        if len(answer) > 1:
            return bool(answer.get("poll") == f"{poll} {answer['seq']}")
        try:
            return bool(self.request(poll, answer["seq"])["action"] == command)
        except CommandError:
            return False

    def _read_reply(self, deadline: float) -> Any:
        while (end := self._received.find(b"\n")) < 0:
            if not (chunk := self._channel.read(max(deadline - time.monotonic(), 0.001))):
                raise ConnectionResetError
            self._received += chunk
        line = self._received[:end]
        del self._received[: end + 1]
        return json.loads(line)
