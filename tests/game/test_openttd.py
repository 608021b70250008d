"""The pack `openttd`."""

import struct
from pathlib import Path

import pytest
from support import EXAMPLES, User, case, command, read, suite_of, wait_ms
from systems import move_to

WORLD = {"kind": "world"}
TEST = "founds_a_town_each_year"


@pytest.mark.parametrize("release", ["", "trixie"])
def test_the_example_passes_twice_alike_and_fails_without_its_mod(user: User, release: str) -> None:
    example = (move_to(user, release) if release else user).copy_of(EXAMPLES / "new-towns", "towns")
    first, second = (user.run(example, "--deny-warnings").passed().tests[TEST] for _ in range(2))
    assert first["values"] == second["values"] and first["values"]["people"] > 0
    suite = example / "tests/towns.test.json"
    suite.write_text(suite.read_text().replace('"timeout_s"', '"addons": [], "timeout_s"'))
    assert user.run(example).statuses == {TEST: "fail"}


def change(file: Path, old: str, new: str) -> None:
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_init_knows_a_script_and_its_error_is_a_fault(user: User) -> None:
    script = user.copy_of(EXAMPLES / "new-towns", "towns")
    (script / "tests/towns.test.json").unlink()
    user.call("init", script).passed()
    user.run(script).passed()
    change(script / "main.nut", "this.Sleep(74);", "this.Sleep(74); this.Boom();")
    assert "'Boom' does not exist" in user.run(script).tests["runs_for_a_month"]["reason"]
    change(script / "info.nut", '"New Towns"', '"New\\n[misc]"')
    assert "may have only letters" in user.call("run", script).text


def test_an_ai(user: User) -> None:
    info = (
        (EXAMPLES / "new-towns/info.nut")
        .read_text()
        .replace("GSInfo", "AIInfo")
        .replace("RegisterGS", "RegisterAI")
    )
    main = 'class NewTowns extends AIController { function Start() { AILog.Info("at work"); for (;;) Sleep(99); } }'
    checks = [{"log": "at work"}, {"value": "count.companies", "is": 2}]
    tests = case("with", wait_ms(20_000), env=WORLD, checks=checks)
    user.files({"ai/info.nut": info, "ai/main.nut": main})
    user.files({"ai/tests/a.test.json": suite_of(tests, tests | {"id": "without", "addons": []})})
    assert user.run("ai").statuses == {"with": "pass", "without": "fail"}


def grf_of(*actions: bytes) -> bytes:
    """In the first container format: a count, and each action as a pseudo-sprite."""
    sprites = [struct.pack("<I", len(actions)), *actions]
    return b"".join(struct.pack("<HB", len(sprite), 0xFF) + sprite for sprite in sprites) + bytes(6)


def test_a_newgrf(user: User) -> None:
    name = b"\x08\x08MPT\x01Test\x00A test\x00"
    test = case("t", wait_ms(1000), command("call", "population"), read("date.year", "year"), env=WORLD)
    user.files({"g/tests/a.test.json": suite_of(test)})
    fatal = b"\x0b\x03\x7f\xffIt is broken\x00"
    for bytes_, passes in ((grf_of(name), True), (grf_of(name, fatal), False), (b"no NewGRF at all", False)):
        (user.work / "g/test.grf").write_bytes(bytes_)
        result = user.run("g")
        assert (result.code == 0) == passes, result.text
