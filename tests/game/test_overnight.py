"""`overnight`, on the examples and on a manifest full of trouble."""

import json
import signal
from pathlib import Path

import pytest
from portable_game import HANG, PortableGame, playing
from support import BOOT, EXAMPLES, RACE, Json, User, case, eventually


def rows(summary: Path) -> dict[str, list[str]]:
    cells = (line[2:-2].split(" | ") for line in summary.read_text().splitlines() if line.startswith("| "))
    return {name: rest for name, *rest in list(cells)[1:]}


def manifest(user: User, *suites: Json, **more: Json) -> Path:
    (user.work / "night.json").write_text(json.dumps({**more, "suites": suites}))
    return user.work / "night.json"


def suite(user: User, name: str, *tests: Json, **more: Json) -> Json:
    (user.work / f"{name}.test.json").write_text(json.dumps({"schema": 1, "suite": name, "tests": tests}))
    return {"file": f"{name}.test.json", **more}


@pytest.mark.long
def test_the_shipped_manifest_runs_every_example(user: User) -> None:
    saves = user.home / ".config" / "supertuxkart" / "config-0.10"
    saves.mkdir(parents=True)
    (saves / "players.xml").write_text('<players><player name="Ada"/></players>')
    night = user.json("overnight", EXAMPLES / "overnight.json", "--backups", "backups")
    folder = user.work / night["folder"]
    results = {name: row[0] for name, row in rows(folder / "summary.md").items()}
    # These need a later Debian, or a pack that `game new` writes.
    elsewhere = {"coin-magnet", "coin-rush", "third-answer", "nine-lives"}
    assert results == {
        name: "PASS" for name in {file.name for file in EXAMPLES.glob("*/") if file.is_dir()} - elsewhere
    }
    kept = {file.name for file in (folder / "short-cup").iterdir()}
    assert kept == {"plan.txt", "run.txt", "loader.log", "report", "careers.txt"}
    careers = (folder / "short-cup" / "careers.txt").read_text()
    assert "after a_challenge_still_earns_points\n" in careers and "Ada" not in careers
    assert "0 failed" in (folder / "big-tank" / "run.txt").read_text()
    assert "Kills so far: 1" in (folder / "kill-counter" / "loader.log").read_text()
    assert not (user.work / "backups").exists()


def test_one_suites_trouble_never_stops_the_next(user: User) -> None:
    user.addon(name="extra").rename((user.work / "addons").mkdir() or user.work / "addons" / "extra")
    (user.work / "outside").symlink_to(EXAMPLES)
    markup = "<b>|[x](y)\n# `z`\x1b[2J"
    refused = case("arena", env={**RACE, "weather": "rain"})
    file = manifest(
        user,
        {"file": "absent.test.json"},
        suite(user, "invalid", {"id": "a"}),
        suite(user, "fails", case(markup, checks=[{"log": "never"}]), case("b"), case("c", skip="later")),
        suite(user, "lacks", case("a", addons=["extra"])),
        suite(user, "has_addon", case("a", addons=["extra"]), addons_from="addons/extra"),
        suite(user, "refusal", refused, case("grid", env={**RACE, "grid_pos": 9}), expect_refusal=True),
        suite(user, "other_error", case("a", env={"kind": "career", "fixture": "../x"}), expect_refusal=True),
        suite(user, "misspelt", case("a"), swaps=["upd"]),
        suite(user, "no_refusal", case("a"), expect_refusal=True),
        suite(user, "unjudged", refused),
        suite(user, "telemetry", case("a"), udp=True),
        suite(user, "sessions", case("a", env={"kind": "session"}), session=True, game="luanti"),
        suite(user, "listing", case("a"), after="carers"),
        {"file": "../up.test.json"},
        {"file": str(EXAMPLES / "heavy-karts")},
        {"file": "outside/big-tank"},
        suite(user, "swap", case("a"), settings={"../../config.xml": "night.json"}),
        game="supertuxkart",
        profile="any",
    )
    result = user.call("overnight", file, "--out", "out")
    found = rows(user.work / "out" / "summary.md")
    assert result.code == 1 and "\x1b" not in result.text and "\n# `z`" not in result.text
    assert " ".join(row[0] for row in found.values()) == (
        "ERROR ERROR FAIL SKIP PASS PASS ERROR ERROR FAIL ERROR SKIP SKIP ERROR ERROR ERROR ERROR ERROR"
    ), result.text
    assert found["fails"][1:4] == ["1", "1", "1"] and found["fails"][4].startswith(r"\<b\>\|\[x\](y) # \`z\`:")
    assert all("leads out of" in found[name][4] for name in ("up", "heavy-karts", "big-tank", "swap"))
    assert '"env"' in next(user.work.glob("out/*/invalid/plan.txt")).read_text()

    dry = user.json("overnight", file, "--dry", "--suites", "fails,lacks")
    assert [row["result"] for row in dry["suites"]] == ["PLANNED", "SKIP"]
    assert not list((user.work / dry["folder"]).glob("*/report"))
    assert 'did you mean "fails"' in user.call("overnight", file, "--suites", "fials").err


def test_settings_are_swapped_for_one_suite(user: User) -> None:
    (user.work / "players.xml").write_text(
        (EXAMPLES / "short-cup/tests/fixtures/first-win/save/players.xml").read_text()
    )
    pack = user.pack(lambda game: game.update(swaps={"udp": {"players.xml": "../players.xml"}}))
    has_points = case("a", env=BOOT, checks=[{"value": "career.points", "greater_than": 0}])
    file = manifest(
        user,
        suite(user, "own", has_points, settings={"players.xml": "players.xml"}),
        suite(user, "packs", has_points, udp=True),
        suite(user, "plain", has_points),
    )
    result = user.call("overnight", file, "--game", pack, "--out", "out")
    assert [row[0] for row in rows(user.work / "out" / "summary.md").values()] == [
        "PASS",
        "PASS",
        "FAIL",
    ], result.text


@pytest.mark.alone
def test_an_interrupted_night_puts_a_swapped_file_back(user: User) -> None:
    user.without("namespaces")
    game = PortableGame(user)
    game.suite("stuck", HANG)
    game.suite("never", playing("a"))
    (user.work / "notes").write_text("swapped")
    first = {"file": "tiny/tests/stuck.test.json", "settings": {"{game}/notes": "notes"}}
    file = manifest(user, first, {"file": "tiny/tests/never.test.json"})
    with user.start("overnight", file, *game.flags(), "--out", "out", "--backups", "backups") as night:
        eventually(lambda: any("stuck now" in log.read_text() for log in user.work.glob("out/**/loader.log")))
        assert (game.folder / "notes").read_text() == "swapped"
        night.send_signal(signal.SIGINT)
        assert night.wait() == 130
    assert [row[0] for row in rows(user.work / "out" / "summary.md").values()] == ["ERROR", "ERROR"]
    assert game.is_as_before()
    assert len(list(user.work.glob("backups/luanti/*/files/1/career"))) == 1
