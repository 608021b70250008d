"""What a game sees of time is what the report claims, however it waits."""

import pytest
from support import BUILD, SMALL_WORLD, Json, User, case, command, suite_of, wait_ms
from systems import check_luantis_clock

WAYS = (
    "poll ppoll pselect epoll_wait clock_nanosleep sem_timedwait sem_clockwait cond_timedwait cond_clockwait futex"
)
WAYS += " timerfd timerfd_poll"


def waiting_game(user: User, *arguments: str, **more: Json) -> list[str]:
    description = {
        "schema": 1,
        "id": "waits",
        "program": {"name": "waits", "folders": [str(BUILD / "tests")]},
        "launch": {"arguments": ["{env.way}", *arguments], "start_timeout_s": 20},
        "saves": "{home}",
        "frame": {"on": "sleep", "per_second": 50},
        "environments": {"boot": {"keys": {"way": {}}}},
        "values": {"laps": {"row": "laps", "type": "int"}, "seconds": {"row": "seconds", "type": "double"}},
    }
    rows = {"rows": {name: {"symbol": name} for name in ("laps", "seconds")}}
    user.files({"pack/game.json": description | more, "pack/rows.json": rows})
    return ["a.test.json", "--game", "pack/", "--hang-timeout", "20s"]


@pytest.mark.quick
@pytest.mark.parametrize("thread", [[], ["worker"]])
def test_each_wait_takes_game_time(user: User, thread: list[str]) -> None:
    checks = [{"value": "laps", "between": [2998, 3003]}, {"value": "seconds", "between": [59.9, 60.1]}]
    test = case("t", wait_ms(60_000), checks=checks, addons=[], matrix={"env.way": WAYS.split()})
    user.files({"a.test.json": suite_of(test)})
    turns = {"threads": ["logic"], "on_time": ["logic"]}
    assert len(user.run(*waiting_game(user, *thread, turns=turns)).passed().tests) == 12


def test_a_worker_whose_waits_take_no_time_lets_the_game_go_on(user: User) -> None:
    ways = {"env.way": ["poll_of_what_is_ready", "poll_of_no_length"]}
    test = case("t", wait_ms(1000), checks=[{"value": "laps", "greater_than": 2000}], addons=[], matrix=ways)
    user.files({"a.test.json": suite_of(test)})
    assert len(user.run(*waiting_game(user, "worker", turns={"threads": ["logic"]})).passed().tests) == 2


def test_logic_on_a_thread_that_nobody_drives_is_no_pass(user: User) -> None:
    user.files({"a.test.json": suite_of(case("t", wait_ms(1000), env={"kind": "boot", "way": "poll"}, addons=[]))})
    [test] = user.run(*waiting_game(user, "worker")).tests.values()
    assert test["status"] == "error" and '"turns": {"threads": ["logic"]' in test["reason"]
    user.run(*waiting_game(user, "worker", turns={"free": ["logic"]})).passed()


def test_the_report_says_why_a_game_on_the_real_clock_may_differ(user: User) -> None:
    test = case("t", wait_ms(100), env={"kind": "boot", "way": "clock_nanosleep"}, addons=[])
    user.files({"a.test.json": suite_of(test)})
    for clock in ("virtual", "real"):
        notes = user.run(*waiting_game(user, frame={"on": "sleep", "clock": clock})).passed().report["notes"]
        assert any("on the real clock" in note for note in notes) == (clock == "real")


def test_the_logic_of_openttd_is_driven_or_named(user: User) -> None:
    info = """
    class Info extends GSInfo {
      function GetAuthor() { return "a"; } function GetName() { return "Days"; } function GetVersion() { return 1; }
      function GetDescription() { return "d"; } function GetDate() { return "2026-01-01"; }
      function CreateInstance() { return "Days"; } function GetShortName() { return "DAYS"; }
      function GetAPIVersion() { return "13"; }
    }
    RegisterGS(Info());
    """
    script = 'class Days extends GSController { function Start() { for (;;) { Sleep(74); GSLog.Info("a day"); } } }'
    description = {
        "schema": 1,
        "id": "openttd",
        "program": {"name": "openttd", "folders": ["/usr/games"]},
        "launch": {"arguments": "-g -G {seed} -d script=4 -s null -m null".split(), "graphics": {"always": True}},
        "saves": "{home}",
        "frame": {"on": ["picture", "input"]},
        "environments": {"boot": {}},
        "addons": {"folders": {"game": {"to": "{home}/.local/share/openttd/game", "marker": "info.nut"}}},
    }
    settings = "[misc]\nvideo_hw_accel = false\n[game_creation]\nmap_x = 6\nmap_y = 6\n[game_scripts]\nDays =\n"
    tests = case("days", wait_ms(20_000), checks=[{"log": "a day", "min": 7}]), case("idle", wait_ms(2000))
    user.files({"m/info.nut": info, "m/main.nut": script, "m/tests/a.test.json": suite_of(*tests)})
    user.files({"pack/game.json": description, "pack/home/.config/openttd/openttd.cfg": settings})
    assert "thread ottd:game keeps its own time" in user.run("m", "--game", "pack/").tests["idle"]["reason"]
    user.files({"pack/game.json": description | {"turns": {"threads": ["ottd:game"], "on_time": ["ottd:game"]}}})
    user.run("m", "--game", "pack/").passed()


@pytest.mark.quick
def test_luanti_from_its_first_step_and_at_any_length_of_step(user: User) -> None:
    source = "times = {} core.register_globalstep(function() table.insert(times, core.get_us_time()) end)"
    checks = [{"value": "times[1]", "between": [1e9, 1.001e9]}, {"value": "times[2]", "greater_than": "times[1]"}]
    user.run(user.mod(source, case("t", env=SMALL_WORLD, checks=checks))).passed()
    check_luantis_clock(user)


def own_game(user: User, source: str, *tests: Json) -> str:
    user.files({"g/main.lua": source, "g/modproof.json": {"id": "g", "game": "love", "game_dir": "."}})
    user.files({"g/tests/a.test.json": suite_of(*tests)})
    return "g"


FIXED_STEP = """
if love.timer.getTime() - begun >= seen then love.event.pump() seen = seen + 1 / %d end love.timer.sleep(0.001)
"""
LIMITED = """
love.event.pump() seen = seen + 1 / 50
local due = love.timer.getTime() + 1 / 50 while love.timer.getTime() < due do %s end
"""
LOOPS = {
    "fast steps": FIXED_STEP % 120,
    "slow steps": FIXED_STEP % 30,
    "sleeps until it is due": LIMITED % "love.timer.sleep(0.001)",
    "spins until it is due": LIMITED % "",
    "shows and spins": "love.graphics.present() "
    + LIMITED.replace("seen + 1 / 50", "seen + love.timer.step()") % "",
    "several steps a picture": """
      while love.timer.getTime() - begun >= seen do love.event.pump() seen = seen + 1 / 240 end
      love.graphics.present()
    """,
}


@pytest.mark.quick
@pytest.mark.parametrize("loop", LOOPS)
def test_any_main_loop_of_love(user: User, loop: str) -> None:
    source = f"seen = 0 function love.run() begun = love.timer.getTime() return function() {LOOPS[loop]} end end"
    test = case("t", wait_ms(2000), checks=[{"value": "seen", "between": [1.9, 2.15]}])
    assert user.run(own_game(user, source, test)).passed().tests["t"]["game_ms"] == pytest.approx(2000, abs=35)


THREADS = """
local jobs, results = love.thread.getChannel("jobs"), love.thread.getChannel("results")
local prologue = [[require("love.timer")
local jobs, results = love.thread.getChannel("jobs"), love.thread.getChannel("results")
]]
function start(code) local thread = love.thread.newThread(prologue .. code) thread:start() thread:release() end
start("while true do results:push(jobs:demand() * 2) end")
function ask(number) jobs:push(number) return results:demand() end
function love.update() count = love.thread.getChannel("ticks"):getCount() end
"""


@pytest.mark.quick
def test_the_threads_of_love_keep_game_time_in_a_snapshot(user: User) -> None:
    def starts(code: str) -> Json:
        return command("call", "start", code)

    ticks = starts('while true do love.timer.sleep(0.01) love.thread.getChannel("ticks"):push(1) end')
    polls = starts('while not love.thread.getChannel("never"):pop() do end')
    tests = [
        case("answers", command("call", "ask", 21, to="answer"), checks=[{"value": "answer", "is": 42}]),
        case("ticks", ticks, wait_ms(10_000), checks=[{"value": "count", "between": [997, 1000]}]),
        case("polls", polls, wait_ms(1000)),
        case("breaks", starts('love.timer.sleep(0.05) error("worker broke")'), wait_ms(2000)),
    ]
    result = user.run(own_game(user, THREADS, *tests), "-j1")
    assert result.statuses == {"answers": "pass", "ticks": "pass", "polls": "pass", "breaks": "fail"}, result.text
    assert [batch["isolation"] for batch in result.report["batches"]] == ["snapshot"]
    assert "worker broke" in result.tests["breaks"]["reason"]
