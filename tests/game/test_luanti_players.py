"""Luanti's own players, their forms, and whole saves."""

import os

import pytest

from players import check_players, check_whole_saves
from support import EXAMPLES, SMALL_WORLD, User, case, command

EVERY_NODE = """
modproof.test("every_node", { env = { floor = "default:stone" }, timeout_s = 3000 }, function(t)
  local names, done, at, tester = {}, { place = 0, rightclick = 0, dig = 0 }, vector.new(0, 0, 0), t.player()
  for name, definition in pairs(core.registered_nodes) do
    if name:find(":") and (definition.groups.not_in_creative_inventory or 0) == 0 then table.insert(names, name) end
  end
  table.sort(names)
  local function try(verb, ...)
    local worked, problem = pcall(tester[verb], tester, ...)
    done[verb] = done[verb] + (worked and 1 or 0)
    local reason = tostring(problem)
    local is_games = reason:find("^the game did not") or reason:find("does nothing on") or reason:find("only air")
    t.expect(worked or is_games ~= nil, reason)
  end
  for _, name in ipairs(names) do
    core.bulk_set_node(core.find_nodes_in_area(vector.new(-1, 0, -1), vector.new(1, 2, 1), names), { name = "air" })
    core.set_node(at, { name = "air" })
    core.set_node(vector.new(0, -1, 0), { name = "default:dirt" })
    try("place", at, name)
    try("rightclick", at)
    if tester:read("has_form") then tester:submit({ quit = true }) end
    try("dig", at)
  end
  local is_most = done.place > #names * 0.9 and done.dig > #names * 0.9 and done.rightclick > 30
  t.expect(#names > 350 and is_most, dump({ #names, done }))
end)
"""


def test_players_do_what_their_clients_would(user: User) -> None:
    check_players(user)


def test_a_save_has_the_map_the_storage_the_entities_and_the_players(user: User) -> None:
    check_whole_saves(user)


def test_each_test_of_the_example_fails_without_the_mod(user: User) -> None:
    mod = user.copy_of(EXAMPLES / "post-box", "post_box")
    source = (mod / "init.lua").read_text()
    (mod / "init.lua").write_text(source.replace("return player ~= nil and", "return true or"))
    assert set(user.run(mod).statuses.values()) == {"fail"}
    (mod / "init.lua").write_text("")
    assert "pass" not in user.run(mod).statuses.values()


def test_every_node_of_three_mods_is_placed_clicked_and_dug(user: User) -> None:
    user.files({"m/mod.conf": "depends = mesecons, pipeworks", "m/init.lua": "", "m/tests/a.test.lua": EVERY_NODE})
    user.run("m").passed()


def test_refused_is_met_only_by_a_rule(user: User) -> None:
    place = {"place": {"at": "0,0,0", "item": "default:chest_locked"}, "by": "ann"}
    steps = {
        "locked": {"rightclick": "0,0,0", "by": "bob"},
        "open": {"rightclick": "0,0,0", "by": "ann"},
        "empty": {"move": {"from": "main[1]", "to": "main[2]"}, "by": "bob"},
        "unknown": {"chat": "/nonsense", "by": "bob"},
    }
    joins = {"join": "ann"}, {"join": "bob"}
    tests = [case(name, *joins, place, {**step, "refused": True}, env=SMALL_WORLD) for name, step in steps.items()]
    assert user.run(user.mod("", *tests)).statuses == {
        "locked": "pass",
        "open": "fail",
        "empty": "fail",
        "unknown": "error",
    }


def test_the_shell_records_who_has_done_a_step(user: User) -> None:
    mod = user.mod("", case("t", env=SMALL_WORLD))
    lines = """join bob
    set node[0,-1,0] default:stone
    place at=0,0,0 item=default:sign_wall_wood by=bob
    rightclick 0,0,0 by=bob
    submit text=a=b by=bob
    read node[0,0,0].meta.text
    """
    user.call("shell", "--addon", mod, "--headless", "--record", mod / "tests/b.test.json", stdin=lines).passed()
    recorded = (mod / "tests/b.test.json").read_text()
    assert recorded.count('"by":"bob"') == 3 and '"is":"a=b"' in recorded
    user.run(mod).passed()


@pytest.mark.parametrize("megabytes", [0, 60])
def test_the_clients_player_has_forms_and_chat_however_much_media_there_is(user: User, megabytes: int) -> None:
    steps = [
        {"place": {"at": "0,0,0", "item": "default:chest"}},
        {"rightclick": "0,0,0"},
        {"wait": {"value": "player.form.name", "is": "default:chest"}},
        {"chat": "/me waves"},
        command("console", "core.get_player_by_name('singleplayer'):get_look_vertical()", to="pitch"),
    ]
    checks = [{"value": "player.chat.last", "is": "* singleplayer waves"}, {"value": "pitch", "is": 0}]
    mod = user.mod("", case("t", *steps, env={"kind": "world", "player": True}, checks=checks))
    (mod / "sounds").mkdir()
    for number in range(megabytes // 3):
        (mod / f"sounds/m_{number}.ogg").write_bytes(os.urandom(3_000_000))
    user.run(mod).passed()


def test_a_player_may_join_in_each_test_of_a_shared_world(user: User) -> None:
    tests = [case(name, {"join": "ann"}, {"chat": "hi", "by": "ann"}, env=SMALL_WORLD) for name in ("a", "b")]
    user.run(user.mod("", *tests), "--isolation", "shared").passed()


def test_an_effect_on_more_than_items_and_nodes_is_no_refusal(user: User) -> None:
    effects = {
        "none": 'core.chat_send_player("bob", "no")',
        "physics": "bob:set_physics_override({ speed = 2 })",
        "looks": "bob:set_properties({ glow = 3 })",
        "breath": "bob:set_breath(2)",
        "bag": 'bag:add_item("main", "default:dirt")',
        "time": "core.set_timeofday(0.9)",
    }
    source = 'local bag = core.create_detached_inventory("bag", {}) bag:set_size("main", 1)\n'
    tests = []
    for name, effect in effects.items():
        source += f'core.register_craftitem("m:{name}", {{ on_use = function(_, bob) {effect} end }})\n'
        tests.append(
            case(name, {"join": "bob"}, {"use": f"m:{name}", "by": "bob", "refused": True}, env=SMALL_WORLD)
        )
    result = user.run(user.mod(source, *tests))
    assert result.statuses == {**dict.fromkeys(effects, "fail"), "none": "pass"}, result.text
