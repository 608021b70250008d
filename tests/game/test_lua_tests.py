"""Tests that are written in Lua alone."""

from support import DEBIANS_MODS, MR_RESCUE, SMALL_WORLD, User, case

GENERATED = """
for _, wood in ipairs({ "wood", "pine_wood", "stone" }) do
  modproof.test(wood .. " burns", { tags = { "fire" }, env = { radius = 1 } }, function(t)
    local fuel = core.get_craft_result({ method = "fuel", width = 1, items = { "default:" .. wood } })
    t.equal({ burns = fuel.time > 0, by = { "m" } }, { burns = true, by = { m.name } })
  end)
end
"""


def lua_mod(user: User, tests: str, source: str = 'm = { name = "m" }') -> str:
    user.files({"m/mod.conf": "name = m\n", "m/init.lua": source, "m/tests/a.test.lua": tests})
    return "m"


def test_generated_tests_run_and_a_failure_shows_both_values_and_the_line(user: User) -> None:
    result = user.run(lua_mod(user, GENERATED))
    assert result.statuses == {"wood burns": "pass", "pine_wood burns": "pass", "stone burns": "fail"}, result.text
    [failure] = result.tests["stone burns"]["failures"]
    assert failure["check"] == "a.test.lua:5"
    assert "burns = true" in failure["expected"] and "burns = false" in failure["actual"]
    assert failure["differences"] == ["at .burns: expected true, got false"]
    assert all(part in result.out for part in ("a.test.lua:5", "burns: expected true, got false"))
    again = user.shell(result.tests["stone burns"]["command"])
    assert again.returncode == 1 and "0 passed, 1 failed" in again.stdout, again.stderr


def test_ids_tags_and_shards_choose_among_them(user: User) -> None:
    mod = lua_mod(user, GENERATED + 'it("is quick #smoke", function() assert.is_true(true) end)')
    assert list(user.run(mod, "--id", "wood burns").passed().tests) == ["wood burns"]
    assert list(user.run(mod, "-t", "smoke").passed().tests) == ["is quick #smoke"]
    shards = [user.run(mod, "--shard", f"{index}/2") for index in (1, 2)]
    assert all(shard.tests for shard in shards) and sum(len(shard.tests) for shard in shards) == 4
    assert "3 passed, 1 failed" in user.call("merge", *(shard.folder for shard in shards), "--out", "all").out


def test_the_list_follows_the_mod_and_is_not_needed_for_a_plan(user: User) -> None:
    mod = lua_mod(user, "for _, name in ipairs(m) do it(name, function() end) end", 'm = { "one" }')
    assert list(user.run(mod).passed().tests) == ["one"]
    user.files({"m/init.lua": 'm = { "two" }', "nowhere/.keep": ""})
    assert list(user.run(mod).passed().tests) == ["two"]
    user.files({"m/init.lua": 'm = dofile(core.get_modpath("m") .. "/.names")'})
    for name in ("three", "four"):
        user.files({"m/.names": f'return {{ "{name}" }}'})
        assert list(user.run(mod).passed().tests) == [name]
    pack = user.pack(lambda game: game["program"].update(name="no-such-game", or_else=[]), game="luanti")
    assert "not listed yet" in user.call("plan", mod, "--game", pack).passed().out
    assert user.run(mod, "--game", pack).code == 2


BUSTED = """
local order
describe("a stack", function()
  local stack
  setup(function() order = { "setup" } end)
  before_each(function() stack = { 1 } table.insert(order, "outer") end)
  after_each(function() print("cleaned after " .. table.concat(order, " ")) end)

  describe("with two", function()
    before_each(function() table.insert(stack, 2) table.insert(order, "inner") end)
    it("holds both", function() assert.are.same({ 1, 2 }, stack) end)
    it("is not the same table", function() assert.are.equal({ 1, 2 }, stack) end)
  end)
  it("has busted's forms", function()
    assert.is_not_nil(stack)
    assert.truthy(stack[1])
    assert.is.falsy(stack[2])
    assert.has_error(function() error("no") end, "no")
    assert.has_no.errors(function() end)
    assert.is_near(1, 1.05, 0.1)
    assert.matches("^a", "abc")
    local called = spy.new(function() end)
    called(3)
    assert.spy(called).was.called_with(match.is_number())
    assert(#stack == 1)
  end)
  it("waits", function(t) t.frames(2) assert.equals(1, #stack) end)
  pending("grows")
end)
modproof.test("near", function(t) t.near({ x = 1 }, { x = 1.5 }, 0.1) end)
modproof.test("raises", function(t) t.raises(function() error("full") end, "full") end)
modproof.test("raises nothing", function(t) t.raises(function() end) end)
modproof.test("swallows", function(t) pcall(t.equal, 1, 2) end)
modproof.test("matches", function(t) t.matches("12 apples", "^%d+ pears") end)
"""
VERDICTS = {
    "a stack with two holds both": "pass",
    "a stack with two is not the same table": "fail",
    "a stack has busted's forms": "pass",
    "a stack waits": "pass",
    "a stack grows": "skipped",
    "near": "fail",
    "raises": "pass",
    "raises nothing": "fail",
    "swallows": "fail",
    "matches": "fail",
}


def check_busted(user: User, *words: object) -> None:
    result = user.run(*words)
    assert result.statuses == VERDICTS, result.text
    assert "a.test.lua:12" in result.tests["a stack with two is not the same table"]["reason"]
    assert "x: expected 1.5, got 1" in result.tests["near"]["reason"]


def test_busted_in_luanti(user: User) -> None:
    check_busted(user, lua_mod(user, BUSTED))
    failed = user.run("m", "--id", "a stack with two is not the same table")
    assert "cleaned after setup outer inner" in failed.log("a stack with two is not the same table")


def test_busted_in_love(user: User) -> None:
    manifest = {"id": "m", "game": "love", "game_dir": str(MR_RESCUE)}
    user.files({"m/modproof.json": manifest, "m/mod.lua": "", "m/tests/a.test.lua": BUSTED})
    check_busted(user, "m")


def test_busted_in_crawl(user: User) -> None:
    tests = BUSTED.replace("print(", "crawl.mpr(")
    user.files({"m/modproof.json": {"id": "m", "game": "crawl"}, "m/init.txt": "", "m/tests/a.test.lua": tests})
    check_busted(user, "m")


def test_graphics_are_found_by_running_and_never_in_a_comment(user: User) -> None:
    tests = """
    -- t.capture("x") and t.key("w")
    it("is alone", function() assert.same({}, core.get_connected_players()) end)
    it("looks", function(context) context["cap" .. "ture"]("view") end)
    it("has a player", { graphics = true }, function() assert.equal(1, #core.get_connected_players()) end)
    """
    result = user.run(lua_mod(user, tests)).passed()
    has_graphics = {batch["index"]: batch["graphics"] for batch in result.report["batches"]}
    assert [has_graphics[test["batch"]] for test in result.tests.values()] == [False, True, True]
    assert (result.folder / result.tests["looks"]["frames"]["view"]).is_file()


def test_a_test_that_a_suite_names_runs_only_there(user: User) -> None:
    user.mod("", case("by name", env=SMALL_WORLD, fn="named"))
    user.files({"m/tests/b.test.lua": 'it("named", function() end) it("unnamed", function() error("runs") end)'})
    assert user.run("m").statuses == {"by name": "pass", "unnamed": "fail"}


def test_a_file_that_cannot_be_listed_is_an_error_and_the_others_run(user: User) -> None:
    files = {
        "syntax": ("it(", "syntax.test.lua:1:"),
        "raises": ('it("a", function() end) error("at the top")', "raises.test.lua:1: at the top"),
        "empty": ("-- later", "declares no test"),
        "twins": ('modproof.test("a", print) modproof.test("a", print)', "another test has the name a"),
        "option": ('it("a", { tag = { "x" } }, print)', 'did you mean "tags"'),
    }
    lua_mod(user, 'it("runs", function() end) it("env", { env = { radius = "wide" } }, print)')
    user.files({f"m/tests/{name}.test.lua": text for name, (text, _) in files.items()})
    result = user.run("m")
    assert result.code == 2 and result.statuses["runs"] == "pass"
    assert "env.radius" in result.tests["env"]["reason"]
    for name, (_, reason) in files.items():
        test = result.tests[f"{name}.test.lua"]
        assert test["status"] == "error" and reason in test["reason"]


def test_each_ore_of_a_strangers_mod_gets_a_test(user: User) -> None:
    mod = user.copy_of(DEBIANS_MODS / "moreores", "moreores")
    tests = """
    for name in pairs(core.registered_craftitems) do
      local ore = name:match("^moreores:(.*)_lump$")
      if ore then
        it(ore .. " smelts", function(t)
          local made = core.get_craft_result({ method = "cooking", width = 1, items = { name } })
          t.equal(made.item:get_name(), "moreores:" .. ore .. "_ingot")
        end)
      end
    end
    """
    user.files({"moreores/tests/ores.test.lua": tests})
    assert sorted(user.run(mod).passed().tests) == ["mithril smelts", "silver smelts"]
    with (mod / "init.lua").open("a") as source:
        source.write('\ncore.clear_craft({ type = "cooking", recipe = "moreores:silver_lump" })\n')
    assert user.run(mod).statuses == {"mithril smelts": "pass", "silver smelts": "fail"}


def test_the_type_definitions_name_all_that_a_test_gets(user: User) -> None:
    definitions = user.call("schema", "lua").passed().out
    tests = 'it("names", function(t) for name in pairs(t) do print("t has " .. name) end end)'
    result = user.run(lua_mod(user, tests)).passed()
    names = [line.split("t has ")[1] for line in result.log("names").splitlines() if "t has " in line]
    assert len(names) > 15 and [name for name in names if f"---@field {name} " not in definitions] == []


NO_PASSES = """
local helper = require("helper")
it("uses a helper", function() helper.check(1) end)
it("fails in a helper", function() require("tests.helper").check(2) end)
it("same", function() end)
it("same", function() end)
it("same (2)", function() error("runs") end)
it("catches a step's check", function(t) pcall(t.step, { assert = { { log = "never" } } }) end)
it("misspells", { expect_fail = "known" }, function() assert.are.eqaul(1, 2) end)
it("fails in a callback", function(t) core.after(0.1, function() t.equal(1, 2) end) end)
it("ends the game", function() core.request_shutdown() end)
it("raises a table", function() error({ code = 3 }) end)
it("hands false over", function() return false end, function(t, before) t.equal(before, false) end)
"""


def test_what_fails_in_a_corner_is_no_pass(user: User) -> None:
    optional = 'it("listed", { addons = { "m", "other" } }, print) if other then it("unlisted", print) end'
    helper = "return { check = function(value) assert.are.equal(1, value) end }"
    user.files({"m/tests/helper.lua": helper, "m/tests/b.test.lua": optional})
    user.files({"other/mod.conf": "name = other", "other/init.lua": "other = true"})
    result = user.run(lua_mod(user, NO_PASSES))
    passed = [name for name, status in result.statuses.items() if status == "pass"]
    assert passed == ["uses a helper", "same", "same (2)", "hands false over"], result.text
    for name, reason in {
        "same (2) (2)": "runs",
        "fails in a callback": "a.test.lua:10: expected 2, got 1",
        "ends the game": "the game quit",
        "raises a table": "{ code = 3 }",
        "listed": "declares 2 tests, and only 1 were listed",
    }.items():
        assert reason in result.tests[name]["reason"]


def test_a_file_of_many_tests_runs_once_and_touches_no_other(user: User) -> None:
    many = """
    rawset(_G, "runs", (rawget(_G, "runs") or 0) + 1)
    for i = 1, 201 do it("t" .. i, function(t) t.equal({ runs, i % 201 }, { 1, i }) end) end
    """
    user.files({"m/tests/b.test.lua": 'it("apart", function() assert.is_nil(rawget(_G, "runs")) end)'})
    result = user.run(lua_mod(user, many), "-j1")
    assert [name for name, status in result.statuses.items() if status != "pass"] == ["t201"]
    assert result.report["game_starts"] == 2


def test_a_late_check_in_a_helper_counts(user: User) -> None:
    helper = "return function(t, value) core.after(10, function() t.equal(value, 1) end) end"
    tests = 'for value = 1, 2 do modproof.test("t" .. value, function(t) require("helper")(t, value) end) end'
    user.files(
        {"m/mod.conf": "name = m", "m/init.lua": "", "m/tests/helper.lua": helper, "m/tests/a.test.lua": tests}
    )
    assert user.run("m").statuses == {"t1": "pass", "t2": "fail"}
