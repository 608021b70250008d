"""No broken addon passes. scripts/mutate runs every mutant, and CI a seeded sample."""

import os
import random

import pytest
from mutants import FOR_ALL, MUTANTS, SUBJECTS
from support import User

SEED = int(os.environ.get("MODPROOF_MUTANT_SEED", 1))
CHOSEN = MUTANTS if "MODPROOF_ALL_MUTANTS" in os.environ else random.Random(SEED).sample(MUTANTS, 20)


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_unbroken_addon_passes(user: User, name: str) -> None:
    user.run(SUBJECTS[name].lay_out(user)).passed()


@pytest.mark.parametrize("name, how", CHOSEN)
def test_a_mutant_does_not_pass(user: User, name: str, how: str) -> None:
    folder = SUBJECTS[name].lay_out(user)
    {**SUBJECTS[name].breaks, **FOR_ALL}[how](folder, random.Random(f"{SEED} {name} {how}"))
    result = user.call("run", folder)
    assert result.code in (1, 2), result.text
    if how.endswith(" frame"):
        assert "mutant" in result.out, result.text
