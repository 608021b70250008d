"""Checks of the players that every build of Luanti must pass."""

from support import EXAMPLES, ROOT, SMALL_WORLD, User, case, command

FAILURES = {
    "no_refusal": "expected the game to refuse, got no refusal",
    "no_refusal_with_an_effect_elsewhere": ":{last_click}: expected the game to refuse",
    "no_refusal_with_an_effect_on_storage": "expected the game to refuse",
    "no_refusal_by_a_name": "the name has other characters",
    "no_refusal_by_a_slip": "there is only air at (0,0,0)",
    "no_refusal_by_an_error": "init.lua:{line}: sprung",
    "no_such_button": "the form rules:form has no og (it has: name, notes, sure, size, row, tab, go, done)",
    "no_such_player": "bob has not joined",
    "no_way_to_store_it": "cannot be stored",
}


def check_players(user: User) -> None:
    mod = user.copy_of(ROOT / "tests/programs/rules", "rules")
    line = (mod / "init.lua").read_text().partition("sprung")[0].count("\n") + 1
    last_click = (mod / "tests/players.test.lua").read_text().partition("ann:rightclick")[0].count("\n") + 1
    result = user.run(mod)
    assert {name for name, status in result.statuses.items() if status != "pass"} == set(FAILURES), result.text
    assert len(result.tests) > 15
    for name, reason in FAILURES.items():
        assert reason.format(line=line, last_click=last_click) in result.tests[name]["reason"]
    user.run(EXAMPLES / "post-box", "--deny-warnings").passed()


def check_whole_saves(user: User) -> None:
    """A fixture is made of what a test has saved, and another test finds all of it there."""
    source = (ROOT / "tests/programs/rules/init.lua").read_text().replace("rules:", "keeper:")
    makes = [
        {"join": {"name": "bob", "at": "4,5,6"}},
        {"set": {"players[bob].inventory.main[1]": "default:dirt", "node[1,0,0]": "default:stone"}},
        command("console", "rules.storage:set_int('n', 5) core.add_entity(vector.new(0, 0, 0), 'keeper:pet')"),
        {"set": {"entities[keeper:pet][1].age": 7}},
        {"save": "now"},
    ]
    user.run(user.mod(source, case("makes", *makes, env=SMALL_WORLD), name="keeper")).passed()
    user.call("fixture", "capture", "kept").passed()
    wanted = {
        "n": 5,
        "entities[keeper:pet][1].age": 7,
        "node[1,0,0].name": "default:stone",
        "players[bob].pos.z": 6,
        "players[bob].inventory.main[1]": "default:dirt",
    }
    finds = [{"join": "bob"}, command("console", "rules.storage:get_int('n')", to="n")]
    checks = [{"value": path, "is": value} for path, value in wanted.items()]
    test = case("finds", *finds, env={**SMALL_WORLD, "fixture": "kept"}, checks=checks)
    user.run(user.mod(source, test, name="keeper")).passed()
