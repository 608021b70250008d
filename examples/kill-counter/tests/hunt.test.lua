-- A small player that needs nothing but the harness.

---@param t table
---@param given_up table<string, boolean> by cell
---@return table? the nearest
local function item_in_view(t, given_up)
  for _, object in ipairs(t.command("hx.objects")) do
    if object.kind == "item" and not given_up[object.cell.x .. "," .. object.cell.y] then return object end
  end
end

---@param outcome table
---@return boolean
local function has_gained(outcome)
  local said = table.concat(outcome.messages, "\n")
  return outcome.after.gold > outcome.before.gold or said:find("%a %- ") ~= nil
end

modproof.test("kills_a_monster_and_picks_up_an_item", function(t)
  local has_killed, has_item, is_out_of_reach, given_up = false, false, false, {}
  while not (has_killed and has_item) do
    local enemy, item = t.command("hx.enemies")[1], item_in_view(t, given_up)
    is_out_of_reach = is_out_of_reach and enemy ~= nil
    if t.command("hx.state").mode ~= "play" then
      if not t.expect(t.command("hx.player").health > 0, "the player lives") then return end
      t.command("hx.press", t.command("hx.buttons")[1].label)
    elseif enemy and enemy.distance == 1 then
      has_killed = t.command("hx.attack").target.state == "dead" or has_killed
    elseif enemy and not is_out_of_reach then
      local walk = t.command("hx.goto", "enemy")
      is_out_of_reach = walk.stopped == "no way"
      if walk.turns == 0 then t.command("hx.wait") end
    elseif item and item.distance == 0 then
      has_item = has_gained(t.command("hx.interact")) or has_item
      given_up[item.cell.x .. "," .. item.cell.y] = true
    elseif item and not has_item then
      given_up[item.cell.x .. "," .. item.cell.y] = t.command("hx.goto", item.cell.x, item.cell.y).stopped
        == "no way"
    elseif t.command("hx.goto", "explore").turns == 0 then
      t.command("hx.wait")
    end
  end
end)
