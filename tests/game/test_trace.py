"""What a failed test keeps of its way, and the replay for its pictures."""

from PIL import Image
from support import GO, RACE, SMALL_WORLD, Json, Result, User, case, command, read, wait_ms

TICKS = "clock = {n = 0} core.register_globalstep(function() clock.n = clock.n + 1 print('tick ' .. clock.n) end)"
NEVER = [{"log": "NEVER"}]


def moments_of(result: Result, name: str) -> list[Json]:
    return list(result.tests[name]["trace"]["moments"])


def test_a_failure_has_its_values_and_log_at_each_step_and_a_pass_has_none(user: User) -> None:
    steps = {"set": {"clock.n": 0}}, wait_ms(100), wait_ms(150)
    tests = [
        case(name, *steps, env=SMALL_WORLD, checks=[{"value": "clock.n", "is": n}])
        for name, n in (("no", 9), ("yes", 5))
    ]
    mod = user.mod(TICKS, *tests)
    result = user.run(mod)
    moments = moments_of(result, "no")[1:]
    assert [(moment["game_ms"], moment["values"]["clock.n"]) for moment in moments] == [(0, 0), (100, 2), (250, 5)]
    assert moments[2]["log"] == ["tick 3", "tick 4", "tick 5"] and result.tests["yes"]["trace"] is None
    assert user.run(mod, "--no-trace").tests["no"]["trace"] is None


def test_a_test_in_lua_has_its_lines_and_the_mods(user: User) -> None:
    mod = user.mod("\nfunction breaks()\n  error('no')\nend\n")
    test = 'modproof.test("lua", function(t)\n  for _ = 1, 3000 do t.frames(1) end\n  t.ms(50)\n  breaks()\nend)'
    user.files({"m/tests/b.test.lua": test})
    result = user.run(mod)
    places = [(source["file"].split("/", 1)[1], source["line"]) for source in result.tests["lua"]["sources"]]
    assert [(file.removeprefix("m/"), line) for file, line in places] == [("tests/b.test.lua", 4), ("init.lua", 3)]
    moments = moments_of(result, "lua")
    assert len(moments) <= 200 and moments[-1]["frame"] >= 3001 and "t.frames(1)" in moments[0]["code"]


def test_a_trace_runs_nothing_of_the_mods(user: User) -> None:
    source = """local reads = 0
    modproof.mod("m").add_value("m.reads", "", function() reads = reads + 1 return reads end)
    lazy = setmetatable({}, { __index = function() reads = reads + 1 return 0 end })"""
    steps = read("m.reads", "a"), read("lazy.x", "b"), wait_ms(100), wait_ms(100), read("m.reads", "c")
    mod = user.mod(source, case("t", *steps, env=SMALL_WORLD, checks=NEVER))
    assert user.run(mod).tests["t"]["values"] == user.run(mod, "--no-trace").tests["t"]["values"]


def test_a_trace_goes_across_a_restart_and_up_to_a_crash(user: User) -> None:
    restarts = case("t", wait_ms(100), {"restart": True}, wait_ms(100), env=SMALL_WORLD, checks=NEVER)
    assert [moment["step"] for moment in moments_of(user.run(user.mod(TICKS, restarts)), "t")] == [0, 1, 2, 2, 3]
    crashes = case("t", GO, read("car[0].speed", "v"), command("probe.now", "abort"), env=RACE)
    trace = user.run(user.probe(crashes)).tests["t"]["trace"]
    assert trace["is_cut_short"] and "probe.now" in trace["moments"][-1]["text"]
    assert "car[0].speed" in trace["moments"][-2]["values"]


def test_a_replay_gives_pictures_and_changes_no_other_test(user: User) -> None:
    play = command("console", "level = 1; ingame.enter()"), wait_ms(1500), {"key": {"press": "right", "ms": 500}}
    tests = [
        case(name, *play, read("player.x", "x"), checks=checks) for name, checks in (("no", NEVER), ("yes", []))
    ]
    mod = user.love_mod("", *tests)
    result = user.run(mod)
    trace = result.tests["no"]["trace"]
    assert result.statuses == {"no": "fail", "yes": "pass"} and not trace["replay_differs"]
    assert result.tests["no"]["values"] == result.tests["yes"]["values"] and result.report["game_starts"] == 1
    pictures = {Image.open(result.folder / shot["file"]).tobytes() for shot in trace["film"]}
    assert len(pictures) > 5 and trace["film"][-1]["frame"] == trace["moments"][-1]["frame"]


def test_a_replay_that_differs_says_so_and_leaves_the_verdict(user: User) -> None:
    source = "function chance() local file = io.open('/proc/self/stat') return file:read('*n') end"
    steps = command("console", "luck = {n = chance()}"), read("luck.n", "n"), wait_ms(100)
    test = user.run(user.love_mod(source, case("t", *steps, checks=NEVER))).tests["t"]
    assert test["status"] == "fail" and "other values" in test["trace"]["replay_differs"]
    assert test["trace"]["moments"][-1]["values"]["luck.n"] == test["values"]["n"]
