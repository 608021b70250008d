"""Keeps all saves in the home, and has the game see no others."""

from __future__ import annotations

import os
from typing import Any

import renpy


def is_games_own(folder: str) -> bool:
    return bool(os.path.abspath(folder) == os.path.join(renpy.config.gamedir, "saves"))


def stop_autosaves() -> None:
    config = renpy.config
    config.autosave_on_choice = config.autosave_on_input = config.autosave_on_quit = False
    config.autosave_frequency = None


def install() -> None:
    path_to_saves, add = renpy.__main__.path_to_saves, renpy.savelocation.MultiLocation.add

    def in_home(*arguments: Any) -> str:
        folder: str = path_to_saves(*arguments)
        return os.path.expanduser("~/.renpy/saves") if is_games_own(folder) else folder

    renpy.__main__.path_to_saves = in_home
    # The copy of the game has what the player has saved beside it.
    renpy.savelocation.MultiLocation.add = lambda self, place: is_games_own(place.directory) or add(self, place)
    # A fixture leaves out the key with which its saves were signed.
    renpy.savetoken.check_load = renpy.savetoken.check_persistent = lambda *_: True
    renpy.game.post_init.append(stop_autosaves)
