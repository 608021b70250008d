"""`modproof bisect`."""

import json

import pytest
from pages import Browser
from support import DEBIANS_MODS, SMALL_WORLD, Json, User, case, suite_of, wait_ms

IS_LOW = [{"value": "core.level", "less_than": 2}]
RAISES = "core.level = (core.level or 0) + 1"
LOOKS = {"command": "console", "args": ["core.level = core.level or 0"]}


def bisect(user: User, *words: object, code: int = 1) -> Json:
    result = user.call("bisect", *words, "--out", "out", "--json")
    assert result.code == code, result.text
    return json.loads(result.out)


def mods(user: User, folder: str, count: int, **sources: str) -> list[str]:
    names = [f"m{number:02}" for number in range(count)]
    user.files({f"{folder}/{name}/init.lua": sources.get(name, "") for name in names})
    return names


@pytest.mark.long
def test_two_of_64_that_are_to_blame_only_together(user: User, browser: Browser) -> None:
    names = mods(user, "mods", 64, m17=RAISES, m62=RAISES)
    user.files({"a.test.json": suite_of(case("t", LOOKS, env=SMALL_WORLD, checks=IS_LOW, addons=names))})
    result = bisect(user, "a.test.json", "--id", "t", "--game", "luanti", "--addon-path", "mods")
    assert result["culprits"] == ["m17", "m62"] and result["game_starts"] <= 20
    browser.open(user.work / "out/index.html")
    assert "m17 and m62 together" in browser.texts("h1")[0] and "got 2" in browser.texts(".reason")[0]


def test_a_mod_of_a_modpack_keeps_its_dependencies_and_the_one_that_the_test_needs_is_not_blamed(
    user: User,
) -> None:
    mods(
        user,
        "p",
        12,
        m02="lib.break_it()",
        m05="own = { n = 1 }",
        m09="lib = { break_it = function() core.bad = 1 end }",
    )
    user.files({"p/modpack.conf": "", "p/m02/mod.conf": "depends = m09", "p/tests/init.lua": ""})
    user.files(
        {"p/tests/a.test.lua": 'modproof.test("t", function(t)\nlocal n = own.n\nt.equal(core.bad, nil)\nend)'}
    )
    result = bisect(user, "p", "--id", "t")
    assert result["culprits"] == ["m02"] and sorted(result["loaded"]) == ["m02", "m05", "m09"]


def test_a_test_that_fails_in_other_words_without_the_mod_that_it_needs(user: User) -> None:
    mods(user, "p", 5, m01="core.word = core.word or 'X'", m03="core.word = 'Y'")
    user.files({"p/modpack.conf": "", "p/m03/mod.conf": "depends = m01", "p/tests/init.lua": ""})
    user.files({"p/tests/a.test.lua": 'modproof.test("t", function(t) t.equal(core.word, "X") end)'})
    assert bisect(user, "p", "--id", "t")["culprits"] == ["m03"]


def test_among_real_mods_the_one_that_replaces_a_node(user: User) -> None:
    test = """local addons = { "m", "quartz", "mesecons", "moreblocks", "moreores", "xdecor" }
    modproof.test("t", { addons = addons }, function(t)
      t.equal(core.registered_aliases["stairs:slab_wood"], nil)
    end)"""
    user.files({"m/init.lua": "", "m/tests/a.test.lua": test})
    assert bisect(user, "m", "--id", "t", "--addon-path", DEBIANS_MODS)["culprits"] == ["moreblocks"]


def test_the_mod_under_test_can_be_to_blame_alone_or_with_another(user: User) -> None:
    names = mods(user, ".", 4, m01=RAISES)
    test = case("t", LOOKS, env=SMALL_WORLD, checks=IS_LOW, addons=["m", *names])
    assert bisect(user, user.mod(RAISES, test), "--id", "t")["culprits"] == ["m", "m01"]
    assert bisect(user, user.mod(f"{RAISES} {RAISES}", test), "--id", "t")["culprits"] == ["m"]


def test_a_mod_that_does_not_load(user: User) -> None:
    names = mods(user, ".", 6, m03="error('no')")
    mod = user.mod("", case("t", wait_ms(50), env=SMALL_WORLD, addons=["m", *names]))
    assert bisect(user, mod, "--id", "t")["culprits"] == ["m03"]


def test_none_is_blamed_for_a_test_that_passes_always_fails_or_is_unsteady(user: User) -> None:
    names = mods(user, ".", 3)
    tests = {"passes": "true", "fails": "false", "unsteady": "is_lucky()"}
    cases = [
        case(
            name, {"command": "console", "args": [line]}, env={**SMALL_WORLD, "trusted": "m"}, addons=["m", *names]
        )
        for name, line in tests.items()
    ]
    # The log is all that one repetition leaves to the next.
    source = """local open = core.request_insecure_environment().io.open
    function is_lucky() return not open("/proc/self/fd/1"):read("*a"):find("#2") end"""
    mod = user.mod(source, *cases)
    assert "passes" in bisect(user, mod, "--id", "passes", code=0)["conclusion"]
    assert "no addon at all" in bisect(user, mod, "--id", "fails", code=2)["conclusion"]
    assert "not fail every time" in bisect(user, mod, "--id", "unsteady", code=2)["conclusion"]
    assert "name one with --id" in user.call("bisect", mod).err
