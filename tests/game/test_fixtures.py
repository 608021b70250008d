import json
import shutil
from pathlib import Path

from support import EXAMPLES, User, case, command, contents, read

NEW_CAREER = EXAMPLES / "short-cup" / "tests" / "fixtures" / "new-career"


def career(fixture: str, **keys: object) -> dict[str, object]:
    return {"kind": "career", "fixture": fixture, **keys}


def with_fixture(addon: Path, name: str = "start") -> Path:
    return Path(shutil.copytree(NEW_CAREER, addon / "tests" / name))


def test_a_win_is_captured_and_a_second_test_starts_from_it(user: User) -> None:
    before = contents(NEW_CAREER)
    user.run(EXAMPLES / "short-cup", "--id", "a_challenge_still_earns_points").passed()
    user.call("fixture", "capture", "won", "--description", "after a win").passed()
    assert "never overwrites" in user.call("fixture", "capture", "won").err
    assert [(entry["name"], entry["description"]) for entry in user.json("fixture", "list")] == [
        ("won", "after a win")
    ]
    assert user.json("fixture", "check", "won")["ok"]

    has_points = [{"value": "career.points", "greater_than": 0}]
    addon = user.addon(
        case("captured", env=career("won"), checks=has_points, addons=["short-cup"]),
        case("original", env=career("start"), checks=has_points),
        case("without_its_addon", env=career("won"), checks=has_points),
    )
    with_fixture(addon)
    result = user.run(addon, "--addon-path", EXAMPLES)
    assert result.statuses == {"captured": "pass", "original": "fail", "without_its_addon": "error"}
    assert "needs the addon short-cup" in result.err and "won/fixture.json" in result.err
    assert contents(NEW_CAREER) == before and not (user.home / ".config").exists()


def test_twenty_tests_on_one_career_take_one_start(user: User) -> None:
    addon = user.addon(*(case(f"t{n}", {"save": "now"}, env=career("start")) for n in range(20)))
    with_fixture(addon)
    assert user.run(addon).passed().report["game_starts"] == 1


def test_places_and_slots(user: User) -> None:
    saves = user.work / "saves"
    saves.mkdir()
    player = '<player name="p{0}" guest="false" unique-id="{0}"><story-mode first-time="false"/></player>'
    (saves / "players.xml").write_text(
        f'<players><current player="p2"/>{player.format(1)}{player.format(2)}</players>'
    )
    user.environ["MODPROOF_FIXTURES"] = str(user.work / "store")
    user.call("fixture", "capture", "two", "--from", saves).passed()
    where = (read("ui.screen", "screen"), read("career.slot", "slot"))
    result = user.run(
        user.addon(
            case("hq", *where, env=career("two")),
            case("hub", *where, env=career("two", at="weekend_hub", slot=1)),
            case("race", *where, env=career("two", at="session", slot=2)),
            case("nobody", env=career("two", slot=3)),
        )
    )
    assert [test["values"] for test in result.tests.values()] == [
        {"screen": "overworld", "slot": 2},
        {"screen": "select_challenge", "slot": 1},
        {"screen": "race", "slot": 2},
        {},
    ]
    assert 'unknown slot "3"' in result.tests["nobody"]["reason"]


def test_addon_storage_is_part_of_a_fixture(user: User) -> None:
    first = user.run(
        user.probe(case("a", command("probe.store", "first")), case("b", command("probe.store", "second")))
    )
    user.call("fixture", "capture", "kept", "--run", first.folder, "--id", "a", "--store", "probe/tests").passed()
    second = user.run(user.probe(case("c", command("probe.stored", to="note"), env=career("kept")))).passed()
    assert second.tests["c"]["values"] == {"note": "first"}
    assert "changed the saves" in user.call("fixture", "capture", "nothing").err


def test_a_bad_fixture_stops_its_test_before_the_game_starts(user: User) -> None:
    names = ("changed", "missing", "unlisted", "linked", "escaping")
    addon = user.addon(
        *(case(name, env=career(name)) for name in (*names, "absent")), case("outside", env=career("../x"))
    )
    changed, missing, unlisted, linked, escaping = (with_fixture(addon, name) for name in names)
    (changed / "save" / "players.xml").write_bytes(
        (NEW_CAREER / "save" / "players.xml").read_bytes().replace(b"1", b"2")
    )
    (missing / "save" / "players.xml").unlink()
    (unlisted / "save" / "extra.xml").write_text("")
    (linked / "save" / "link").symlink_to(user.home)
    manifest = json.loads((escaping / "fixture.json").read_text())
    manifest["files"]["save/../../x"] = {"size": 0, "sha256": "0"}
    (escaping / "fixture.json").write_text(json.dumps(manifest))

    result = user.run(addon, "--skip-unavailable")
    assert result.report["game_starts"] == 0 and result.statuses["absent"] == "skipped"
    for name, reason in {
        "changed": "players.xml has changed",
        "missing": "players.xml is missing",
        "unlisted": "extra.xml is not listed",
        "linked": "link is a link",
        "escaping": "below its save/",
        "outside": "leads out",
    }.items():
        assert result.statuses[name] == "error" and reason in result.tests[name]["reason"]
    checked = user.call("fixture", "check", changed)
    assert checked.code == 1 and "players.xml has changed" in checked.out


def test_a_career_never_starts_on_a_blank_profile(user: User) -> None:
    for name, file in (("too_high", "config-0.10/players.xml"), ("cut", "players.xml")):
        (user.work / name / file).parent.mkdir(parents=True)
        (user.work / name / file).write_text("<play")
        user.call("fixture", "capture", name, "--from", name).passed()
    result = user.run(user.addon(case("too_high", env=career("too_high")), case("cut", env=career("cut"))))
    assert result.statuses == {"too_high": "error", "cut": "error"}
    assert "has no save/players.xml" in result.out and "could not read a player" in result.out


def test_another_build_is_only_a_note(user: User) -> None:
    addon = user.addon(case("a", env=career("start")))
    manifest = with_fixture(addon) / "fixture.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "exe": {"sha256": "ab", "version": "1.3"}}))
    assert "another build of the game (version 1.3" in "".join(user.run(addon).passed().report["notes"])
