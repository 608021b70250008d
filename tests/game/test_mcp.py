"""`modproof mcp`, through the official clients."""

import base64
import io
import json
import re
import subprocess
import time
from typing import Any

import pytest
from PIL import Image
from support import PROGRAM, RACE, ROOT, SMALL_WORLD, Json, User, case, eventually, wait_ms


@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28"])
def test_an_agent_plays_looks_and_runs_tests(user: User, revision: str) -> None:
    user.addon(case("boots"), case("wrong", checks=[{"value": "race.cars", "is": 9}]))
    calls = [
        ["send", {"command": "ping"}],
        ["launch", {"addon": ["mine"], "env": RACE, "headless": False}],
        ["list_commands", {}],
        ["send", {"command": "read", "args": ["race.cars"]}],
        ["frame", {}],
        ["send", {"comand": "ping"}],
        ["run_tests", {"paths": ["mine"]}],
        ["dance", {}],
    ]
    words = ["node", ROOT / "tests/node/drive.js", revision, PROGRAM, json.dumps(calls)]
    answer = json.loads(subprocess.check_output(words, cwd=user.work, env=user.environ))
    assert answer["tools"] == [
        "launch",
        "stop",
        "list_commands",
        "send",
        "frame",
        "more",
        "run_tests",
        "explore",
        "compare",
        "bisect",
    ]
    *results, unknown = answer["results"]
    assert [result.get("isError", False) for result in results] == [
        True,
        False,
        False,
        False,
        False,
        True,
        False,
    ], results
    early, _, commands, cars, frame, misspelt, run = (result["content"][0] for result in results)
    assert "no game is running" in early["text"] and "wait-frames" in commands["text"] and cars["text"] == "4"
    assert Image.open(io.BytesIO(base64.b64decode(frame["data"]))).size == (640, 480)
    assert 'did you mean "command"' in misspelt["text"] and unknown == {"code": -32602}
    assert "expected 9, got 0" in run["text"] and "1 passed, 1 failed" in run["text"]
    eventually(lambda: not user.processes())


def test_what_is_no_request(user: User) -> None:
    later = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}}
    requests = [[], {"id": 1, "method": "tools/list", "params": later}, {"id": 2, "method": "ping", "params": 3}]
    lines = ["{", *map(json.dumps, requests), '{"method": "notifications/initialized"}', '{"id": 3, "method": "x"}']
    replies = user.call("mcp", stdin="\n".join(lines)).passed().out.splitlines()
    assert [json.loads(reply)["error"]["code"] for reply in replies] == [-32700, -32600, -32022, -32602, -32601]


def test_a_long_run_tells_its_progress_lets_others_speak_and_is_cancelled(user: User) -> None:
    endless = case("endless", wait_ms(9e9), env=SMALL_WORLD, timeout_s=1e7)
    user.mod("", case("quick", env=SMALL_WORLD), endless)
    words = ["node", ROOT / "tests/node/cancel.js", PROGRAM, "m"]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, cwd=user.work, env=user.environ, **pipes) as client:
        assert client.stdin and client.stdout
        during = json.loads(client.stdout.readline())
        assert (during["progress"], during["total"]) == (1, 2) and "quick" in during["message"]
        assert "no game is running" in during["answer"] and list(user.temp.iterdir())
        print("cancel", file=client.stdin, flush=True)
        assert client.stdout.readline() == "cancelled\n"
        eventually(lambda: len(user.processes()) == 2 and not list(user.temp.iterdir()))
        assert "1 passed" in client.communicate("again\n")[0]


class Agent:
    """Speaks line by line."""

    def __init__(self, user: User, revision: str = "2025-11-25") -> None:
        self.server = user.start("mcp")
        assert self.say(request("initialize", protocolVersion=revision))["result"]["protocolVersion"] == revision

    def say(self, *messages: Json) -> Json:
        assert self.server.stdin and self.server.stdout
        print(*map(json.dumps, messages), sep="\n", file=self.server.stdin, flush=True)
        return json.loads(self.server.stdout.readline())

    def use(self, tool: str, arguments: Json) -> str:
        result = self.say(request("tools/call", name=tool, arguments=arguments))["result"]
        assert not result["isError"], result
        return str(result["content"][0]["text"])

    def send(self, name: str, *args: Json) -> str:
        return self.use("send", {"command": name, "args": args})


def request(method: str, **parameters: Json) -> Json:
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}


COUNTS = "ticks = {n = 0} core.register_globalstep(function() ticks.n = ticks.n + 1 end)"
LAUNCH = {"addon": ["m"], "headless": True}


def test_the_game_is_paused_and_ends_with_a_server_that_is_killed(user: User) -> None:
    user.mod(COUNTS)
    agent = Agent(user)
    with agent.server:
        seen = []
        for thought in (0, 0.5):
            agent.use("launch", LAUNCH)
            time.sleep(thought)
            agent.send("wait", "ms", 500)
            time.sleep(thought)
            seen.append(agent.send("read", "ticks.n"))
        assert seen[0] == seen[1]
        agent.use("launch", {**LAUNCH, "paused": False})
        eventually(lambda: int(agent.send("read", "ticks.n")) > int(seen[0]))
        agent.server.kill()
    eventually(lambda: not user.processes() and not list(user.temp.iterdir()))


def test_an_agent_records_a_test(user: User) -> None:
    mod = user.mod(COUNTS)
    agent = Agent(user)
    with agent.server:
        agent.use("launch", {**LAUNCH, "record": "m/tests/r.test.json"})
        agent.send("wait", "ms", 500)
        assert int(agent.send("console", "ticks.n")) >= 10
        agent.use("stop", {})
    user.run(mod, "--id", "recorded").passed()
    user.mod(COUNTS.replace("+ 1", "+ 2"))
    assert "value answer: expected" in user.run(mod, "--id", "recorded").out


def test_a_long_answer_comes_in_parts_that_lose_nothing(user: User) -> None:
    user.mod("")
    agent = Agent(user)
    with agent.server:
        agent.use("launch", LAUNCH)
        parts = [agent.send("console", '("aé日"):rep(9000)')]
        while rest := re.search(r'\n\[.*(\{"answer".*\}).*\]$', parts[-1]):
            parts[-1:] = parts[-1].removesuffix(rest[0]), agent.use("more", json.loads(rest[1]))
    assert json.loads("".join(parts)) == "aé日" * 9000 and max(len(part.encode()) for part in parts) <= 16000


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_each_revision_is_followed(user: User, revision: str) -> None:
    agent = Agent(user, revision)
    with agent.server:
        ping = request("ping")
        pong = {"jsonrpc": "2.0", "id": 1, "result": {}}
        answer = agent.say([ping, {**ping, "id": 2}], ping)
    if revision == "2025-03-26":
        assert answer == [pong, {**pong, "id": 2}]
    elif revision == "2025-11-25":
        assert "id" not in answer and answer["error"]["code"] == -32600
    else:
        assert answer == pong


def test_an_agent_explores_compares_and_bisects(user: User) -> None:
    source = "core.register_on_chat_message(function() error('no') end)"
    user.mod(source, case("t", {"chat": "hi"}, env=SMALL_WORLD))
    agent = Agent(user)
    with agent.server:
        assert "FOUND say hello" in agent.use("explore", {"paths": ["m"], "actions": 0})
        assert "verdict" in agent.use("compare", {"paths": ["m"], "without": ["m"]})
        assert "the test fails with m." in agent.use("bisect", {"paths": ["m"], "id": "t"})
