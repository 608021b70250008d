modproof.test("can_be_crafted", function(t)
  local wood = "default:pine_wood"
  local items = { wood, "default:gold_ingot", wood, wood, wood, wood }
  local result = core.get_craft_result({ method = "normal", width = 3, items = items })
  t.expect(result.item:get_name() == "ripening_crate:crate", "any wood and a gold ingot make a crate")
end)

modproof.test("is_dug_only_when_empty", function(t)
  local pos = vector.new(0, 0, 0)
  t.set("node[0,0,0].inventory.main[1]", "default:apple")
  core.dig_node(pos)
  t.expect(t.read("node[0,0,0].name") == "ripening_crate:crate", "a full crate stays")

  t.set("node[0,0,0].inventory.main[1]", "")
  t.step({ dig = "0,0,0" })
  t.frames(1)
  t.expect(t.read("entities[__builtin:item][1].itemstring") == "ripening_crate:crate", "an empty crate drops")
end)
