-- The steps that move items between lists, and craft.

local adapter, parts = ...
local acting, aiming, world = parts.acting, parts.aiming, adapter.world

---@class Slot
---@field location string as the protocol names an inventory
---@field inventory table
---@field list string
---@field index integer?
---@field node table?

---@param act Act
---@param path string as a value's: main[1], node[0,0,0].inventory.src[1] or detached[trash].main
---@return Slot
local function slot_at(act, path)
  local owner, list, index = path:match("^(.-)([%w_:%-]+)%[?(%d*)%]?$")
  owner = owner or "?"
  local slot = { location = "current_player", inventory = act.object:get_inventory(), list = list }
  local at, detached = owner:match("^node%[(.*)%]%.inventory%.$"), owner:match("^detached%[(%S*)%]%.$")
  if at then
    slot.node = world.position(at)
    slot.location = ("nodemeta:%d,%d,%d"):format(slot.node.x, slot.node.y, slot.node.z)
    slot.inventory = core.get_meta(slot.node):get_inventory()
  elseif detached then
    slot.location = "detached:" .. detached
    slot.inventory = core.get_inventory({ type = "detached", name = detached })
  elseif owner ~= "" and owner ~= ("players[%s].inventory."):format(act.client.name)
    and not (owner == "player.inventory." and act.is_free) then
    adapter.refuse('"%s" is no slot: write main[1], node[x,y,z].inventory.main[1] or detached[name].main[1]', path)
  end
  if not slot.inventory then error("there is no detached inventory " .. detached, 0) end
  local size = slot.inventory:get_size(list)
  if size == 0 then error(("there is no list %s"):format(path), 0) end
  slot.index = tonumber(index)
  if slot.index and (slot.index < 1 or slot.index > size) then
    error(("there is no slot %s: that list has %d"):format(path, size), 0)
  end
  return slot
end

---@param slot Slot
---@return string
local function contents_of(slot)
  local items = {}
  for position, stack in ipairs(slot.inventory:get_list(slot.list) or {}) do
    items[position] = stack:to_string()
  end
  return table.concat(items, "\n")
end

---@param act Act
---@param from Slot
---@param to Slot? nil to drop it
---@param count integer
---@return boolean whether anything has moved
local function move(act, from, to, count)
  local function both() return contents_of(from) .. (to and contents_of(to) or "") end
  local before = both()
  local order = ("%d %s %s %d"):format(count, from.location, from.list, from.index - 1)
  if not to then
    order = "Drop " .. order
  elseif to.index then
    order = ("Move %s %s %s %d"):format(order, to.location, to.list, to.index - 1)
  else
    order = ("MoveSomewhere %s %s %s"):format(order, to.location, to.list)
  end
  local node = from.node or to and to.node
  local target = node and aiming.at_node(act.object, node) or {}
  aiming.facing(act, target, 0, function() act.client:say("inventory", order) end)
  return act.client:object() == nil or both() ~= before
end

acting.add_step("move", function(act, operand)
  local from, to = slot_at(act, operand.from), operand.to ~= "ground" and slot_at(act, operand.to) or nil
  if not from.index then adapter.refuse("from: give a slot, as in %s[1]", operand.from) end
  local stack = from.inventory:get_stack(from.list, from.index)
  local count = operand.count or stack:get_count()
  if count == 0 or count > stack:get_count() then
    error(("%s holds %s"):format(operand.from, stack:is_empty() and "nothing" or "only " .. stack:to_string()), 0)
  end
  if to and to.location == from.location and to.list == from.list and (to.index or from.index) == from.index then
    adapter.refuse("to: give another slot")
  end
  local there = to and to.index and to.inventory:get_stack(to.list, to.index)
  -- A click swaps two stacks only if it holds all of one.
  local has_room = there and (there:item_fits(stack:peek_item()) or there:to_string() ~= stack:to_string()
    and there:get_name() ~= stack:get_name() and count == stack:get_count())
  if to and not has_room and (there or not to.inventory:room_for_item(to.list, stack:peek_item())) then
    error(("%s has no room for %s"):format(operand.to, stack:get_name()), 0)
  end
  if not move(act, from, to, count) then
    act.refusal = ("the game did not let %s go from %s to %s"):format(stack:get_name(), operand.from, operand.to)
    return
  end
  local left = from.inventory:get_stack(from.list, from.index)
  local gone = stack:get_count() - (left:get_name() == stack:get_name() and left:get_count() or 0)
  -- None goes from a list that never runs out.
  if gone > 0 and gone < count then error(("the game has let only %d of %d go"):format(gone, count), 0) end
end)

---@param item string
---@param ingredient string a name, or as "group:wood,flammable"
---@return boolean
local function serves_as(item, ingredient)
  local groups = ingredient:match("^group:(.*)")
  if not groups then return item == (core.registered_aliases[ingredient] or ingredient) end
  for group in groups:gmatch("[^,]+") do
    if core.get_item_group(item, group) == 0 then return false end
  end
  return true
end

--- For each place of the grid, the slot of `main` to take an item from; nil unless the player has them all.
---@param inventory table
---@param recipe table
---@return table<integer, integer>?
local function sources_for(inventory, recipe)
  local size, stacks, sources = inventory:get_size("craft"), inventory:get_list("main") or {}, {}
  local width = inventory:get_width("craft") > 0 and inventory:get_width("craft") or 3
  if recipe.method ~= "normal" or recipe.width > width then return nil end
  local across = recipe.width > 0 and recipe.width or width
  -- A group could take the item that another place needs by name.
  for _, wants_groups in ipairs({ false, true }) do
    for position = 1, table.maxn(recipe.items) do
      local ingredient = recipe.items[position] or ""
      local place = math.floor((position - 1) / across) * width + (position - 1) % across + 1
      if ingredient ~= "" and (ingredient:find("^group:") ~= nil) == wants_groups then
        for slot, stack in ipairs(stacks) do
          if not sources[place] and not stack:is_empty() and serves_as(stack:get_name(), ingredient) then
            sources[place] = stack:take_item() and slot
          end
        end
        if not sources[place] or place > size then return nil end
      end
    end
  end
  return sources
end

---@param act Act
---@param list string
local function put_away(act, list)
  for index, stack in ipairs(act.object:get_inventory():get_list(list) or {}) do
    if not stack:is_empty() then
      move(act, slot_at(act, ("%s[%d]"):format(list, index)), slot_at(act, "main"), stack:get_count())
    end
  end
end

---@param act Act
---@param item string
---@return boolean
local function lay_out(act, item)
  put_away(act, "craft")
  for _, recipe in ipairs(core.get_all_craft_recipes(item) or {}) do
    local sources = sources_for(act.object:get_inventory(), recipe)
    for place = 1, sources and table.maxn(sources) or 0 do
      if sources and sources[place] then
        move(act, slot_at(act, ("main[%d]"):format(sources[place])), slot_at(act, ("craft[%d]"):format(place)), 1)
      end
    end
    if sources then return true end
  end
  return false
end

acting.add_step("craft", function(act, wanted)
  local item, inventory = world.known(core.registered_items, "item", wanted), act.object:get_inventory()
  if not acting.may_interact(act) then return end
  put_away(act, "craftresult")
  local width = inventory:get_width("craft")
  local laid_out = core.get_craft_result({ method = "normal", width = width, items = inventory:get_list("craft") })
  if laid_out.item:get_name() ~= item and not lay_out(act, item) then
    local has_recipe = core.get_all_craft_recipes(item)
    local lack = has_recipe and " lacks the items for any recipe of " or " finds no recipe for "
    error(act.client.name .. lack .. item, 0)
  end
  act.client:say("inventory", "Craft 1 current_player ")
  local made = inventory:get_stack("craftresult", 1)
  put_away(act, "craftresult")
  if made:get_name() ~= item then
    local given = made:is_empty() and "nothing" or made:to_string()
    act.refusal = ("the game has given %s for the recipe of %s"):format(given, item)
  end
  return made:to_string()
end)
