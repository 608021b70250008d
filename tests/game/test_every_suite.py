"""Every suite runs, or the run says why not and is not green."""

import json

import pytest
from support import SMALL_WORLD, User, case, suite_of

pytestmark = pytest.mark.quick

FAILS = suite_of(case("fails", env=SMALL_WORLD, checks=[{"log": "NEVER"}]))


def assert_no_verdict(user: User, out: str) -> None:
    report = json.loads((user.work / out / "report.json").read_text())
    assert (report["exit_code"], report["tests"]) == (2, [])
    assert "<error" in (user.work / out / "junit.xml").read_text()


@pytest.mark.parametrize(
    "name", ["b.Test.json", "c.test.JSON", "d.tests.json", "e.test.json.txt", "f_test.json", "g.test.jsn"]
)
def test_a_name_that_is_nearly_right_is_refused(user: User, name: str) -> None:
    user.files({f"m/tests/{name}": FAILS})
    result = user.call("run", user.mod(""))
    assert result.code == 2 and f"{name}: error" in result.err


def test_a_folder_that_cannot_be_read_is_refused(user: User) -> None:
    user.files({"m/tests/more/b.test.json": FAILS})
    user.mod("")
    user.become_ordinary()
    (user.work / "m/tests/more").chmod(0)
    result = user.call("run", "m")
    (user.work / "m/tests/more").chmod(0o700)
    assert result.code == 2 and "tests/more" in result.err


@pytest.mark.parametrize("bundle, member", [("modpack.conf", "a"), ("game.conf", "mods/a")])
def test_the_suites_of_members_run_beside_the_first_test(user: User, bundle: str, member: str) -> None:
    env = {**SMALL_WORLD, **({"game": "r"} if bundle == "game.conf" else {})}
    user.files({f"r/{bundle}": ""})
    user.mod("", case("fails", env=env, checks=[{"log": "NEVER"}]), name=f"r/{member}")
    user.call("init", "r").passed()
    assert user.run("r").statuses == {"fails": "fail", "loads_and_runs": "pass"}


@pytest.mark.parametrize("words", [["-t", "smoke", "-t", "slwo"], ["--id", "ok", "--id", "slwo"], ["--slwo"]])
def test_a_slip_is_refused_and_leaves_no_earlier_verdict(user: User, words: list[str]) -> None:
    mod = user.mod("", case("ok", env=SMALL_WORLD, tags=["smoke"]))
    user.call("run", mod, "--out", "out").passed()
    result = user.call("run", mod, "--out", "out", *words)
    assert result.code == 2 and "slwo" in result.err
    assert_no_verdict(user, "out")


def test_merge_refuses_shards_of_different_content(user: User) -> None:
    mod = user.mod("answer = 42", case("a", env=SMALL_WORLD), case("b", env=SMALL_WORLD))
    first, second = (user.run(mod, "--shard", f"{number}/2").folder for number in (1, 2))
    user.call("merge", first, second, "--out", "all").passed()
    assert user.call("merge", first, second, "--out", "").code == 2 and not (user.work / "report.json").exists()
    (mod / "init.lua").write_text("answer = 43")
    result = user.call("merge", first, user.run(mod, "--shard", "2/2").folder, "--out", "all")
    assert result.code == 2 and "different content" in result.err
    assert_no_verdict(user, "all")
