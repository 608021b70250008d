local seconds_to_ripen = tonumber(core.settings:get("ripening_crate.seconds")) or 600

-- Only under modproof: an event that tests can wait for.
local tester = rawget(_G, "modproof") and modproof.mod("ripening_crate")
if tester then tester.add_event("crate.ripe", "apples have turned golden") end

core.register_craftitem("ripening_crate:golden_apple", {
  description = "Golden Apple",
  inventory_image = "default_apple.png^[colorize:gold:170",
  on_use = core.item_eat(8),
})

---@param pos table
local function ripen(pos)
  local inventory = core.get_meta(pos):get_inventory()
  for slot, stack in ipairs(inventory:get_list("main")) do
    if stack:get_name() == "default:apple" then
      stack:set_name("ripening_crate:golden_apple")
      inventory:set_stack("main", slot, stack)
      if tester then tester.emit("crate.ripe", stack:get_count()) end
    end
  end
end

core.register_node("ripening_crate:crate", {
  description = "Ripening Crate",
  tiles = { "default_wood.png^(default_apple.png^[colorize:gold:170)" },
  groups = { choppy = 3, oddly_breakable_by_hand = 3 },
  on_construct = function(pos)
    local meta = core.get_meta(pos)
    meta:get_inventory():set_size("main", 4)
    meta:set_string(
      "formspec",
      "size[8,6]list[context;main;2,0.3;4,1;]list[current_player;main;0,2;8,4;]listring[]"
    )
  end,
  can_dig = function(pos) return core.get_meta(pos):get_inventory():is_empty("main") end,
  on_metadata_inventory_put = function(pos) core.get_node_timer(pos):start(seconds_to_ripen) end,
  on_timer = ripen,
})

core.register_craft({
  output = "ripening_crate:crate",
  recipe = { { "group:wood", "default:gold_ingot", "group:wood" }, { "group:wood", "group:wood", "group:wood" } },
})
