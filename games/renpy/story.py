"""Where the story is: the label, the line that is said, and the choices."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import renpy

from modproof import adapters, coverage, host


class Button(NamedTuple):
    text: str
    action: Any
    is_choice: bool


own = adapters.own()
line = {"who": "", "what": ""}
lines_said = 0
endings = 0
labels: list[str] = []
reached: set[str] = set()


def without_tags(text: object) -> str:
    return re.sub(r"\{\{|\{[^}]*\}", lambda tag: "{" * (tag[0] == "{{"), str(text or ""))


def interaction() -> str:
    """Such as "say", "menu", "input" or "screen"."""
    return str(renpy.game.context().info._current_interact_type)


def is_in_menus() -> bool:
    return bool(getattr(renpy.store, "main_menu", False) or getattr(renpy.game.context(), "_menu", False))


def shown() -> list[Any]:
    layers = renpy.game.context().scene_lists.layers.values()
    return [entry.displayable for layer in layers for entry in layer]


def is_up_to_screen() -> bool:
    """Whether a click elsewhere does not go on."""
    screens = (one for one in shown() if isinstance(one, renpy.display.screen.ScreenDisplayable))
    is_modal = any(screen.modal is True and not screen.hiding for screen in screens)
    return not is_in_menus() and (is_modal or interaction() in ("screen", "imagemap", "misc"))


def text_inputs() -> list[Any]:
    found: list[Any] = []
    for displayable in shown():
        displayable.visit_all(found.append)
    return [one for one in found if isinstance(one, renpy.display.behavior.Input)]


def each_of(action: Any) -> Iterator[Any]:
    for part in action if isinstance(action, (list, tuple)) else ():
        yield from each_of(part)
    yield action


def buttons() -> list[Button]:
    """Those that a player could press now."""
    found = []
    for widget in dict.fromkeys(focus.widget for focus in renpy.display.focus.focus_list):
        if not isinstance(widget, renpy.display.behavior.Button) or widget.clicked is None:
            continue
        actions = list(each_of(widget.action))
        of_menu = [one.label for one in actions if isinstance(one, renpy.ui.ChoiceReturn)]
        leads_on = any(type(one).__name__ in ("Return", "Jump", "Call") for one in actions)
        text = renpy.exports.substitute(of_menu[0]) if of_menu else widget._tts_all()
        is_choice = bool(of_menu) or (leads_on and is_up_to_screen())
        found.append(Button(without_tags(text).strip(), widget.clicked, is_choice))
    return found


def choices() -> list[Button]:
    return [button for button in buttons() if button.is_choice]


def waits_for() -> str:
    """ "line", "choice", "answer", "screen" or "menu"; "" for what passes by itself or with a click."""
    if renpy.game.interface.trans_pause:
        return ""
    if is_in_menus():
        return "menu"
    if interaction() == "input":
        return "answer"
    if choices():
        return "choice"
    if is_up_to_screen():
        return "screen"
    return "line" if interaction() in ("say", "nvl") else ""


def is_games(node: Any) -> bool:
    return not node.filename.startswith(("renpy/", "common/")) and "/renpy/common/" not in node.filename


def current_label() -> str:
    """By the place in the script, which a load or a rollback puts back too."""
    nodes = renpy.game.script.namemap
    here = nodes.get(renpy.game.context().current)
    above = [
        (nodes[name].linenumber, name)
        for name in labels
        if here and nodes[name].filename == here.filename and nodes[name].linenumber <= here.linenumber
    ]
    return str(max(above)[1]) if above else ""


def learn_script() -> None:
    lines: dict[int, set[int]] = {}
    for name, node in renpy.game.script.namemap.items():
        if isinstance(node, renpy.ast.Label) and is_games(node) and not name.startswith("_"):
            labels.append(name)
            own.add_event("label." + name, "the story has come to this label")
        number = coverage.number_of(node.filename) if host.config["covered_files"] else None
        if number is not None:
            lines.setdefault(number, set()).add(node.linenumber)
    for number, numbers in lines.items():
        coverage.declare(number, numbers)


def note_statement(name: object) -> None:
    node = renpy.game.script.namemap.get(name)
    if isinstance(name, str) and name in labels:
        reached.add(name)
        own.emit("label." + name)
    number = coverage.number_of(node.filename) if node and host.config["covered_files"] else None
    if number is not None:
        coverage.counts[number, node.linenumber] += 1


def install() -> None:
    display_say, run, take_name = renpy.character.display_say, renpy.main.run, renpy.test.testexecution.take_name

    def note_line(who: object, what: object, show: Any, *more: Any, **options: Any) -> Any:
        global lines_said
        if more[0] if more else options.get("interact"):
            line.update(who=without_tags(who), what=without_tags(what))
            lines_said += 1
            own.log(f"{line['who']}: {line['what']}".lstrip(": ").replace("\n", " "))
        return display_say(who, what, show, *more, **options)

    def note_ending(is_restart: object) -> None:
        global endings
        if is_restart:
            endings += 1
            line.update(who="", what="")
            own.emit("story.end")
        run(is_restart)

    def note_name(name: object) -> None:
        note_statement(name)
        take_name(name)

    renpy.character.display_say = renpy.exports.display_say = note_line
    renpy.main.run = note_ending
    renpy.test.testexecution.take_name = note_name
    renpy.game.post_init.append(learn_script)
    own.add_event("story.end", "the story is over, and the game goes back to its main menu")
    own.add_value("story.who", "the name of who speaks, or nothing for the narrator", lambda: line["who"])
    own.add_value("story.line", "the latest line, without its text tags", lambda: line["what"])
    own.add_value("story.label", "the label above the current line", current_label)
    own.add_value("story.choices", "the texts of the choices", lambda: [choice.text for choice in choices()])
    own.add_value("story.buttons", "the texts of all buttons", lambda: [button.text for button in buttons()])
    own.add_value("story.waits_for", "line, choice, answer, screen or menu", waits_for)
