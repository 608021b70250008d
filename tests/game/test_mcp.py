"""`modproof mcp`, through the official clients."""

import base64
import io
import json
import subprocess
from typing import Any

import pytest
from PIL import Image
from support import PROGRAM, RACE, ROOT, SMALL_WORLD, User, case, eventually, wait_ms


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
    words = ["node", ROOT / "tests/mcp/drive.js", revision, PROGRAM, json.dumps(calls)]
    answer = json.loads(subprocess.check_output(words, cwd=user.work, env=user.environ))
    assert answer["tools"] == ["launch", "stop", "list_commands", "send", "frame", "run_tests"]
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
    words = ["node", ROOT / "tests/mcp/cancel.js", PROGRAM, "m"]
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
