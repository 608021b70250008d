-- The steps of the two mouse buttons. src/client/game.cpp of Luanti tells what a click sends.

local adapter, parts = ...
local acting, aiming, bytes, effects = parts.acting, parts.aiming, parts.bytes, parts.effects
local keys, world = parts.Client.keys, adapter.world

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
    local node = target.under and core.get_node(target.under).name
    act.seems_refused = not effects.of(act, target, function()
      act.client:interact(interaction, target, pose)
      if afterwards then afterwards(pose) end
    end)
    act.is_target_whole = node and core.get_node(target.under).name == node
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

acting.add_step("place", function(act, operand)
  local pos, item = world.position(operand.at), world.known(core.registered_items, "item", operand.item)
  local target = aiming.to_place(pos, core.registered_items[item], operand.on and world.position(operand.on))
  if not acting.may_interact(act) then return end
  local before, is_free = core.get_node(pos).name, aiming.definition_at(pos).buildable_to
  local must_sneak = aiming.definition_at(target.under).on_rightclick or aiming.has_form(target.under)
  local has_worked = false
  wielding(act, item, function()
    aiming.facing(act, target, keys.place + (must_sneak and keys.sneak or 0), function(pose)
      has_worked = effects.of(act, { under = pos }, function() act.client:interact("place", target, pose) end)
    end)
  end)
  act.is_target_whole = core.get_node(pos).name == before
  if not has_worked then
    local failure = ("the game did not place %s at %s, where there is %s"):format(item, operand.at, before)
    if not is_free and not act.violation and not act.cheat then error(failure, 0) end
    act.refusal = failure
  end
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
  local target, name, has_worked = aiming.at(act, at), core.get_node(pos).name, false
  put_usable_item_aside(act)
  if not acting.may_interact(act) then return end
  local seconds = act.is_free and 0 or time_to_dig(act.object, aiming.definition_at(pos).groups or {})
  aiming.facing(act, target, keys.dig, function(pose)
    if act.is_free then
      act.client:pose(pose)
    else
      act.client:interact("start", target, pose)
    end
    -- A punch may have changed the node, as it does a switch, or taken it away.
    name = core.get_node(pos).name
    has_worked = name == "air"
    if has_worked or act.cheat then return end
    if not seconds then return act.client:interact("stop", target, pose) end
    -- The server counts the time in its steps, which lag behind the clock.
    if seconds > 0 then world.await_steps(seconds) end
    if not act.client:object() then error(act.client.name .. " has left the game while digging", 0) end
    has_worked = effects.of(act, target, function()
      if not act.is_free then return act.client:interact("finish", target, pose) end
      local definition = aiming.definition_at(pos)
      local owner = adapter.addon_of(definition.mod_origin) or { id = "" }
      adapter.guard(owner.id, function() definition.on_dig(pos, core.get_node(pos), act.object) end)
    end)
  end)
  act.is_target_whole = name ~= "air" and core.get_node(pos).name == name
  if has_worked then return end
  act.refusal = seconds and ("the game did not let %s at %s be dug"):format(name, at)
    or ("%s cannot dig %s with what is in the hand"):format(act.client.name, name)
end)

--- A punch that comes too soon after another, or after joining, does less harm or none.
---@param act Act
local function await_full_swing(act)
  local interval = act.object:get_wielded_item():get_tool_capabilities().full_punch_interval
  local left = (act.client.struck_s or 0) + interval - world.stepped_s()
  if left > 0 then world.await_steps(left) end
  act.client.struck_s = world.stepped_s()
end

acting.add_step("punch", function(act, what)
  local target = aiming.at(act, what)
  put_usable_item_aside(act)
  if not acting.may_interact(act) then return end
  if target.object then
    await_full_swing(act)
    target = aiming.at(act, what)
  end
  click(act, target, "start", keys.dig, function(pose)
    if target.under then act.client:interact("stop", target, pose) end
  end)
end)

acting.add_step("rightclick", function(act, what)
  local target = aiming.at(act, what)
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
  act.seems_refused, act.is_target_whole = false, false
end)

acting.add_step("use", function(act, operand)
  local item = operand.item and world.known(core.registered_items, "item", operand.item)
  local target = operand.on and aiming.at(act, operand.on) or {}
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
