-- Anybody may post items into a box. Only its owner may take them, label it or dig it.

local storage = core.get_mod_storage()

---@param pos table
---@param player table?
---@return boolean
local function is_owner(pos, player)
  return player ~= nil and core.get_meta(pos):get_string("owner") == player:get_player_name()
end

local form = "size[8,7]field[0.3,0.6;6,1;label;Label;${infotext}]button_exit[6,0.3;2,1;save;Save]"
  .. "list[context;mail;0,1.5;8,1;]list[current_player;main;0,3;8,4;]"

core.register_node("post_box:box", {
  description = "Post box",
  tiles = { "default_steel_block.png^[multiply:red" },
  groups = { oddly_breakable_by_hand = 3 },

  after_place_node = function(pos, placer)
    local meta = core.get_meta(pos)
    meta:set_string("owner", placer:get_player_name())
    meta:set_string("infotext", "Post for " .. placer:get_player_name())
    meta:set_string("formspec", form)
    meta:get_inventory():set_size("mail", 8)
  end,
  can_dig = function(pos, player)
    return is_owner(pos, player) and core.get_meta(pos):get_inventory():is_empty("mail")
  end,
  allow_metadata_inventory_take = function(pos, _, _, stack, player)
    return is_owner(pos, player) and stack:get_count() or 0
  end,
  on_metadata_inventory_put = function(_, _, _, stack, player)
    local name = player:get_player_name()
    storage:set_int(name, storage:get_int(name) + stack:get_count())
  end,
  on_receive_fields = function(pos, _, fields, sender)
    if fields.save and is_owner(pos, sender) then core.get_meta(pos):set_string("infotext", fields.label) end
  end,
})

core.register_chatcommand("posted", {
  description = "Tells how many items you have posted",
  func = function(name) return true, ("You have posted %d items."):format(storage:get_int(name)) end,
})
