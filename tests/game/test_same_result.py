"""The same seed gives the same result, whatever the folder, the isolation, the load and the system."""

import json
import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import KARTS, RACE, SMALL_WORLD, STOCK, User, case, command, read, wait_ms

ORDERS = """
function order(key_of)
  local keyed, values = {}, {}
  for number = 1, 30 do keyed[key_of(number)] = number end
  for _, number in pairs(keyed) do values[#values + 1] = number end
  return table.concat(values, " ")
end
function orders()
  return { order(function() return {} end), order(function(n) return "k" .. n * 7 end), math.random(1e9) }
end
at_load = orders()
"""
WAYS = [["-j1"], ["-j2"], ["--isolation", "fresh"], ["--id", "b"]]


def results_of(user: User, make: Callable[[User, str], Path], runs: int) -> set[str]:
    def one(number: int) -> str:
        root = user.root / f"{number}{'x' * (number % 41)}"
        root.mkdir()
        other = User(root)
        if number % 2:
            other.without("personality")
        result = other.run(make(other, f"m{'y' * (number % 7)}/m"), *WAYS[number // 2 % len(WAYS)]).passed()
        assert not any("addresses" in note for note in result.report["notes"])
        outcome = json.dumps([result.tests["b"]["values"], result.tests["b"]["game_ms"]])
        shutil.rmtree(root)
        return outcome

    with ThreadPoolExecutor(2) as pool:
        return set(pool.map(one, range(runs)))


def test_luanti_with_a_mod_that_writes_all_the_time(user: User) -> None:
    writes = """
    local storage = core.get_mod_storage()
    core.register_globalstep(function() storage:set_int("n", storage:get_int("n") + 1) n = storage:get_int("n") end)
    """
    steps = [wait_ms(12_000), read("at_load", "first"), command("call", "orders", to="late"), read("n", "n")]
    tests = [case(name, *steps, env=SMALL_WORLD) for name in "ab"]
    runs = int(os.environ.get("MODPROOF_SAME_RUNS", 8))
    assert len(results_of(user, lambda other, name: other.mod(ORDERS + writes, *tests, name=name), runs)) == 1


def test_love(user: User) -> None:
    play = [command("console", "level = 1; ingame.enter()"), {"key": {"press": "right", "ms": 5000}}]
    tests = [case(name, *play, read("at_load", "first"), command("call", "orders", to="late")) for name in "ab"]
    assert len(results_of(user, lambda other, name: other.love_mod(ORDERS, *tests, name=name), 8)) == 1


def test_a_copy_does_not_meet_the_lock_of_the_one_before(user: User) -> None:
    test = case("t", command("console", "store:set_int('n', 5)"), wait_ms(100), env=SMALL_WORLD)
    assert user.run(user.mod("store = core.get_mod_storage()", test), "--repeat", 100, "-j4").passed().code == 0


def test_a_capture_takes_none_of_the_races_dice(user: User) -> None:
    steps = [wait_ms(9000), *(read(f"car[{car}].position.x", f"x{car}") for car in range(4))]
    tests = case("plain", *steps, env=RACE), case("looks", *steps, {"capture": "f"}, env=RACE)
    result = user.run(user.addon(*tests, defaults=STOCK), *KARTS).passed()
    assert result.tests["plain"]["values"] == pytest.approx(result.tests["looks"]["values"], abs=0.01)
    assert any("in their last digits" in note for note in result.report["notes"])


def test_what_cannot_be_promised_is_said(user: User) -> None:
    user.without("personality")
    result = user.run(user.addon(case("t"), defaults=STOCK), *KARTS).passed()
    assert "other addresses in each run" in result.err and "other addresses" in "".join(result.report["notes"])
