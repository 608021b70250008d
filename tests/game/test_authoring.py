"""Recording, watching, pausing and completion."""

import json
import re
import signal
import subprocess
import time

from support import GO, KARTS, RACE, Json, User, case, eventually

WRONG = [{"value": "race.cars", "is": 9}]


def test_a_recorded_session_passes(user: User) -> None:
    lines = [
        "wait event race.start",
        "vars",
        "wait event race.finish timeout_s=1",
        "set car[0].nitro 7",
        "wait ms 1500",
    ]
    lines += ["read car[0].speed", "read race.track", "sample car[1].speed for_s=1", "call kart.get_max_speed"]
    flags = [*KARTS, "--env", json.dumps(RACE), "--headless", "--seed", 5, "--record", "my race.test.json"]
    session = user.call("shell", *flags, stdin="\n".join(lines))
    assert session.code == 1 and "line 3: error" in session.err, session.text
    file = user.work / "my race.test.json"
    steps = json.loads(file.read_text())["tests"][0]["steps"]
    assert steps[:3] == [GO, {"wait": {"ms": 1000}}, {"set": {"car[0].nitro": 7}}]
    assert [next(iter(check.values())) for check in steps[4]["assert"]] == ["car[0].speed", "race.track"]
    run = session.out.split("Run it: ")[1]
    assert user.shell(run).returncode == 0
    assert "is left alone" in user.call("shell", *flags).text
    file.write_text(file.read_text().replace('"ms":1500', '"ms":100'))
    assert "value car[0].speed: expected between" in user.shell(run).stdout


def test_watch_runs_again_with_failures_first(user: User) -> None:
    addon, log = user.addon(case("fine"), case("wrong", checks=WRONG)), user.root / "log"

    def await_run(number: int) -> str:
        eventually(lambda: log.read_text().count("Watching") >= number)
        return log.read_text().split("Watching")[number - 1]

    with log.open("w") as output, user.start(
        "run", addon, "--watch", "--out", addon / "out", stdout=output, stderr=subprocess.STDOUT
    ) as run:
        try:
            assert re.findall(r"\] (\w+): ", await_run(1)) == ["fine", "wrong"]
            (addon / "notes.txt").write_text("a change")
            assert re.findall(r"\] (\w+): ", await_run(2)) == ["wrong", "fine"]
            (addon / "tests/a.test.json").write_text("{")
            assert "a.test.json:1" in await_run(3)
            user.addon(case("fine"))
            assert "1 passed, 0 failed" in await_run(4)
        finally:
            run.send_signal(signal.SIGINT)
    assert run.returncode == 130


def test_pause_on_failure_opens_the_failed_tests_game(user: User) -> None:
    addon = user.addon(case("fine", env=RACE), case("wrong", {"set": {"car[0].nitro": 7}}, env=RACE, checks=WRONG))
    result = user.call("run", addon, "--pause-on-failure", stdin="read car[0].nitro\nwait ms 100\nstatus\nquit\n")
    [process] = re.findall(r"mine/wrong did not pass: .*\nIts game is paused, as process (\d+)", result.err)
    assert (
        result.code == 1
        and float(result.out.splitlines()[1]) == 7
        and process in result.out
        and "error" not in result.err
    )


def test_a_console_answer_is_shown_while_recording_and_is_checked(user: User) -> None:
    mod = user.mod("function six() return 6 end")
    flags = "--addon", mod, "--headless", "--record", "m/tests/r.test.json"
    session = user.call("shell", *flags, stdin="console six() * 7\ncall six\nconsole x = 1").passed()
    assert session.out.splitlines()[:2] == ["42", "6"]
    user.run(mod, "--id", "recorded").passed()
    user.mod("function six() return 5 end")
    assert "expected 42, got 35" in user.run(mod, "--id", "recorded").out


def test_a_script_holds_time_and_finds_a_field(user: User) -> None:
    mod = user.mod(
        "local barn = { sheep_count = 0 } farm = { barn = barn }\n"
        "core.register_globalstep(function() barn.sheep_count = barn.sheep_count + 1 end)"
    )

    def send(*words: object) -> Json:
        return json.loads(user.call("send", *words).passed().out)

    user.call("launch", "--addon", mod, "--headless", "--test-host", "--paused").passed()
    [path] = [found["name"] for found in send("find", "sheep_c") if found["kind"] == "field"]
    before = send("read", path)
    time.sleep(0.3)
    send("wait", "ms", 500)
    assert path == "farm.barn.sheep_count" and send("read", path) == before + 10 and send("status")["paused"]
    send("resume")
    send("--until", f">{before + 12}", "read", path)
    send("pause")
    held = send("read", path)
    time.sleep(0.3)
    assert send("read", path) == held


def test_colour_respects_no_color(user: User) -> None:
    addon = user.addon(case("wrong", checks=WRONG))
    assert "\x1b[31mFAIL" in user.on_terminal("run", addon).out
    user.environ["NO_COLOR"] = "1"
    plain = user.on_terminal("run", addon).out
    assert "FAIL" in plain and "\x1b[31m" not in plain


def test_completion(user: User) -> None:
    def complete(line: str) -> list[str]:
        setting = f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}"
        script = f'eval "$(modproof completion bash)"; {setting}; _modproof modproof "${{COMP_WORDS[COMP_CWORD]}}"'
        return user.shell(script + '; echo "${COMPREPLY[@]}"').stdout.split()

    assert complete("modproof fi") == ["fixture"] and complete("modproof fixture ") == ["capture", "list", "check"]
    assert complete("modproof run mine --wa") == ["--watch", "--wait"] and complete("modproof run ") == []
