-- Each test whose name starts with "no_" must fail.

local at = vector.new
local floor = { env = { floor = "default:stone" } }

modproof.test("players_come_and_go", function(t)
  local bob = t.join("bob", { privs = { "shout" }, at = at(1, 2, 3) })
  t.equal({ bob:read("privs"), bob:read("pos"), rules.seen.had_account }, { { "shout" }, at(1, 2, 3), false })
  t.equal(bob:read("hud[motto].text"), "hi")
  bob:set("inventory.main[2]", "default:dirt 5")
  bob:leave()
  t.equal(core.get_connected_players(), {})
  bob = t.join("bob")
  t.equal({ bob:read("inventory.main[2]"), bob:read("pos"), rules.seen.had_account }, { "default:dirt 5", at(1, 2, 3), true })
  t.matches(t.refused(function() t.join("eve") end), "no room at the inn")
end)

modproof.test("the_engine_judges", floor, function(t)
  local ann, bob, cat = t.join("ann"), t.join("bob"), t.join("cat", { privs = {} })
  t.matches(t.refused(function() bob:place(at(2, 0, -2), "default:dirt") end), "protected from bob")
  ann:place(at(2, 0, -2), "default:dirt")
  t.matches(t.refused(function() bob:dig(at(2, 0, -2)) end), "protected from bob")
  t.matches(t.refused(function() cat:dig(at(2, 0, -2)) end), "lacks the privilege interact")
  t.matches(t.refused(function() bob:place(at(0, 0, 9), "default:dirt") end), "out of the reach")
  t.matches(t.refused(function() bob:dig(at(0, -1, -2)) end), "cannot dig default:stone")
  t.matches(t.refused(function() bob:chat("/echo a") end), "missing privileges: server")
  t.matches(t.refused(function() cat:chat("hello") end), "lacks the privilege shout")
  t.player():place(at(0, 0, 9), "default:dirt")
  t.equal(t.read("player.pos"), at(0, -0.5, -3))
end)

modproof.test("a_dig_takes_its_time", floor, function(t)
  local bob = t.join("bob")
  bob:set("wielded", "default:pick_wood")
  for x = -1, 1 do
    local begun = core.get_us_time()
    bob:dig(at(x, -1, -1))
    t.near((core.get_us_time() - begun) / 1e6, 1.7, 0.11)
  end
  t.equal(bob:read("inventory.count[default:cobble]"), 3)
  t.equal(rules.seen.punch, { "bob", at(0, 1, 0) })
  t.expect(bob:object():get_wielded_item():get_wear() > 0)
end)

modproof.test("a_click_is_aimed", floor, function(t)
  local bob = t.join("bob")
  bob:set("inventory.main[20]", "default:torch 2")
  t.set("node[-1,2,-2]", "default:chest")
  bob:place(at(0, 2, -2), "default:torch")
  t.equal({ t.read("node[0,2,-2].name"), t.read("node[0,2,-2].param2") }, { "default:torch_wall", 3 })
  t.equal(bob:read("inventory.count[default:torch]"), 1)
  t.set("node[0,1,0]", "default:stone")
  bob:punch(at(0, 1, 0))
  t.equal(rules.seen.punch[2], at(0, 0, -1))
  bob:place(at(3, 0, -3), "stairs:stair_wood")
  t.equal(t.read("node[3,0,-3].param2"), 1)
end)

modproof.test("items_are_used_and_crafted", floor, function(t)
  local bob = t.join("bob")
  for _, way in ipairs({ { "nothing" }, { "node", at(0, -1, -2) }, { "secondary", nil, true } }) do
    bob:use("rules:wand", way[2], way[3])
    t.equal(rules.seen.wand, way[1])
  end
  t.raises(function() bob:craft("default:pick_wood") end, "lacks the items")
  bob:place(at(0, 0, -1), "rules:egg")
  bob:set("inventory.main", { "default:tree 2" })
  t.equal({ bob:craft("default:wood"), bob:craft("default:stick") }, { "default:wood 4", "default:stick 4" })
  bob:craft("default:pick_wood")
  t.equal({ bob:read("inventory.count[default:pick_wood]"), bob:read("inventory.count[default:wood]") }, { 1, 0 })
  bob:move("main[1]", "ground")
  t.equal(t.read("entities[__builtin:item][1].itemstring"), "default:tree")
end)

modproof.test("objects_are_clicked", function(t)
  local ann, bob = t.join("ann", { at = at(1, 0, -3) }), t.join("bob")
  local pet = core.add_entity(at(0, 0, -1), "rules:pet")
  bob:rightclick("rules:pet")
  t.equal(pet:get_luaentity().age, 1)
  bob:punch(pet)
  t.equal(pet:get_luaentity().age, -1)
  bob:punch(ann)
  t.equal(ann:read("hp"), 19)
  ann:set("hp", 0)
  ann:look(at(0, 0, 0))
  t.equal(ann:read("hp"), 20)
end)

modproof.test("a_walk_takes_time_and_meets_walls", floor, function(t)
  local bob, begun = t.join("bob"), core.get_us_time()
  bob:walk(at(0, -0.5, 5))
  t.near(bob:read("pos"), at(0, -0.5, 5), 0.01)
  t.near((core.get_us_time() - begun) / 1e6, 2.1, 0.15)
  t.set("node[3,1,5]", "default:glass")
  t.matches(t.refused(function() bob:walk(at(6, -0.5, 5)) end), "default:glass at %(3,1,5%)")
end)

modproof.test("chat_goes_as_typed", function(t)
  local ann, bob = t.join("ann"), t.join("bob")
  for _ = 1, 20 do
    ann:chat("é 日 🙂 a=b")
  end
  t.equal(bob:read("chat.last"), "<ann> é 日 🙂 a=b")
  t.equal(t.player():chat("/echo  two  spaces"), "two  spaces")
end)

modproof.test("a_form_is_read_and_filled_in", function(t)
  local bob = t.join("bob")
  bob:chat("/form")
  local form = bob:read("form")
  t.equal(form.name, "rules:form")
  t.matches(form.text, "label%[0,7;Hello%]")
  t.equal(form.fields, { name = "a;b", notes = "", sure = false, size = "S", row = { "x", "y" }, tab = "One", go = "Go", done = "Done" })
  local long = ("long "):rep(2000)
  bob:submit({ notes = long, size = "M,L", go = true })
  bob:submit({ sure = true, row = 2, tab = "Two" })
  bob:submit({ name = "x" })
  bob:submit("done")
  local function with(fields)
    fields.name, fields.notes, fields.size = fields.name or "a;b", long, "M,L"
    return { "rules:form", fields }
  end
  t.equal({ unpack(rules.seen) }, {
    with({}), with({ go = "Go" }),
    with({ sure = "true" }), with({ row = "CHG:2" }), with({ tab = "2" }),
    with({ name = "x", key_enter = "true", key_enter_field = "name" }),
    with({ name = "x", done = "Done", quit = "true" }),
  })
  t.equal(bob:read("has_form"), false)
end)

modproof.test("a_sign_and_the_inventory_have_forms", floor, function(t)
  local bob = t.join("bob", { privs = { "interact", "creative" } })
  bob:place(at(0, 0, -1), "default:sign_wall_wood")
  bob:rightclick(at(0, 0, -1))
  bob:submit({ text = "Keep out" })
  t.equal(t.read("node[0,0,-1].meta.text"), "Keep out")
  bob:submit({ sfinv_nav_tabs = "Tools" })
  t.equal(bob:read("inventory_form.fields.sfinv_nav_tabs"), "Tools")
end)

modproof.test("players_and_pets_outlast_a_restart", function(t)
  t.join("bob", { privs = { "fly" }, at = at(4, 5, 6) }):set("meta.score", 3)
  core.add_entity(at(0, 0, 0), "rules:pet"):get_luaentity().age = 7
  rules.storage:set_int("n", 5)
end, function(t)
  local bob = t.player("bob")
  t.equal({ bob:read("privs"), bob:read("pos"), bob:read("meta.score") }, { { "fly" }, at(4, 5, 6), 3 })
  t.equal({ t.read("entities[rules:pet][1].age"), rules.storage:get_int("n") }, { 7, 5 })
end)

modproof.test("no_refusal", floor, function(t)
  local ann = t.join("ann")
  t.refused(function() ann:place(at(2, 0, -2), "default:dirt") end)
end)

modproof.test("no_refusal_with_an_effect_elsewhere", function(t)
  local ann, bob = t.join("ann"), t.join("bob")
  t.set("node[0,0,0]", "rules:lever")
  t.set("node[1,0,0]", "default:chest")
  t.set("node[1,0,0].inventory.main[1]", "default:dirt")
  t.refused(function() bob:rightclick(at(0, 0, 0)) end)
  t.refused(function() ann:rightclick(at(0, 0, 0)) end)
end)

modproof.test("no_refusal_with_an_effect_on_storage", function(t)
  t.set("node[0,0,0]", "rules:lever")
  t.refused(function() t.player():punch(at(0, 0, 0)) end)
end)

modproof.test("no_refusal_by_a_name", function(t)
  t.refused(function() t.join("b b") end)
end)

modproof.test("no_refusal_by_a_slip", function(t)
  local bob = t.join("bob")
  t.refused(function() bob:dig(at(0, 0, 0)) end)
end)

modproof.test("no_refusal_by_an_error", function(t)
  local bob = t.join("bob")
  t.refused(function() bob:place(at(0, 0, 0), "rules:trap") end)
end)

modproof.test("no_such_button", function(t)
  t.player():chat("/form")
  t.player():submit("og")
end)

modproof.test("no_such_player", function(t) t.step({ dig = "0,0,0", by = "bob" }) end)

modproof.test("no_way_to_store_it", function(t)
  core.add_entity(at(0, 0, 0), "rules:pet"):get_luaentity().is_spoilt = true
  t.step({ save = "now" })
end)
