local mod = modproof.mod("bell")
local rings, wound = 0, 0

local function ring(how)
  rings = rings + 1
  mod.log("rung by a " .. how)
  mod.emit("bell.ring", how)
end

core.register_node("bell:bell", {
  tiles = { "default_gold_block.png" },
  groups = { dig_immediate = 3 },
  on_punch = function() ring("punch") end,
  on_rightclick = function() ring("click") end,
})

core.register_chatcommand("dawn", { func = function() core.set_timeofday(0.25) return true end })

mod.on_frame(function() wound = wound + 1 end)
mod.add_event("bell.ring", "it has rung")
mod.add_value("bell.rings", "so far", function() return rings end, function(new) rings = new end)
mod.add_value("bell.wound", "frames so far", function() return wound end)
mod.add_value("bell.slack", "the opposite", function() return -wound end)
mod.add_value("bell.pitch", "the setting", function() return tonumber(core.settings:get("bell.pitch")) or 440 end)
mod.add_command("bell.toll", "bell.toll <n>: rings n times", function(n)
  for _ = 1, n do ring("command") end
  return { rings = rings, heard = { "near", "far" } }
end)
