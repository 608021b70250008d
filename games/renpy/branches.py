"""For `explore`: every choice is taken once, and again wherever the store differs."""

from __future__ import annotations

import hashlib
from typing import Any

import renpy

from modproof import adapters

from . import story

GO_ON = {"advance": True}
MOST_STEPS = 400
ACTIONS = [
    {"advance": {"one_of": [1, 3, True]}},
    {"choose": {"one_of": [1, 2, 3]}},
    [GO_ON, {"choose": {"one_of": [1, 2, 3]}}],
    {"rollback": {"one_of": [1, 3]}},
    [{"save": "explore"}, {"advance": 1}, {"load": "explore"}],
]


def state_of_store() -> str:
    """Of the variables that the story has set."""
    store = renpy.python.store_dicts["store"]
    names = sorted(name for name in store.ever_been_changed if not name.startswith("_"))
    values = [(name, store.get(name)) for name in names if isinstance(store.get(name), (int, float, str))]
    return hashlib.sha256(repr(values).encode()).hexdigest()[:6]


def next_steps() -> dict[str, dict[str, Any]]:
    if story.waits_for() == "answer":
        field = next(iter(story.text_inputs()), None)
        letters = "Ann" if field is None or not field.allow else field.allow
        return {"answer": {"answer": letters[: min(3, getattr(field, "length", None) or 3)]}}
    texts = [choice.text for choice in story.choices()]
    return {
        text or f"choice {number}": {"choose": text if text and texts.count(text) == 1 else number}
        for number, text in enumerate(texts, 1)
    }


def explore(_addons: list[str], done: dict[str, Any] | None = None) -> dict[str, Any]:
    reached = ["label." + name for name in sorted(story.reached)]
    if done is None:
        return {
            "trials": [{"name": "the start", "steps": [GO_ON]}],
            "goals": ["label." + name for name in story.labels],
            "reached": reached,
            "env": {},
            "actions": ACTIONS,
        }
    node = renpy.game.script.lookup(renpy.game.context().current)
    trials, known = [], []
    for text, step in next_steps().items() if len(done["steps"]) < MOST_STEPS else ():
        name = f"{node.filename}:{node.linenumber} {text}".replace("\n", " ")
        again = f"{name}, with the store {state_of_store()}"
        trial = {"name": name, "steps": [*done["steps"], step, GO_ON]}
        if f"\n{name}\n" in done["known"]:
            trial.update(name=again, family="choices with another store")
        if f"\n{again}\n" not in done["known"]:
            trials.append(trial)
            known += [name, again]
    stuck = [f"what follows the screen at {node.filename}:{node.linenumber}, which has no choice"]
    not_reached = stuck if story.waits_for() == "screen" else []
    return {"trials": trials, "known": known, "reached": reached, "not_reached": not_reached}


def install() -> None:
    adapters.own().add_command("adapter.explore", "", explore)
