"""--coverage counts the lines of the addon's own Lua, over every game that a run has."""

from pathlib import Path

from support import KARTS, SMALL_WORLD, Result, User, case, command, suite_of

SOURCE = """m = {}
-- A comment is no line of code.
function m.left()
  m.side = "left"
end
function m.right()
  m.side = "right"
end
function m.hot()
  for number = 1, 5000 do
    m.number = number
  end
end
function m.never()
  m.side = "none"
end
"""
LEFT, RIGHT, HOT, NEVER = 4, 7, 11, 15
ON_SHUTDOWN = "core.register_on_shutdown(function()\n  m.side = nil\nend)\n"


def counts(folder: Path) -> dict[str, dict[int, int]]:
    files: dict[str, dict[int, int]] = {}
    for record in (folder / "lcov.info").read_text().split("end_of_record\n")[:-1]:
        fields = [line.split(":", 1) for line in record.splitlines()]
        lines = dict(map(int, value.split(",")) for key, value in fields if key == "DA")
        named = dict(fields)
        assert (int(named["LF"]), int(named["LH"])) == (len(lines), sum(count > 0 for count in lines.values()))
        files[named["SF"]] = lines
    return files


def calling(name: str, function: str) -> object:
    return case(name, command("console", f"m.{function}()"), env=SMALL_WORLD)


def check_counts(user: User) -> Result:
    restart = case(
        "restart",
        command("console", "m.right()"),
        {"restart": True},
        command("console", "m.right()"),
        env=SMALL_WORLD,
    )
    mod = user.mod(SOURCE + ON_SHUTDOWN, calling("a", "left"), calling("b", "left"), calling("c", "hot"), restart)
    user.files({"m/lib/unused.lua": "local a = 1\n\nreturn a\n", "m/bad.lua": "("})
    user.files({"m/tests/helper.lua": "return 1", "m/a.spec.lua": "return 1"})
    result = user.run(mod, "--coverage").passed()
    files = counts(result.folder)
    assert set(files) == {"m/init.lua", "m/lib/unused.lua"} and files["m/lib/unused.lua"] == {1: 0, 3: 0}
    lines = files["m/init.lua"]
    # The mod has loaded twice, however many copies there were.
    assert [lines[line] for line in (1, LEFT, RIGHT, HOT, NEVER, 18)] == [2, 2, 2, 5000, 0, 1]
    assert 2 not in lines and 5 not in lines
    assert "leaves out m/bad.lua, which does not compile" in result.err
    return result


def test_lines_are_summed_over_copies_and_restarts_and_shown(user: User) -> None:
    result = check_counts(user)
    assert "coverage: 11 of 14 lines (78.5%)" in result.out
    page = (result.folder / "index.html").read_text()
    assert f'["m/init.lua","11 of 12 lines (91.6%)","{NEVER}"]' in page and '"1-3"]' in page

    user.call("run", "m", "--id", "a", "--out", result.folder).passed()
    assert not (result.folder / "lcov.info").exists()
    assert "m/init.lua" not in (result.folder / "index.html").read_text()


def test_merge_sums_the_shards(user: User) -> None:
    mod = user.mod(SOURCE, calling("a", "left"), calling("b", "right"))
    one, two = (user.run(mod, "--coverage", "--shard", f"{part}/2").passed().folder for part in (1, 2))
    assert [counts(part)["m/init.lua"][LEFT] for part in (one, two)] == [1, 0]
    user.call("merge", one, two, "--out", "all").passed()
    lines = counts(user.work / "all")["m/init.lua"]
    assert [lines[line] for line in (1, LEFT, RIGHT, NEVER)] == [2, 1, 1, 0]

    without = user.run(mod, "--shard", "2/2").passed().folder
    refused = user.call("merge", one, without, "--out", "all")
    assert refused.code == 2 and "give --coverage to all or to none" in refused.err
    assert not (user.work / "all/lcov.info").exists()


def test_the_lines_before_a_fault_count(user: User) -> None:
    source = "m = {}\ncore.register_globalstep(function()\n  if m.armed then\n    error('boom')\n  end\nend)\n"
    test = case("t", command("console", "m.armed = true"), {"wait": {"ms": 500}}, env=SMALL_WORLD)
    result = user.run(user.mod(source, test), "--coverage")
    assert result.code == 1 and counts(result.folder)["m/init.lua"][4] > 0


def test_a_love_mod_and_a_love_game(user: User) -> None:
    mod = user.love_mod('require("sides")\n', case("t", command("console", "m.left()")))
    user.files({"m/sides.lua": SOURCE, "g/main.lua": SOURCE, "g/conf.lua": ""})
    user.files({"g/tests/a.test.json": suite_of(case("t", command("console", "m.right()")))})
    files = counts(user.run(mod, "--coverage").passed().folder)
    assert files["m/mod.lua"][1] > 0 and [files["m/sides.lua"][line] for line in (LEFT, RIGHT)] == [1, 0]
    files = counts(user.run("g", "--coverage").passed().folder)
    assert [files["g/main.lua"][line] for line in (LEFT, RIGHT)] == [0, 1]


def test_what_cannot_be_counted_is_refused(user: User) -> None:
    result = user.run(user.mod("debug.sethook()"), "--coverage")
    assert result.code == 2 and "the coverage is incomplete" in result.text

    user.files({"theirs/lcov.info": "TN:\n"})
    result = user.call("run", "m", "--coverage", "--out", "theirs")
    assert result.code == 2 and (user.work / "theirs/lcov.info").read_text() == "TN:\n"

    result = user.run(user.addon(case("t")), "--coverage", *KARTS)
    assert result.code == 2 and "pack has none" in result.text and result.report["game_starts"] == 0
