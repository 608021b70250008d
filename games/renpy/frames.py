"""Ren'Py draws only when it must, and else waits for timers on another thread. Here each wait is a frame."""

from __future__ import annotations

import time
from typing import Any, Callable

import pygame_sdl2 as pygame
import renpy

from modproof import adapters, game, host

timers: dict[int, tuple[float, float]] = {}  # by the type of event: when it is due, and how often
to_do: list[Callable[[], object]] = []
is_drawn = False


def act(action: Callable[[], object]) -> None:
    """Has it done as an event's handler would, since Ren'Py goes elsewhere by exceptions."""
    to_do.append(action)


def set_timer(kind: int, ms: float, once: bool = False) -> None:
    timers.pop(kind, None)
    if ms > 0:
        timers[kind] = time.monotonic() + ms / 1000, float("inf") if once else ms / 1000


def end_frame() -> None:
    global is_drawn
    is_drawn = adapters.tick()
    now = time.monotonic()
    for kind, (due, period) in list(timers.items()):
        if due <= now + 1e-6:
            timers[kind] = max(due + period, now), period
            pygame.event.post(pygame.event.Event(kind))
    while to_do:
        result = to_do.pop(0)()
        if result is not None:
            raise renpy.display.core.EndInteraction(result)


def next_event(interface: Any) -> Any:
    event, interface.pushed_event = interface.pushed_event or pygame.event.poll(), None
    if event.type == pygame.NOEVENT:
        interface.check_background_screenshot()
        end_frame()
        interface.force_redraw |= is_drawn
        event = pygame.event.poll()
    interface.last_event = event
    return event


def raise_in_game(error: BaseException) -> None:
    def again() -> None:
        raise error

    act(again)


def save_picture(file: str) -> None:
    picture = renpy.display.draw.screenshot(renpy.game.interface.surftree)
    with open(file, "wb") as opened:
        renpy.display.module.save_png(picture, opened, 0)


def install() -> None:
    interface = renpy.display.core.Interface
    draw_screen, is_headed = interface.draw_screen, host.config["headed"]
    interface.event_poll = interface.event_wait = next_event
    interface.draw_screen = lambda self, root, video, draw: draw_screen(
        self, root, video, draw and (is_drawn or is_headed)
    )
    # What it does there is to load ahead and to save by itself, on other threads.
    interface.idle_frame = lambda self, *_: setattr(self, "force_prediction", False)
    renpy.display.im.Cache.preload_image = lambda *_: None
    renpy.audio.audio.periodic = renpy.audio.audio.periodic_pass
    pygame.time.set_timer = set_timer
    game.raise_in_game = raise_in_game
    own = adapters.own()
    own.add_command("adapter.picture", "", save_picture)
    own.add_command("adapter.quit", "", lambda: act(renpy.exports.quit))
