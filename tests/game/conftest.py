import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from pages import Browser
from support import User, eventually, need_namespaces
from wine import WineUser, boot_prefix


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """A long test runs only if it is asked for, by its mark or by its name."""
    if "long" not in config.option.markexpr and not config.option.keyword:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]


def checked(person: User) -> Iterator[User]:
    """Every test also checks that no process and no sandbox is left behind."""
    try:
        yield person
        person.call("stop")
        eventually(lambda: not person.processes() and not list(person.temp.iterdir()), 10)
    finally:
        person.close()
        shutil.rmtree(person.root, ignore_errors=True)


def new_root() -> Path:
    return Path(tempfile.mkdtemp(prefix="modproof test é "))


@pytest.fixture
def user() -> Iterator[User]:
    yield from checked(User(new_root()))


@pytest.fixture
def browser() -> Iterator[Browser]:
    """No script may have raised an error, or been stopped by the page's policy."""
    need_namespaces("Chromium's own sandbox")
    with Browser() as chromium:
        yield chromium
        assert not chromium.get_log("browser")


@pytest.fixture(scope="session")
def model_prefix() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield boot_prefix(Path(folder))


@pytest.fixture(scope="session")
def display() -> Iterator[str]:
    words = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def on_linux(model_prefix: Path) -> Iterator[User]:
    yield from checked(WineUser(new_root(), model_prefix, None))


@pytest.fixture
def on_windows(model_prefix: Path, display: str) -> Iterator[User]:
    yield from checked(WineUser(new_root(), model_prefix, display))


@pytest.fixture(params=["on_linux", "on_windows"])
def either(request: pytest.FixtureRequest) -> WineUser:
    return request.getfixturevalue(request.param)
