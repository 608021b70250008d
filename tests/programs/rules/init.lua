-- A mod with one of each thing that a player can meet. `rules.seen` has what its callbacks were last given.

rules = { seen = {}, storage = core.get_mod_storage() }

function core.is_protected(pos, name) return pos.x == 2 and name ~= "ann" end
core.register_on_prejoinplayer(function(name)
  rules.seen.had_account = core.player_exists(name)
  if name == "eve" then return "no room at the inn" end
end)
core.register_on_joinplayer(function(player)
  player:hud_add({ [core.features.hud_def_type_field and "type" or "hud_elem_type"] = "text", name = "motto", text = "hi" })
end)
core.register_on_punchnode(function(_, _, player, pointed)
  rules.seen.punch = { player:get_player_name(), vector.subtract(pointed.above, pointed.under) }
end)

core.register_craftitem("rules:wand", {
  on_use = function(_, _, pointed) rules.seen.wand = pointed.type end,
  on_secondary_use = function() rules.seen.wand = "secondary" end,
})
core.register_node("rules:trap", { on_construct = function() error("sprung") end })
core.register_node("rules:lever", {
  on_rightclick = function(pos, _, player)
    if player:get_player_name() == "ann" then core.set_node(vector.offset(pos, 5, 0, 0), { name = "default:dirt" }) end
  end,
  on_punch = function(_, _, player) rules.storage:set_int(player:get_player_name(), 1) end,
})
core.register_craftitem("rules:egg", {
  on_place = function(_, _, pointed) core.add_entity(pointed.above, "rules:pet") end,
})
core.register_entity("rules:pet", {
  on_activate = function(self, data) self.age = tonumber(data) or 0 end,
  get_staticdata = function(self) return self.is_spoilt and error("cannot be stored") or tostring(self.age) end,
  on_rightclick = function(self) self.age = self.age + 1 end,
  on_punch = function(self) self.age = -1 return true end,
})

local form = "size[8,8]field[0,0;2,1;name;;a\\;b]field_close_on_enter[name;false]textarea[0,1;2,1;notes;;]"
  .. "checkbox[0,2;sure;Sure;false]dropdown[0,3;2;size;S,M\\,L;1]textlist[0,4;2,1;row;x,y]"
  .. "tabheader[0,0;tab;One,Two;1]button[0,5;2,1;go;Go]button_exit[0,6;2,1;done;Done]label[0,7;"
  .. core.colorize("red", "Hello") .. "]"
core.register_chatcommand("form", { func = function(name) core.show_formspec(name, "rules:form", form) end })
core.register_chatcommand("echo", { privs = { server = true }, func = function(_, text) return text ~= "", text end })
core.register_on_player_receive_fields(function(_, name, fields) table.insert(rules.seen, { name, fields }) end)
