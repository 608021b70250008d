"""A mod's tests for mtt run as they are, each with its own verdict, and without mtt."""

import shlex
from pathlib import Path

from support import Json, User

SUITE = """
local state = {}
mtt.register("sets up", function(callback) state.word = "kept"; callback() end)
mtt.register("raises", function() error("in the test") end)
mtt.register("reports", function(callback) callback("as a text"); callback() end)
mtt.register("raises later", function() core.after(1, function() error("in a job") end) end)
mtt.register("raises after its callback", function(callback) callback(); error("too late") end)
mtt.register("never ends", { timeout = 2, func = function() end })
mtt.register("is rejected", function()
  return { is_promise = true, next = function(_, _, reject) core.after(0, reject, "no luck") end }
end)
mtt.register("is resolved", function()
  return { is_promise = true, next = function(_, resolve) core.after(0, resolve) end }
end)
mtt.register("leans on the first", function(callback)
  core.after(3, function() assert(state.word == "kept", "alone"); callback() end)
end)
mtt.register("sets up", function(callback) callback() end)
"""
FAILURES = {
    "raises": "m.spec.lua:4: in the test",
    "reports": "m.spec.lua:5: as a text",
    "raises later": "m.spec.lua:6: in a job",
    "raises after its callback": "too late",
    "never ends": "it has not called its callback within 2 s",
    "is rejected": "no luck",
}
HELPERS = """
core.register_node("m:rock", {})
core.register_on_joinplayer(function(player) player:get_meta():set_int("visits", 1) end)
mtt.emerge_area(vector.new(500, 0, 0), vector.new(501, 1, 1))
mtt.register("the area is there", function(callback)
  callback(core.get_node(vector.new(500, 0, 0)).name ~= "air" and "not emerged")
end)
mtt.register_with_area("an area", { size = vector.new(3, 4, 5), emerged = true }, function(low, high, callback)
  assert(vector.equals(vector.subtract(high, low), vector.new(2, 3, 4)) and core.get_node(high).name == "air")
  callback()
end)
mtt.register("a player", function(callback)
  local ann = mtt.join_player("ann")
  assert(core.get_player_by_name("ann") == ann and core.get_connected_players()[1] == ann)
  assert(ann:get_meta():get_int("visits") == 1 and core.player_exists("ann"))
  ann:get_inventory():add_item("main", "m:rock 2")
  assert(ann:get_wielded_item():get_count() == 2)
  assert(mtt.leave_player("ann") and not core.get_player_by_name("ann") and not mtt.leave_player("ann"))
  callback()
end)
local names = core.get_worldpath() .. "/names.txt"
mtt.export_nodenames(names)
mtt.validate_nodenames(names)
mtt.validate_nodenames(core.get_modpath("m") .. "/old.txt")
mtt.check_recipes("m")
mtt.benchmark("unasked", function() error("it ran") end)
"""


def mod_with(user: User, suite: str, name: str = "m", depends: str = "", manifest: Json = None) -> Path:
    spec = f'core.get_modpath("{name}") .. "/m.spec.lua"'
    user.files(
        {
            f"{name}/mod.conf": f"name = {name}\ndepends = {depends}\noptional_depends = mtt\n",
            f"{name}/init.lua": f'if core.get_modpath("mtt") and mtt.enabled then dofile({spec}) end',
            f"{name}/m.spec.lua": suite,
        }
    )
    if manifest:
        user.files({f"{name}/modproof.json": {"id": name, "game": "luanti", **manifest}})
    return user.work / name


def check_verdicts(user: User) -> None:
    result = user.run(mod_with(user, SUITE))
    passes = ["sets up", "is resolved", "leans on the first", "sets up (2)"]
    assert result.statuses == dict.fromkeys(FAILURES, "fail") | dict.fromkeys(passes, "pass"), result.text
    for name, reason in FAILURES.items():
        assert reason in result.tests[name]["reason"]
    assert "after tests that failed: raises, reports)" in result.tests["raises later"]["reason"]

    again = shlex.split(result.tests["leans on the first"]["command"])
    assert user.run(*again[2:]).statuses == {"leans on the first": "pass"}


def check_helpers(user: User) -> None:
    user.files({"m/old.txt": "m:rock\nm:gone\n"})
    result = user.run(mod_with(user, HELPERS))
    reasons = {name: test["reason"] for name, test in result.tests.items() if test["status"] != "pass"}
    assert len(result.tests) == 7, result.text
    assert list(reasons) == ["nodename_check (2)", "recipe check for mod 'm'"]
    assert "names: m:gone" in reasons["nodename_check (2)"]
    assert "no recipe: m:rock" in reasons["recipe check for mod 'm'"]


def test_each_test_has_its_own_verdict_and_may_lean_on_those_before_it(user: User) -> None:
    check_verdicts(user)


def test_a_suite_can_ask_for_a_world_for_each_test(user: User) -> None:
    mod = mod_with(user, SUITE, manifest={"settings": {"mtt": {"mtt_share_world": False}}})
    result = user.run(mod, "--id", "sets up", "--id", "leans on the first")
    assert result.statuses == {"sets up": "pass", "leans on the first": "fail"}
    assert "alone" in result.tests["leans on the first"]["reason"]


def test_the_helpers_of_mtt(user: User) -> None:
    check_helpers(user)


def test_a_failure_that_comes_after_the_callback_still_counts(user: User) -> None:
    suite = 'mtt.register("late", function(callback) callback(); core.after(1, callback, "second thoughts") end)'
    result = user.run(mod_with(user, suite))
    assert result.code == 1 and "second thoughts, after the test late had ended" in result.out


def test_only_the_tests_of_the_mod_run_and_its_other_tests_get_no_mtt(user: User) -> None:
    mod_with(user, 'mtt.register("theirs", function() error("not ours") end)', name="library")
    user.files({"mtt/mod.conf": "name = mtt\n", "mtt/init.lua": 'error("the installed one")'})
    own = 'modproof.test("same name", function(t) t.equal(core.get_modpath("mtt"), nil) end)'
    user.files({"m/tests/own.test.lua": own})
    mod = mod_with(user, 'mtt.register("same name", function(callback) callback() end)', depends="library")
    tests = user.run(mod).passed().report["tests"]
    assert [(test["suite"], test["id"]) for test in tests] == [("own", "same name"), ("mtt", "same name")]
    assert "theirs" in user.call("plan", ".").passed().out


def test_a_suite_that_the_mod_never_loads_is_no_pass(user: User) -> None:
    mod = mod_with(user, SUITE)
    (mod / "init.lua").write_text("")
    result = user.run(mod)
    assert result.code == 2 and "registers none while it loads" in result.text
    (mod / "m.spec.lua").unlink()
    assert "there are no tests in" in user.run(mod).err
