"""What the manual shows works as it is written."""

import json
import re
import subprocess

from support import KARTS, RACE, ROOT, User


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
    addon = user.addon({"id": "refill", "env": RACE, "fn": "refills_the_tank"})
    for source, folder in zip(
        blocks("docs/sdk.md", "cpp"), (addon / "native", addon / "tests" / "native"), strict=True
    ):
        folder.mkdir()
        flags = ["-std=c++20", "-shared", "-fPIC", "-fvisibility=hidden", f"-I{ROOT / 'include'}", "-xc++", "-"]
        subprocess.run(["g++", *flags, "-o", folder / "turbo.so"], input=source, text=True, check=True)
    user.run(addon).passed()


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
