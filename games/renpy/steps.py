"""The pack's environments and steps. Each ends where the game waits for the player again."""

from __future__ import annotations

import functools
import io
from typing import Any, Callable

import renpy

from modproof import Failed, Invalid, adapters, host, next_frame

from . import frames, story

MOST_PAUSES, MOST_LINES, FRAMES_FOR_A_SCREEN = 2000, 20_000, 600


async def do(action: Callable[[], object]) -> None:
    frames.act(action)
    await next_frame()


async def settle() -> str:
    """Clicks through transitions and pauses. A screen without a choice gets some time to go by itself."""
    waited = 0
    for _ in range(MOST_PAUSES):
        kind = story.waits_for()
        if kind and (kind != "screen" or waited == FRAMES_FOR_A_SCREEN):
            return kind
        waited += kind == "screen"
        await (next_frame() if kind else do(lambda: True))
    raise Failed(f"the game has come to no line and no choice after {MOST_PAUSES} pauses")


def stop() -> str:
    kind = story.waits_for()
    choices = ", ".join(f'"{choice.text}"' for choice in story.choices())
    return {"choice": f"a choice ({choices})", "answer": "a question", "menu": "a menu", "screen": "a screen"}.get(
        kind, "a line"
    )


async def enter(env: dict[str, Any]) -> None:
    if env["kind"] == "none":
        return
    while await settle() == "line" and "start" not in story.reached:
        await do(lambda: True)
    if env["kind"] == "save":
        await load(env["slot"])
    if env["kind"] != "label":
        return
    if not renpy.game.script.has_label(env["name"]):
        raise Invalid(host.unknown("label", env["name"], story.labels))
    jump = renpy.exports.jump_out_of_context if story.is_in_menus() else renpy.exports.jump
    await do(functools.partial(jump, env["name"]))
    await settle()


async def advance(goal: object) -> None:
    if goal is False or not isinstance(goal, (int, str)) or goal == "" or (isinstance(goal, int) and goal < 1):
        raise Invalid("advance takes a number of lines, the text of a line, or true")
    first, endings, clicks = story.lines_said, story.endings, 0

    def is_there() -> bool:
        if isinstance(goal, str):
            return story.lines_said > first and goal in story.line["what"]
        return goal is not True and isinstance(goal, int) and story.lines_said >= first + goal

    while await settle() == "line" and not is_there() and story.endings == endings:
        clicks += 1
        if clicks > MOST_LINES:
            raise Failed(f"the story has gone on for more than the limit of {MOST_LINES} lines")
        await do(lambda: True)
    if goal is not True and not is_there():
        reason = "its ending" if story.endings > endings else stop()
        wanted = f'a line with "{goal}"' if isinstance(goal, str) else f"{goal} lines"
        raise Failed(f"the story has come to {reason} after {story.lines_said - first} lines, and not to {wanted}")


async def choose(wanted: object) -> None:
    if not any(button.text == wanted for button in story.buttons()):
        await settle()
    if isinstance(wanted, int) and not isinstance(wanted, bool):
        found = [choice for number, choice in enumerate(story.choices(), 1) if number == wanted]
    elif isinstance(wanted, str) and wanted:
        found = [button for button in story.buttons() if button.text == wanted][:1]
        found = found or [choice for choice in story.choices() if wanted in choice.text]
    else:
        raise Invalid("choose takes the text of a choice, or its number from 1")
    if len(found) > 1:
        raise Invalid(f'"{wanted}" is in several choices of {stop()}: write more of it')
    if not found:
        raise Failed(f'there is no choice "{wanted}": the game is at {stop()}')
    await do(lambda: renpy.display.behavior.run(found[0].action))
    await settle()


async def answer(text: str) -> None:
    if await settle() != "answer":
        raise Failed(f"the game asks for no text: it is at {stop()}")
    for field in story.text_inputs()[:1]:
        is_allowed = all(letter in (field.allow or text) and letter not in (field.exclude or "") for letter in text)
        if not is_allowed or len(text) > (field.length or len(text)):
            raise Failed(
                f'a player could not type "{text}" there: it is too long, or has a letter that is left out'
            )
    await do(lambda: text)
    await settle()


def checked_slot(slot: str) -> str:
    if not slot.replace("-", "").replace("_", "").isalnum():
        raise Invalid("the name of a slot has only letters, digits, - and _")
    return slot


async def save(slot: str) -> None:
    if getattr(renpy.store, "main_menu", False):
        raise Failed("there is nothing to save in the main menu")
    checked_slot(slot)
    interface = renpy.game.interface

    def write() -> None:
        # With a blank picture, as nothing is drawn that nobody looks at.
        blank = io.BytesIO()
        renpy.display.module.save_png(renpy.display.pgrender.surface((16, 9), False), blank, 0)
        interface.screenshot = blank.getvalue()
        renpy.exports.save(slot)
        interface.lose_screenshot()

    await do(write)


async def load(slot: str) -> None:
    if not renpy.exports.can_load(checked_slot(slot)):
        raise Failed(host.unknown("slot", slot, renpy.exports.list_slots()))
    await do(functools.partial(renpy.exports.load, slot))
    await settle()


async def rollback(count: int) -> None:
    for done in range(count):
        if story.is_in_menus() or not renpy.exports.can_rollback():
            raise Failed(f"the game cannot roll back further than {done}")
        await do(renpy.exports.rollback)
        await settle()


def install() -> None:
    steps: list[Callable[..., Any]] = [advance, choose, answer, save, load, rollback]
    adapters.own().add_command("adapter.env", "", enter)
    for step in steps:
        adapters.own().add_command("adapter." + step.__name__, "", step)
