"""The bridge is the same in every version of Lua."""

import json
from pathlib import Path

import pytest
from support import BUILD, STOCK, User, case, command

pytestmark = pytest.mark.quick

GAME = """
Ship = {}; Ship.__index = Ship
Liner = setmetatable({}, Ship); Liner.__index = Liner
function Ship:load(tons) self.cargo = self.cargo + tons; return self.cargo, "tons" end
fleet = { setmetatable({ cargo = 1 }, Ship), setmetatable({ cargo = 2, crew = { "Ann" } }, Liner) }
engine = { add = function(a, b) return a + b end }
ticks = 0
local wind = 3
function update() ticks = ticks + wind end
function sink() error("holed") end
"""
TESTS = """
modproof.test("sails", function(t)
  local before = ticks
  t.frames(10)
  t.expect(ticks == before + 30, "ten frames pass")
end)
modproof.test("doubts", function(t)
  t:expect(false, "this cannot hold")
end)
"""


@pytest.mark.parametrize("version", ["5.1", "5.2", "5.3", "5.4"])
def test_each_version(user: User, version: str) -> None:
    check_the_bridge(user, f"lua-game-{version}", BUILD / "tests")


def check_the_bridge(user: User, program: str, folder: Path) -> None:
    pack = user.work / "pack"
    pack.mkdir()
    (pack / "game.lua").write_text(GAME)
    description = {
        "schema": 1,
        "id": "harbour",
        "program": {"name": program, "folders": [str(folder)]},
        "launch": {"arguments": ["{pack}/game.lua"]},
        "saves": "{home}/saves",
        "frame": {"on": "sleep"},
        "snapshots": {},
        "lua": {"engine": "engine"},
        "environments": {"boot": {}},
    }
    (pack / "game.json").write_text(json.dumps(description))
    addon = user.addon(
        case(
            "commands",
            command("builtin", "add", 1, 2, to="sum"),
            command("object-count", "Ship", to="ships"),
            command("instance-set", "Liner", 0, "cargo", 5),
            command("spy", "Ship.load"),
            command("console", "fleet[2]:load(2)", to="loaded"),
            command("call", "Ship.load", {"instance": 1}, 10, to="first"),
            {"set": {"update.wind": 100, "ticks": 0}},
            {"wait": {"frames": 2}},
            checks=[
                {"value": "sum", "is": 3},
                {"value": "ships", "is": 2},
                {"value": "loaded", "is": [7, "tons"]},
                {"value": "first", "is": [11, "tons"]},
                {"value": "fleet[2].crew[1]", "is": "Ann"},
                {"value": "ticks", "is": 200},
                {"log": r'\[spy\] Ship.load\(\{"instance":2,"object":"Liner"\},2\)', "count": 1},
            ],
        ),
        case("error", command("call", "sink")),
        case("slip", {"read": "tick", "as": "x"}),
        case("sails", fn="sails"),
        case("doubts", fn="doubts"),
        defaults=STOCK,
    )
    (addon / "tests" / "a.test.lua").write_bytes(b"\xef\xbb\xbf" + TESTS.replace("\n", "\r\n").encode())
    result = user.run(addon, "--game", pack)
    expected = {"commands": "pass", "error": "fail", "slip": "error", "sails": "pass", "doubts": "fail"}
    assert result.statuses == expected, result.text
    assert "game.lua:10: holed\nstack traceback:" in result.tests["error"]["reason"]
    assert 'did you mean "ticks"?' in result.tests["slip"]["reason"]
    assert "a.test.lua:8: expected this cannot hold" in result.tests["doubts"]["reason"]
