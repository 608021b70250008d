"""`modproof deps`, with local repositories and a stand-in for ContentDB."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from contentdb import ContentDb, zipped
from support import DEBIANS_MODS, SMALL_WORLD, Json, User, case, commit, contents, read


@pytest.fixture
def site(user: User) -> Iterator[ContentDb]:
    with ContentDb() as server:
        user.environ["MODPROOF_CONTENTDB"] = server.address
        yield server
        server.shutdown()


def library(name: str, version: int, depends: str = "") -> dict[str, str]:
    return {"mod.conf": f"name = {name}\ndepends = {depends}\n", "init.lua": f"{name} = {{ version = {version} }}"}


def needing(user: User, depends: str, *requires: Json) -> Path:
    mod = user.mod("", case("t", read("lib.version", "version"), env=SMALL_WORLD))
    user.files({"m/mod.conf": f"name = m\ndepends = {depends}\n"})
    user.files({"m/modproof.json": {"id": "m", "game": "luanti", "requires": requires}})
    return mod


def version_in_game(user: User, *flags: object) -> int:
    return int(user.run("m", *flags).passed().tests["t"]["values"]["version"])


def lock_of(mod: Path) -> Json:
    return json.loads((mod / "modproof.lock").read_text())["addons"]


def test_a_repository_is_fetched_and_stays_at_its_commit(user: User) -> None:
    source = user.root / "sources/some name"
    first = commit(source, library("lib", 1))
    mod = needing(user, "default", {"id": "lib", "git": str(source), "ref": "main"})
    user.files({f"lib/{name}": text for name, text in library("lib", 3).items()})
    assert "modproof deps" in user.call("run", mod).text
    user.call("deps", mod).passed()
    assert lock_of(mod)["lib"]["commit"] == first and version_in_game(user) == 1

    commit(source, library("lib", 2))
    shutil.rmtree(user.home / ".local/share/modproof")
    assert "modproof deps" in user.call("run", mod).text
    user.call("deps", mod).passed()
    assert version_in_game(user, "--addon-path", user.work) == 1
    user.call("deps", mod, "--update").passed()
    assert version_in_game(user) == 2


def test_a_dependency_names_a_folder_from_its_own_source(user: User) -> None:
    manifest = json.dumps({"id": "outer", "game": "luanti", "requires": [{"id": "lib", "git": "../lib"}]})
    commit(user.root / "sources/outer", {**library("outer", 1), "modproof.json": manifest})
    commit(user.root / "sources/lib", library("lib", 4))
    user.call("deps", needing(user, "", {"id": "outer", "git": "../../sources/outer"})).passed()
    assert version_in_game(user) == 4
    commit(user.root / "deep", {"sub/init.lua": ""})
    assert "in a subfolder" in user.call("deps", needing(user, "", {"id": "sub", "git": "../../deep"})).err


def test_contentdb_gives_what_fits_the_engine_with_all_that_it_needs(user: User, site: ContentDb) -> None:
    site.release("ann/fork", library("lib", 7), provides="lib")
    site.release("bob/lib", library("lib", 1, "default, inner"))
    site.release("bob/lib", library("lib", 2), needs=(9, 0))
    members = {f"inner/{name}": text for name, text in library("inner", 1).items()}
    site.release("cat/bundle", {"modpack.conf": "name = bundle", **members}, provides="inner")
    mod = needing(user, "default, lib")
    assert [entry["source"] for entry in user.json("deps", mod)] == ["cat/bundle, release 4", "bob/lib, release 2"]
    site.requests.clear()
    assert version_in_game(user) == 1
    user.call("deps", mod).passed()
    assert not site.requests

    site.packages[1].releases[2] = zipped(library("lib", 666)), ()
    shutil.rmtree(user.home / ".local/share/modproof")
    before = contents(mod)
    refused = user.call("deps", mod)
    assert refused.code == 2 and "has other bytes" in refused.err and contents(mod) == before


def test_a_copy_on_this_machine_is_locked_only_on_request(user: User, site: ContentDb) -> None:
    files = contents(DEBIANS_MODS / "moreores")
    site.release("calinou/moreores", {str(name): data for name, data in files.items()})
    mod = needing(user, "moreores")
    assert "is not locked" in user.call("deps", mod).passed().err and not (mod / "modproof.lock").exists()
    user.call("deps", mod, "--all").passed()
    assert list(lock_of(mod)) == ["moreores"]


def test_what_cannot_be_told_or_had_is_named(user: User, site: ContentDb) -> None:
    site.release("ann/a", library("twice", 1), provides="twice")
    site.release("bob/b", library("twice", 1), provides="twice")
    site.release("bob/late", library("late", 1), needs=(9, 0))
    for name, message in (("twice", "ann/a, bob/b"), ("late", "no release for version"), ("nil", "no package")):
        result = user.call("deps", needing(user, name))
        assert result.code == 2 and message in result.err and not (user.work / "m/modproof.lock").exists()


@pytest.mark.parametrize(
    "entry", [{"git": "--upload-pack=touch x"}, {"git": "ext::sh -c 'touch x'"}, {"git": "../r", "ref": "--all"}]
)
def test_no_address_becomes_a_command(user: User, entry: Json) -> None:
    result = user.call("deps", needing(user, "", {"id": "lib", **entry}))
    assert result.code == 2 and "modproof.json:1" in result.err and not list(user.root.rglob("x"))


def test_a_repository_brings_no_file_of_the_users(user: User) -> None:
    source = user.root / "source"
    source.mkdir()
    (source / "secret").symlink_to(user.home)
    commit(source, library("lib", 1))
    result = user.call("deps", needing(user, "", {"id": "lib", "git": str(source)}))
    assert result.code == 2 and "leads out of the repository" in result.err
    assert not list((user.home / ".local/share/modproof/deps").iterdir())


def test_a_tag_and_an_addon_for_another_game(user: User) -> None:
    source = user.root / "source"
    commit(source, {"mod.lua": "lib = { version = 1 }"})
    subprocess.run(["git", "-C", source, "tag", "v1"], check=True)
    commit(source, {"mod.lua": "lib = { version = 2 }"})
    mod = user.love_mod("", case("t", read("lib.version", "version")))
    manifest = json.loads((mod / "modproof.json").read_text())
    user.files({"m/modproof.json": {**manifest, "requires": [{"id": "lib", "git": source.as_uri(), "ref": "v1"}]}})
    user.call("deps", mod).passed()
    assert version_in_game(user) == 1
