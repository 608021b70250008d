import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from support import User, eventually


@pytest.fixture
def user() -> Iterator[User]:
    """Every test also checks that no process and no sandbox is left behind."""
    root = Path(tempfile.mkdtemp(prefix="modproof test é "))
    person = User(root)
    try:
        yield person
        person.call("stop")
        eventually(lambda: not person.processes() and not list(person.temp.iterdir()), 10)
    finally:
        shutil.rmtree(root, ignore_errors=True)
