"""What the manual shows works as it is written."""

import json
import re
import subprocess

from support import BOOT, KARTS, RACE, ROOT, User, case, command


def blocks(page: str, language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_suites_in_the_manual(user: User) -> None:
    suite = user.addon(name="heavy-karts") / "tests" / "a.test.json"
    suite.write_text(blocks("README.md", "json")[0])
    failure = next(line for line in blocks("README.md", "text")[0].splitlines() if "expected" in line)
    assert failure in user.run(suite).out
    suite.write_text(blocks("docs/test-file.md", "json")[1])
    assert list(user.run(suite).passed().tests) == ["finishes[laps=1]", "finishes[laps=2]"]


def test_the_mod_and_the_test_in_the_manual(user: User) -> None:
    boost, checks = command("turbo.boost", to="outcome"), [{"value": "outcome.speed", "greater_than": 10}]
    addon = user.addon(
        {"id": "refill", "env": RACE, "fn": "refills_the_tank"},
        case("boost", boost, env=RACE, checks=checks),
        case("cut_short", {**boost, "timeout_s": 0.5}, env=RACE, checks=checks),
    )
    mod, action, test = blocks("docs/sdk.md", "cpp")
    mod = mod.replace("mod.on_frame(", action + "mod.on_frame(")
    for source, folder in ((mod, addon / "native"), (test, addon / "tests" / "native")):
        folder.mkdir()
        flags = ["-std=c++20", "-shared", "-fPIC", "-fvisibility=hidden", f"-I{ROOT / 'include'}", "-xc++", "-"]
        subprocess.run(["g++", *flags, "-o", folder / "turbo.so"], input=source, text=True, check=True)
    assert user.run(addon).statuses == {"refill": "pass", "boost": "pass", "cut_short": "fail"}


def test_the_walk_through_adding_a_game(user: User) -> None:
    user.call(*blocks("docs/new-game.md", "sh")[1].splitlines()[0].split()[1:]).passed()
    rows, values = blocks("docs/new-game.md", "json")
    pack = user.work / "karts"
    (pack / "rows.json").write_text(rows)
    (pack / "game.json").write_text(json.dumps(json.loads((pack / "game.json").read_text()) | json.loads(values)))
    checks = [{"value": "ai.the_same", "is": 12}]
    tests = case("set", {"set": {"ai.frequency": 12}}, env=BOOT, checks=checks), case("unset", checks=checks)
    assert user.run(user.addon(*tests), "--game", "karts/").statuses == {"set": "pass", "unset": "fail"}


def test_the_lua_in_the_manual(user: User) -> None:
    addon = user.addon(
        {"id": "adds", "env": {"kind": "none"}, "fn": "adds_up"}, name="counter", manifest={"game": "luanti"}
    )
    for source, file in zip(blocks("docs/lua.md", "lua"), ("init.lua", "tests/a.test.lua"), strict=True):
        (addon / file).write_text(source)
    (addon / "tests" / "furnace.test.json").write_text(blocks("docs/luanti.md", "json")[0])
    assert list(user.run(addon).passed().tests) == ["adds", "smelts_iron"]


def test_the_shell_session_in_the_manual(user: User) -> None:
    [session] = (block for block in blocks("docs/test-host.md", "text") if block.startswith("> "))
    result = user.call("shell", *KARTS, stdin=session.replace("> ", "")).passed()
    assert json.loads(result.out.splitlines()[-2]) > 10
