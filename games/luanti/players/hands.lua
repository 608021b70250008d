-- The steps of the two mouse buttons. src/client/game.cpp of Luanti tells what a click sends.

local adapter, parts = ...
local acting, aiming, bytes, keys, world = parts.acting, parts.aiming, parts.bytes, parts.Client.keys, adapter.world

---@param act Act
---@param item string
---@return boolean whether the player has one, and now wields it
local function take_out(act, item)
  local object = act.object
  if object:get_wielded_item():get_name() == item then return true end
  for slot, stack in ipairs(object:get_inventory():get_list("main") or {}) do
    if stack:get_name() == item then
      if slot <= object:hud_get_hotbar_itemcount() then
        act.client:say("wield", bytes.u16(slot - 1))
      else
        local swap = "Move 0 current_player main %d current_player main %d"
        act.client:say("inventory", swap:format(slot - 1, object:get_wield_index() - 1))
      end
      return object:get_wielded_item():get_name() == item
    end
  end
  return false
end

--- Runs `body` with that item in the hand. One that the player lacks is lent, and what it turns into is kept.
---@param act Act
---@param item string?
---@param body function
local function wielding(act, item, body)
  if not item or not act.is_free and take_out(act, item) then return body() end
  local object = act.object
  local own = object:get_wielded_item()
  object:set_wielded_item(ItemStack(item))
  local worked, problem = adapter.protect(body)
  if act.client:object() then
    local left = object:get_wielded_item()
    object:set_wielded_item(own)
    if left:get_name() ~= item then object:get_inventory():add_item("main", left) end
  end
  if not worked then error(problem, 0) end
end

--- One click, of which a mod's callback need not show anything.
---@param act Act
---@param target table
---@param interaction string
---@param key integer
---@param afterwards function?
local function click(act, target, interaction, key, afterwards)
  aiming.facing(act, target, key, function(pose)
    local before = acting.picture(act, target)
    act.client:interact(interaction, target, pose)
    if afterwards then afterwards(pose) end
    act.seems_refused = act.client:object() ~= nil and acting.picture(act, target) == before
  end)
end

--- A left click would use such an item, so the player turns to another.
---@param act Act
local function put_usable_item_aside(act)
  local wielded = act.object:get_wielded_item()
  if not wielded:get_definition().on_use or act.is_free then return end
  for slot = 1, act.object:hud_get_hotbar_itemcount() do
    if not act.object:get_inventory():get_stack("main", slot):get_definition().on_use then
      return act.client:say("wield", bytes.u16(slot - 1))
    end
  end
  adapter.refuse("a left click would use each item of the hotbar of %s: empty a slot", act.client.name)
end

local placings, digs = 0, 0
core.register_on_placenode(function() placings = placings + 1 end)
core.register_on_dignode(function() digs = digs + 1 end)

acting.add_step("place", function(act, operand)
  local pos, item = world.position(operand.at), world.known(core.registered_items, "item", operand.item)
  local target = operand.on and { under = world.position(operand.on), above = pos }
    or aiming.to_place(pos, core.registered_items[item])
  if operand.on and vector.distance(target.under, pos) ~= 1 then
    adapter.refuse("on: %s is not next to %s", operand.on, operand.at)
  end
  if not acting.may_interact(act) then return end
  local before, earlier = core.get_node(pos), placings
  local must_sneak = aiming.definition_at(target.under).on_rightclick or aiming.has_form(target.under)
  wielding(act, item, function()
    local count = act.object:get_wielded_item():get_count()
    aiming.facing(act, target, keys.place + (must_sneak and keys.sneak or 0), function(pose)
      act.client:interact("place", target, pose)
    end)
    local left, node = act.client:object() and act.object:get_wielded_item() or ItemStack(), core.get_node(pos)
    local is_spent = left:get_name() ~= item or left:get_count() < count
    if not is_spent and placings == earlier and node.name == before.name and node.param2 == before.param2 then
      act.refusal = ("the game did not place %s at %s, where there is %s"):format(item, operand.at, before.name)
    end
  end)
  return core.get_node(pos).name
end)

---@param object table
---@param groups table
---@return number? seconds
local function time_to_dig(object, groups)
  local hand = object:get_inventory():get_stack("hand", 1)
  for _, tool in ipairs({ object:get_wielded_item(), hand }) do
    local is_tool = tool:get_definition().tool_capabilities or tool:get_meta():contains("tool_capabilities")
    local abilities = (is_tool and not tool:is_empty() and tool or hand):get_tool_capabilities()
    local digging = core.get_dig_params(groups, abilities, tool:get_wear())
    if digging.diggable then return digging.time end
  end
end

acting.add_step("dig", function(act, at)
  local pos = world.position(at)
  local target, name, earlier = aiming.at(act.object, at), core.get_node(pos).name, digs
  put_usable_item_aside(act)
  if not acting.may_interact(act) then return end
  local seconds = act.is_free and 0 or time_to_dig(act.object, aiming.definition_at(pos).groups or {})
  aiming.facing(act, target, keys.dig, function(pose)
    act.client:interact("start", target, pose)
    -- A punch may have changed the node, as it does a switch, or taken it away.
    name = core.get_node(pos).name
    if name == "air" or act.cheat then return end
    if act.is_free then return aiming.definition_at(pos).on_dig(pos, core.get_node(pos), act.object) end
    if not seconds then return act.client:interact("stop", target, pose) end
    -- The server counts the time in its steps, which lag behind the clock.
    if seconds > 0 then world.await_steps(seconds) end
    act.client:interact("finish", target, pose)
  end)
  if name == "air" or digs ~= earlier or core.get_node(pos).name ~= name then return end
  act.refusal = seconds and ("the game did not let %s at %s be dug"):format(name, at)
    or ("%s cannot dig %s with what is in the hand"):format(act.client.name, name)
end)

acting.add_step("punch", function(act, what)
  local target = aiming.at(act.object, what)
  put_usable_item_aside(act)
  if not acting.may_interact(act) then return end
  click(act, target, "start", keys.dig, function(pose)
    if target.under then act.client:interact("stop", target, pose) end
  end)
end)

acting.add_step("rightclick", function(act, what)
  local target = aiming.at(act.object, what)
  local pos = target.under
  local has_form, is_clickable = pos and aiming.has_form(pos), not pos or aiming.definition_at(pos).on_rightclick
  if not has_form and not is_clickable and act.object:get_wielded_item():is_empty() then
    error(core.get_node(pos).name .. " does nothing on a right click", 0)
  end
  if not acting.may_interact(act) then return end
  if not has_form then return click(act, target, "place", keys.place) end
  -- The client opens a node's own form without asking, so only it can tell how far that is.
  if not act.is_free and vector.distance(aiming.eyes_of(act.object), pos) > aiming.reach_of(act.object) then
    act.cheat = "interacted_too_far"
    return
  end
  act.client:show({ name = "", at = pos, source = core.get_meta(pos):get_string("formspec") })
  if is_clickable then click(act, target, "place", keys.place) end
  act.seems_refused = false
end)

acting.add_step("use", function(act, operand)
  local item = operand.item and world.known(core.registered_items, "item", operand.item)
  local target = operand.on and aiming.at(act.object, operand.on) or {}
  if not acting.may_interact(act) then return end
  wielding(act, item, function()
    local wielded = act.object:get_wielded_item()
    local definition = wielded:get_definition()
    if definition.on_use and not operand.secondary then return click(act, target, "use", keys.dig) end
    if operand.on then return click(act, target, "place", keys.place) end
        if not rawget(definition, "on_secondary_use") then
error(("%s has no use by itself"):format(wielded:is_empty() and "the empty hand" or wielded:get_name()), 0)
    end
    click(act, target, "activate", keys.place)
  end)
end)
