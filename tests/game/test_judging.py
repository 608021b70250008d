"""What is judged is what the game has, and every check could have failed."""

import random
import subprocess

from support import Json, User, case, command, read, suite_of

NO_MAP = {"kind": "none"}
ODD_VALUES = """m = { n = 1, x = 0/0, y = 0/0, f = print, g = error }
m.a, m.b = {{{{{{{{{{1}}}}}}}}}}, {{{{{{{{{{2}}}}}}}}}}"""
VOID_TESTS = """modproof.test("typo", function(t) t.expct(true) end)
modproof.test("two", function(t) t.expect(1, 2) end)
modproof.test("answers", function() return false end)
"""
LUA_53_GAME = """#include <unistd.h>
void* luaL_newstate(void); void luaL_openlibs(void*); int luaL_loadstring(void*, const char*);
int lua_pcallk(void*, int, int, int, long, void*);
int main(void) {
  void* state = luaL_newstate();
  luaL_openlibs(state);
  luaL_loadstring(state, "engine = {}; id = 76561198000000001; other = id + 1");
  lua_pcallk(state, 0, 0, 0, 0, 0);
  for (;;) usleep(16667);
}
"""
# Neighbours in this list are easily taken for each other.
SCALARS = r"""0 -0.0 1 "1" 1.0 "1.0" 0.1 0.1+2^-56 0.3 0.1+0.2 2^53 2^53+2 2^63 2^63+2048 1e300
1e300*(1+2^-52) 2^-1074
140739635871745 140739635871746 1/0 "inf" -1/0 0/0 "nan" true "true" false "false" "" "\0" "a" "a\0" "a\0b" "\200"
"\201" "\\xC8" "\239\191\189" "\239\183\144" "\239\183\144nnan" "é" "e\204\129" "\237\160\128" "<function>"
""".split()
SAME = """function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do if not same(value, b[key]) then return false end end
  for key in pairs(b) do if a[key] == nil then return false end end
  return true
end
"""


def judging(name: str, check: Json, *steps: Json, **more: Json) -> Json:
    return case(name, *steps, env=NO_MAP, checks=[check], **more)


def test_a_check_that_could_not_fail_says_what_to_write(user: User) -> None:
    expected = [
        (judging("nan", {"value": "m.x", "equals": "m.y"}), "nan cannot be compared"),
        (judging("deep", {"value": "m.a", "equals": "m.b"}), "compare a part"),
        (judging("functions", {"value": "m.f", "equals": "m.g"}), "<function> cannot be compared"),
        (judging("itself", {"value": "m.n", "equals": "m.n"}), "compared with itself"),
        (judging("mangled", {"log": "\bERROR\b", "max": 0}), r"write \\b"),
        (judging("any_count", {"log": "x", "min": 0}), "cannot fail"),
        (judging("unsampled", {"series": "v", "reaches": 1}, expect_fail="bug"), "add a sample step"),
        (case("console", command("console", "m.n == 2"), env=NO_MAP), "false"),
        (case("why", command("console", "false, 'no room'"), env=NO_MAP), "no room"),
        (case("two", env=NO_MAP, fn="two"), "write t.equal(a, b)"),
        (case("answers", env=NO_MAP, fn="answers"), "it answered false"),
        (case("typo", env=NO_MAP, fn="typo", expect_fail="bug"), "expct"),
    ]
    known_bug = judging("known_bug", {"value": "m.n", "is": 2}, expect_fail="bug")
    mod = user.mod(ODD_VALUES, known_bug, *(test for test, _ in expected))
    user.files({"m/tests/a.test.lua": VOID_TESTS})
    result = user.run(mod)
    assert [name for name, status in result.statuses.items() if status == "pass"] == ["known_bug"]
    for test, advice in expected:
        assert advice in result.tests[test["id"]]["reason"]


def test_patterns_are_perls_on_whole_lines_of_text(user: User) -> None:
    found = [r"can\'t load", r"load \<sword\>", "(?i)échec", "Gr[uü]ße", "caf.$", r"m: \w+ ÉCHEC", "x CORRUPT$"]
    tests = [judging(f"p{index}", {"log": pattern, "count": 1}) for index, pattern in enumerate(found)]
    source = 'print("can\'t load <sword>") print("m: Grüße ÉCHEC café") print(("x"):rep(70000) .. " CORRUPT")'
    user.run(user.mod(source, *tests, judging("absent", {"log": "caf[äö]", "max": 0}))).passed()


def test_nodes_at_near_places_are_told_apart(user: User) -> None:
    steps = [
        {"set": {"node[1,0,0]": "default:chest", "node[2,0,0]": "default:chest"}},
        command("instance-get", "default:chest", 1, "pos", to="second"),
    ]
    user.run(
        user.mod("", case("t", *steps, env={"kind": "world"}, checks=[{"value": "second.x", "is": 2}]))
    ).passed()


def test_integers_keep_all_64_bits(user: User) -> None:
    pack = {
        "schema": 1,
        "id": "l53",
        "program": {"name": "game"},
        "launch": {},
        "saves": "{home}/saves",
        "frame": {"on": "sleep"},
        "lua": {"engine": "engine"},
        "environments": {"none": {}},
    }
    tests = [
        judging("same", {"value": "id", "is": 76561198000000001}),
        judging("next", {"value": "id", "equals": "other"}),
        judging("less", {"value": "id", "less_than": "other"}),
        judging("set", {"value": "id", "equals": "other"}, {"set": {"id": 76561198000000002}}),
    ]
    user.files({"game.c": LUA_53_GAME, "pack/game.json": pack, "a.test.json": suite_of(*tests)})
    subprocess.run(["cc", "game.c", "-l:liblua5.3.so.0", "-o", "game"], cwd=user.work, check=True)
    result = user.run("a.test.json", "--game", "pack/", "--game-dir", ".")
    assert result.statuses == {"same": "pass", "next": "fail", "less": "pass", "set": "pass"}


def test_what_is_drawn_into_a_canvas_is_never_skipped(user: User) -> None:
    game = """map, n = love.graphics.newCanvas(8, 8), 0
        function love.update()
          n = n + 1
          if n == 10 then map:renderTo(function() love.graphics.rectangle("fill", 0, 0, 8, 8) end) end
        end
        function red() return (map:newImageData():getPixel(5, 5)) end"""
    steps = [command("call", "red", to="a"), {"wait": {"frames": 30}}, command("call", "red", to="b")]
    test = case("t", *steps, checks=[{"value": "a", "is": 0}, {"value": "b", "is": 1}])
    user.files({"g/main.lua": game, "a.test.json": suite_of(test)})
    user.run("a.test.json", "--game", "love", "--game-dir", "g").passed()


def near_pair(chance: random.Random, depth: int = 0) -> tuple[str, str]:
    """Two Lua expressions that are the same, or differ in little."""
    if depth == 3 or chance.random() < 0.45:
        index = chance.randrange(len(SCALARS) - 1)
        return SCALARS[index], SCALARS[index + (chance.random() < 0.3)]
    fields = []
    for _ in range(chance.randrange(3)):
        keys, values = near_pair(chance, 3), near_pair(chance, depth + 1)
        is_keyed = "0/0" not in keys and chance.random() < 0.6
        fields.append([f"[{key}] = {value}" if is_keyed else value for key, value in zip(keys, values)])
    left, right = ("{" + ", ".join(field[side] for field in fields) + "}" for side in (0, 1))
    return left, right


def test_values_are_equal_only_if_lua_says_so(user: User) -> None:
    chance = random.Random(16)
    pairs = [near_pair(chance) for _ in range(300)]
    source = SAME + "copy = {}\nvalues = {\n" + "".join(f"{{ a = {a}, b = {b} }},\n" for a, b in pairs) + "}"
    tests = []
    for n in range(1, len(pairs) + 1):
        steps = [command("console", f"same(values[{n}].a, values[{n}].b)", to="lua"), read(f"values[{n}].a", "a")]
        tests.append(judging(f"v{n}", {"value": "a", "equals": f"values[{n}].b"}, *steps))
    mod = user.mod(source, *tests)
    result = user.run(mod)
    carried = []
    for n, pair in enumerate(pairs, 1):
        test = result.tests[f"v{n}"]
        has_nan = "0/0" in pair[0] + pair[1]
        assert (test["status"] == "pass") == test["values"]["lua"], (pair, test)
        assert test["status"] != "error" or has_nan, (pair, test)
        if not has_nan:
            carried.append(n)
    assert 60 < list(result.statuses.values()).count("pass") < 240

    there_and_back = """modproof.test("back", function(t)
      for _, n in ipairs({ %s }) do
        t.set("copy.value", t.read("values[" .. n .. "].a"))
        t.expect(same(copy.value, values[n].a), "value " .. n)
      end
    end)""" % ", ".join(
        map(str, carried)
    )
    user.files(
        {"m/tests/a.test.lua": there_and_back, "m/tests/a.test.json": suite_of(case("t", env=NO_MAP, fn="back"))}
    )
    user.run(mod).passed()
