modproof.before_each(function(t) t.step({ place = { at = "0,0,0", item = "ripening_crate:crate" } }) end)

modproof.test("can_be_crafted", function(t)
  local wood = "default:pine_wood"
  local items = { wood, "default:gold_ingot", wood, wood, wood, wood }
  local result = core.get_craft_result({ method = "normal", width = 3, items = items })
  t.equal(result.item:get_name(), "ripening_crate:crate")
end)

modproof.test("is_dug_only_when_empty", function(t)
  local pos = vector.new(0, 0, 0)
  t.set("node[0,0,0].inventory.main[1]", "default:apple")
  core.dig_node(pos)
  t.equal(t.read("node[0,0,0].name"), "ripening_crate:crate", "a full crate stays")

  t.set("node[0,0,0].inventory.main[1]", "")
  t.step({ dig = "0,0,0" })
  t.equal(t.read("player.inventory.main[1]"), "ripening_crate:crate", "an empty crate is picked up")
end)

-- The server is shut down and started again between the two functions.
modproof.test("goes_on_ripening_after_a_restart", { timeout_s = 700 }, function(t)
  t.set("node[0,0,0].inventory.main[1]", "default:apple")
  t.ms(2000)
end, function(t)
  t.wait("crate.ripe", 600)
  t.equal(t.read("node[0,0,0].inventory.main[1]"), "ripening_crate:golden_apple")
end)
