"""What the manual shows works as it is written."""

import json
import re
import subprocess

import pytest
from manual import follow
from support import BOOT, KARTS, RACE, ROOT, STOCK, User, case, command

PAGES = ["README.md", "CONTRIBUTING.md", *(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


TUTORIALS = ["README.md", *(page for page in PAGES if page.startswith("docs/first-"))]
WITHOUT_EXAMPLE = [
    "CONTRIBUTING.md",
    *(f"docs/{name}.md" for name in ("README", "glossary", "architecture", "performance")),
]
# These need a game for Windows or a compiler, and have tests of their own.
TRIED_ELSEWHERE = [f"docs/{name}.md" for name in ("windows", "moving-over", "sdk")]
LONG = ["docs/first-renpy.md", "docs/python.md", "docs/new-game.md"]
FOLLOWED = sorted(set(PAGES) - {*WITHOUT_EXAMPLE, *TRIED_ELSEWHERE})
CASES = [pytest.param(page, marks=[pytest.mark.long] * (page in LONG)) for page in FOLLOWED]


@pytest.mark.parametrize("page", CASES)
def test_a_reader_follows(user: User, page: str) -> None:
    follow(user, page, page in TUTORIALS)
    if page == "README.md":
        whole = (ROOT / "examples/post-box/tests/owner.test.lua").read_text().splitlines()
        assert set(blocks(page, "lua")[0].splitlines()) <= set(whole)
    if page == "docs/test-host.md":
        assert "no game is running" in user.call("send", "ping").text


def test_every_link_leads_somewhere_and_every_page_is_listed() -> None:
    for page in [*PAGES, "CHANGELOG.md"]:
        text = re.sub("```.*?```", "", (ROOT / page).read_text(), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub("`[^`]*`", "", text)):
            target = (ROOT / page).parent / file if file else ROOT / page
            assert target.exists(), f"{page}: {file}"
            headings = re.findall("^#+ (.*)", target.read_text(), re.M) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page}: {file}#{anchor}"
    index = (ROOT / "docs/README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"({page.name})" not in index] == ["README.md"]


def blocks(page: str, language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_every_command_has_the_verbs_and_flags_that_it_is_shown_with(user: User) -> None:
    commands = set()
    for page in PAGES:
        shown = "".join(blocks(page, "(?:sh|text|yaml)"))
        commands |= set(re.findall(r"(?:^|\$ |/)modproof ([a-z][^#|\n]*)", shown, re.M))
        commands |= set(re.findall(r"`modproof ([a-z][^`]*)`", (ROOT / page).read_text()))
    assert len(commands) > 30
    for line in commands:
        words = [word for word in line.split() if word != "test"]
        known = user.call("__complete", *words).out.split()
        assert words[0] == "<verb>" or words[0] in user.call("__complete").out.split(), line
        assert {word for word in words if re.fullmatch(r"--?[a-z-]+", word)} <= set(known), line


def test_every_test_file_step_and_check_is_read(user: User) -> None:
    games = {"docs/moving-over.md": "lodestone", "docs/luanti.md": "luanti", "docs/crawl.md": "crawl"}
    games |= {"docs/golden-frames.md": "love", "docs/openttd.md": "openttd", "docs/first-renpy.md": "renpy"}
    file = user.addon(name="heavy-karts") / "tests/a.test.json"
    for page in set(PAGES) - {"docs/packs.md"}:
        suites = [document for block in blocks(page, "json") if "suite" in (document := json.loads(block))]
        rows = (
            re.findall(r'^\| `(\{"[^`]*\})`', (ROOT / page).read_text(), re.M)
            if page == "docs/test-file.md"
            else []
        )
        for part in map(json.loads, rows):
            is_check = next(iter(part)) in ("log", "event", "value", "series", "no_crash", "perf", "frame")
            suites.append(
                {"schema": 1, "suite": "s", "tests": [case("a", checks=[part]) if is_check else case("a", part)]}
            )
        for suite in suites:
            file.write_text(json.dumps(suite))
            user.call("plan", file, "--game", games.get(page, "supertuxkart")).passed()


def test_the_suites_in_the_manual(user: User) -> None:
    suite = user.addon(name="heavy-karts") / "tests" / "a.test.json"
    suite.write_text(blocks("docs/test-file.md", "json")[2])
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


@pytest.mark.long
def test_the_walk_through_adding_a_game(user: User) -> None:
    user.call(*blocks("docs/new-game.md", "sh")[1].splitlines()[0].split()[1:]).passed()
    rows, values = blocks("docs/new-game.md", "json")
    pack = user.work / "karts"
    (pack / "rows.json").write_text(rows)
    (pack / "game.json").write_text(json.dumps(json.loads((pack / "game.json").read_text()) | json.loads(values)))
    checks = [{"value": "ai.the_same", "is": 12}]
    tests = case("set", {"set": {"ai.frequency": 12}}, env=BOOT, checks=checks), case("unset", checks=checks)
    assert user.run(user.addon(*tests, defaults=STOCK), "--game", "karts/").statuses == {
        "set": "pass",
        "unset": "fail",
    }


def test_the_lua_in_the_manual(user: User) -> None:
    [source] = blocks("docs/lua.md", "lua")
    adds = case("adds", command("counter.add", 3), checks=[{"value": "counter.count", "is": 3}])
    mod = user.mod(source, adds, name="counter")
    (mod / "tests" / "furnace.test.json").write_text(blocks("docs/luanti.md", "json")[0])
    (mod / "tests" / "manual.test.lua").write_text("".join(blocks("docs/lua-tests.md", "lua")))
    assert list(user.run(mod).passed().statuses.values()) == ["pass"] * 8


def test_the_upgrade_in_the_manual(user: User) -> None:
    bank = """
    local storage = core.get_mod_storage()
    bank = { accounts = storage:to_table().fields, deposit = function(...) storage:set_int(...) end }
    """
    [upgrade] = map(json.loads, blocks("docs/test-file.md", "jsonc"))
    mod = user.mod(bank + "bank.accounts.ann = tonumber(bank.accounts.ann)", upgrade, name="bank")
    user.files({"bank/tests/old/bank/mod.conf": "name = bank", "bank/tests/old/bank/init.lua": bank})
    user.run(mod).passed()


def test_the_shell_session_in_the_manual(user: User) -> None:
    [session] = (block for block in blocks("docs/test-host.md", "text") if block.startswith("> "))
    result = user.call("shell", *KARTS, stdin=session.replace("> ", "")).passed()
    assert json.loads(result.out.splitlines()[-2]) > 10
