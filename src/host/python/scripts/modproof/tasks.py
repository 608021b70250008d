"""Work that takes frames, as coroutines that the host resumes."""

from __future__ import annotations

from collections.abc import Awaitable, Coroutine, Generator
from typing import Any, Callable

from . import host, plain


class Frame:
    def __await__(self) -> Generator[None, None, None]:
        yield


def next_frame() -> Awaitable[None]:
    return Frame()


class Command:
    """A command of the host's. It has begun, and is over when it has been awaited."""

    def __init__(self, name: str, *arguments: Any) -> None:
        self.ticket: int | None = host.ask("invoke", None, name, *map(plain.of, arguments))
        self.result: Any = None
        self.poll()

    def poll(self) -> None:
        ticket, self.ticket = self.ticket, None
        self.result, is_pending = host.exchange("poll", ticket)
        self.ticket = ticket if is_pending else None

    def cancel(self) -> None:
        if self.ticket is not None:
            host.ask("cancel", self.ticket)
        self.ticket = None

    def __await__(self) -> Generator[None, None, Any]:
        try:
            while self.ticket is not None:
                yield
                self.poll()
        finally:
            self.cancel()
        return plain.to_game(self.result)


async def finished(result: Any) -> Any:
    """What a function has answered, be it `async` or not."""
    return await result if isinstance(result, Awaitable) else result


running: dict[int, Coroutine[Any, Any, Any]] = {}


def resume(number: int) -> tuple[int, Any]:
    try:
        running[number].send(None)
    except StopIteration as end:
        return host.OK, end.value
    return host.PENDING, None


def start(number: int, body: Callable[..., Coroutine[Any, Any, Any]], *arguments: Any) -> tuple[int, Any]:
    running[number] = body(*arguments)
    return resume(number)


def finish(number: int) -> None:
    if number in running:
        running.pop(number).close()
