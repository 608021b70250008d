local mod = modproof.mod("keeper")
local count = tonumber(core.settings:get("keeper.start")) or 0
keeper = { up = 0, down = 1000, jumped = false }

core.register_node("keeper:button", { groups = { dig_immediate = 3 }, on_rightclick = function() end })
core.register_globalstep(function()
  keeper.up, keeper.down = keeper.up + 1, keeper.down - 1
  for _, player in ipairs(core.get_connected_players()) do
    keeper.jumped = keeper.jumped or player:get_player_control().jump
  end
end)

mod.add_event("keeper.added", "it has counted")
mod.add_value("keeper.count", "so far", function() return count end, function(new) count = new end)
mod.add_command("keeper.add", "keeper.add <n>: counts on", function(n)
  count = count + n
  mod.log("the count is " .. count)
  mod.emit("keeper.added", count)
  return { count = count, parts = { count - n, n } }
end)
-- One flat colour is the same with every version of Mesa.
mod.add_command("keeper.cover", "keeper.cover: fills the screen", function()
  local form = "formspec_version[3]size[1,1]no_prepend[]bgcolor[#336699ff;true;#336699ff]"
  core.show_formspec("singleplayer", "keeper:cover", form)
end)
