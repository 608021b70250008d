"""No broken addon passes. scripts/mutate runs every mutant, and CI a seeded sample."""

import os
import random
from pathlib import Path

import pytest
from mutants import FOR_ALL, SUBJECTS
from support import Json, Result
from windows_mutants import STAND_IN_SUBJECTS

SEED = int(os.environ.get("MODPROOF_MUTANT_SEED", 1))
BREAKS = {name: subject.breaks | FOR_ALL for name, subject in {**SUBJECTS, **STAND_IN_SUBJECTS}.items()}
MUTANTS = [(name, how) for name, breaks in BREAKS.items() for how in breaks]
CHOSEN = MUTANTS if "MODPROOF_ALL_MUTANTS" in os.environ else random.Random(SEED).sample(MUTANTS, 20)


def marked(name: str, *more: str) -> Json:
    return pytest.param(name, *more, marks=[pytest.mark.conda] * (name == "digger"))


def run_of(request: pytest.FixtureRequest, name: str, how: str = "") -> Result:
    user = request.getfixturevalue("user" if name in SUBJECTS else "on_linux")
    folder, *flags = [SUBJECTS[name].lay_out(user)] if name in SUBJECTS else STAND_IN_SUBJECTS[name].lay_out(user)
    if not how:
        return user.run(folder, *flags)
    BREAKS[name][how](Path(str(folder)), random.Random(f"{SEED} {name} {how}"))
    return user.call("run", folder, *flags)


@pytest.mark.parametrize("name", map(marked, BREAKS))
def test_the_unbroken_addon_passes(request: pytest.FixtureRequest, name: str) -> None:
    run_of(request, name).passed()


@pytest.mark.parametrize("name, how", [marked(*mutant) for mutant in CHOSEN])
def test_a_mutant_does_not_pass(request: pytest.FixtureRequest, name: str, how: str) -> None:
    result = run_of(request, name, how)
    assert result.code in (1, 2), result.text
    if how.endswith(" frame"):
        assert "mutant" in result.out, result.text
