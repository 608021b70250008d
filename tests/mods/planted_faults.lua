-- Added to the end of More Ores. Each line that ends in a name is a fault of another kind.

local mended = false
local function broken(condition) return condition and not mended end
local function change(name, fields) core.override_item("moreores:" .. name, fields) end

change("silver_block", {
  on_punch = function() assert(not broken(true)) end, -- punch
  after_dig_node = function() assert(not broken(true)) end, -- dig
  on_construct = function(pos) core.get_node_timer(pos):start(20) end,
  on_timer = function() assert(not broken(true)) end, -- timer
  on_rightclick = function(_, _, _, stack)
    assert(not broken(not stack:is_empty())) -- right_click_with_an_item
  end,
})

change("mithril_block", {
  after_place_node = function(pos, placer, _, pointed)
    assert(not broken(pointed.under.y == pointed.above.y)) -- placed_on_a_wall
    core.get_meta(pos):set_string("owner", placer:get_player_name())
    core.get_meta(pos):get_inventory():set_size("ore", 2)
    core.get_meta(pos):set_string("formspec", "size[8,8]field[0,0;2,1;count;;1]button[2,0;1,1;go;Go]"
      .. "textlist[0,1;2,2;rows;a,b]list[context;ore;4,0;2,1]")
  end,
  can_dig = function(pos, player)
    assert(not broken(core.get_meta(pos):get_string("owner") ~= player:get_player_name())) -- dug_by_another
    return true
  end,
  on_receive_fields = function(_, _, fields)
    assert(not broken(fields.rows and core.explode_textlist_event(fields.rows).index > 2)) -- row_past_the_end
    if not fields.go then return end
    assert(not broken(fields.count == nil)) -- field_missing
    assert(not broken(fields.count == "")) -- field_empty
    assert(not broken(not tonumber(fields.count or 1))) -- field_no_number
    assert(not broken((tonumber(fields.count) or 0) > 1e9)) -- field_huge
  end,
  on_metadata_inventory_take = function() assert(not broken(true)) end, -- taken_from
})

change("silver_ingot", {
  on_use = function(_, user, pointed)
    assert(not broken(pointed.type == "nothing")) -- used_on_nothing
    assert(not broken(pointed.ref and not pointed.ref:is_player())) -- used_on_an_entity
    local name = user:get_player_name()
    core.after(1, function() assert(not broken(not core.get_player_by_name(name))) end) -- left_meanwhile
  end,
  on_drop = function() assert(not broken(true)) end, -- dropped
})

change("mithril_ingot", { on_place = function(_, _, pointed) core.add_entity(pointed.above, "moreores:golem") end })
core.register_entity("moreores:golem", {
  on_rightclick = function() assert(not broken(true)) end, -- entity_clicked
  on_death = function() assert(not broken(true)) end, -- entity_killed
  get_staticdata = function() return "saved" end,
  on_activate = function(_, data) assert(not broken(data == "saved")) end, -- entity_loaded_again
})

core.register_abm({
  nodenames = { "moreores:mineral_silver" }, interval = 10, chance = 20,
  action = function() assert(not broken(true)) end, -- block_modifier
})
core.register_chatcommand("ore", {
  params = "<player> <count>",
  func = function(_, text)
    local name, count = text:match("^(%S+) (%S+)$")
    if not name then return false end
    assert(not broken(not core.get_player_by_name(name))) -- command_for_nobody
    assert(not broken(not tonumber(count))) -- command_with_no_number
    return tonumber(count) ~= nil
  end,
})
core.register_on_craft(function(stack)
  assert(not broken(stack:get_name() == "moreores:pick_silver")) -- crafted
end)
core.register_on_respawnplayer(function() assert(not broken(true)) end) -- respawned
core.register_on_dieplayer(function(_, reason)
  assert(not broken(reason.type == "set_hp" and core.get_node(vector.zero()).name ~= "air")) -- died
end)
core.register_on_punchplayer(function(player)
  while broken(player:get_hp() == 1) do player:get_hp() end -- hang
end)
