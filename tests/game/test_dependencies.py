"""A Luanti mod's dependencies, and the settings that it and the engine declare."""

import pytest
from support import SMALL_WORLD, Json, User, case, command

DECLARED = """# A comment (with brackets) int 1
m.count (Count) int 3 1 10
m.speed (Speed) float 1.5 0.5
m.on (On) bool true
m.mode (Mode) enum calm calm,wild
m.parts (Parts) flags roof roof,door
m.place (Place) v3f (0, 0, 0)
m.noise (Noise) noise_params_2d 0, 1, (250, 250, 250), 7, 3, 0.6, 2.0
m.motto (Motto) string
"""
RIGHT = {
    "m.count": 10,
    "m.speed": 0.5,
    "m.on": False,
    "m.mode": "wild",
    "m.parts": "noroof, door",
    "m.place": "(1, -2.5, 3)",
    "m.noise": "0, 2, (100, 100, 100), 5, 2, 0.5, 2.0, eased",
    "m.motto": " two lines\nbind_address = none",
}


def expecting(name: str, line: str, value: Json, **more: Json) -> Json:
    step = command("console", line, to="seen")
    return case(name, step, env=SMALL_WORLD, checks=[{"value": "seen", "is": value}], **more)


def test_a_missing_dependency_is_named_with_where_to_look_and_how_to_get_it(user: User) -> None:
    mod = user.mod("")
    user.files({"m/mod.conf": "name = m\ndepends = default, gears\n", "shelf/readme": ""})
    result = user.run(mod, "--addon-path", "shelf")
    reason = result.tests["t"]["reason"]
    assert result.code == 2 and result.report["game_starts"] == 0
    assert "m: needs the addon gears (not found in minetest_game, ./shelf, ., ~/.minetest/mods, " in reason
    assert "https://content.luanti.org/packages/?q=gears" in reason
    user.files({"shelf/gears/init.lua": ""})
    user.run(mod, "--addon-path", "shelf").passed()


def test_optional_dependencies_come_all_at_once(user: User) -> None:
    loaded = "core.get_modpath('extra') ~= nil and core.get_modpath('base') ~= nil and not core.get_modpath('far')"
    mod = user.mod("", expecting("t", loaded, True))
    user.files({"m/mod.conf": "name = m\noptional_depends = default, extra, absent, needy\n"})
    user.files({"extra/depends.txt": "base\nfar?\n", "needy/mod.conf": "depends = nowhere\n"})
    user.files({f"{name}/init.lua": "" for name in ("extra", "base", "far", "needy")})
    assert user.run(mod).statuses == {"t": "fail"}
    result = user.run(mod, "--with-optional").passed()
    absent, needy = (note for note in result.report["notes"] if "optional" in note)
    assert "m runs without the optional absent (not found in " in absent
    assert "optional needy" in needy and "needs the addon nowhere" in needy
    assert "--with-optional" in result.tests["t"]["command"]


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("m.count", 11, "from 1 to 10"),
        ("m.count", 1.5, "whole number"),
        ("m.speed", 0.25, "0.5"),
        ("m.on", "yes", "true or false"),
        ("m.mode", "wilde", 'did you mean "wild"'),
        ("m.parts", "roof,cellar", 'unknown flag "cellar"'),
        ("m.place", "1, 2", "a vector"),
        ("m.noise", "0, 1, 250", "octaves"),
        ("m.motto", 3, "text in quotes"),
        ("m.motto", 'a\n"""\nport = 1', "three quotes"),
        ("m.cuont", 3, 'did you mean "m.count"'),
        ("creative_mode", "on", "true or false"),
        ("creativ_mode", True, 'did you mean "creative_mode"'),
        ("m.something_else", 1, "add it to that addon's settingtypes.txt"),
        ("bind_address", "127.0.0.2", "a test cannot set bind_address"),
        ("mg_name", "v7", "name it in the env"),
    ],
)
def test_a_wrong_setting_is_refused_before_a_start(user: User, name: str, value: Json, complaint: str) -> None:
    user.files({"m/settingtypes.txt": DECLARED})
    result = user.call("plan", user.mod("", case("t", env=SMALL_WORLD, settings={"m": {name: value}})))
    assert result.code == 2 and "a.test.json:1:" in result.err and complaint in result.err, result.text


def test_right_settings_reach_the_mod_as_they_were_given(user: User) -> None:
    user.files({"m/settingtypes.txt": DECLARED})
    names = ", ".join(f"core.settings:get('{name}')" for name in RIGHT)
    texts = ["10", "0.5", "false", *list(RIGHT.values())[3:]]
    as_table = {"m": {"m.place": {"x": 1, "y": 2, "z": 3}}}
    mod = user.mod(
        "",
        expecting("given", f"{{ {names} }}", texts, settings={"m": RIGHT}),
        expecting("vector", "core.setting_get_pos('m.place').z", 3, settings=as_table),
        expecting("not_given", "core.settings:get('m.mode')", "wild"),
    )
    assert user.run(mod).statuses == {"given": "pass", "vector": "pass", "not_given": "fail"}


def check_engine_settings(user: User) -> None:
    state = "{ core.is_creative_enabled(''), has_http, is_trusted, core.settings:get_bool('enable_tnt', false) }"
    given = {"m": {"creative_mode": True, "secure.http_mods": "m"}, "luanti": {"secure.trusted_mods": "m"}}
    given["luanti"]["enable_tnt"] = True
    changed = expecting("changed", state, [False, True, False, True], settings=given)
    change = {"creative_mode": False, "secure.trusted_mods": ""}
    changed["steps"].insert(0, {"restart": {"settings": {"luanti": change}}})
    mod = user.mod(
        "has_http, is_trusted = core.request_http_api() ~= nil, core.request_insecure_environment() ~= nil",
        expecting("given", state, [True] * 4, settings=given),
        expecting("not_given", state, [False] * 4),
        changed,
        expecting("stock", "core.is_creative_enabled('')", True, addons=[],
                  matrix={"settings.luanti.creative_mode": [True, False]}),
    )
    result = user.run(mod)
    others = [name for name, status in result.statuses.items() if status != "pass"]
    assert others == ["stock[creative_mode=false]"], result.text


def test_the_engines_own_settings_reach_it(user: User) -> None:
    check_engine_settings(user)


def test_the_manifest_has_the_settings_of_tests_in_lua(user: User) -> None:
    files = {"m/init.lua": 'assert(core.request_http_api(), "no HTTP")', "m/mod.conf": "name = m\n"}
    user.files(files | {"m/tests/a.test.lua": 'modproof.test("t", function(t) t.frames(1) end)'})
    assert "no HTTP" in user.run("m").text
    manifest = {"id": "m", "game": "luanti", "settings": {"luanti": {"secure.http_mods": "m"}}}
    user.files({"m/modproof.json": manifest})
    user.run("m").passed()

    user.files({"m/modproof.json": manifest | {"options": [{"id": "a\nport", "default": 1}]}})
    result = user.run("m")
    assert result.code == 2 and "the game can have no setting" in result.text
