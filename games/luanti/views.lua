-- The fields of nodes, inventories, entities and players, which are worked out when they are asked for.

local adapter = ...
local world, view = adapter.world, adapter.view
local forms, roster = adapter.players.forms, adapter.players.roster

local views = {}

---@param get function
---@param set function?
---@return table
local function property(get, set) return { get = get, set = set } end

---@param item any
---@return table
local function stack_of(item)
  local stack = ItemStack(item)
  if not stack:is_empty() then world.known(core.registered_items, "item", stack:get_name()) end
  return stack
end

--- Lists of item strings, and `count[<item>]` over all of them.
---@param inventory table
---@param changed function?
---@return table
function views.of_inventory(inventory, changed)
  local lists = {}
  for name in pairs(inventory:get_lists() or {}) do
    local slots = {}
    for slot = 1, inventory:get_size(name) do
      slots[slot] = property(function() return inventory:get_stack(name, slot):to_string() end, function(item)
        inventory:set_stack(name, slot, stack_of(item))
        if changed then changed(name, slot) end
      end)
    end
    lists[name] = property(function() return view({ properties = slots }) end, function(items)
      if type(items) ~= "table" or #items > #slots then
        adapter.refuse("expected a list of at most %d items", #slots)
      end
      for slot, place in ipairs(slots) do
        place.set(items[slot] or "")
      end
    end)
  end
  local function count(item)
    item = world.known(core.registered_items, "item", item)
    local total = 0
    for _, stacks in pairs(inventory:get_lists() or {}) do
      for _, stack in ipairs(stacks) do
        total = total + (stack:get_name() == item and stack:get_count() or 0)
      end
    end
    return total
  end
  local counts = view({
    properties = {},
    any = function(item)
      return property(function() return count(item) end)
    end,
  })
  return view({
    properties = lists,
    any = function(key)
      return key == "count" and property(function() return counts end)
    end,
  })
end

--- The game keeps numbers as text; here they are numbers again.
---@param meta table
---@return table
function views.of_meta(meta)
  local function field(key)
    return property(function()
      local text = meta:get(key)
      local number = text and text:find("^%-?%d") and tonumber(text)
      return number and adapter.digits(number) == text and text ~= "-0" and number or text
    end, function(value)
      local text = type(value) == "number" and adapter.digits(value) or tostring(value)
      meta:set_string(key, value == nil and "" or text)
    end)
  end
  local fields = {}
  for key in pairs((meta:to_table() or {}).fields or {}) do
    fields[key] = field(key)
  end
  return view({ properties = fields, any = field })
end

---@param pos table
---@param node any a name, or {name, param2}
function views.set_node(pos, node)
  node = type(node) == "table" and node or { name = node }
  node.name = world.known(core.registered_nodes, "node", node.name)
  core.set_node(pos, node)
end

---@param pos table
---@return table
function views.of_node(pos)
  -- A furnace starts when something is put into it, and not because it holds something.
  local function notify(list, slot)
    local on_put = core.registered_nodes[core.get_node(pos).name].on_metadata_inventory_put
    local stack = core.get_meta(pos):get_inventory():get_stack(list, slot)
    if not on_put or stack:is_empty() then return end
    local tester = roster.tester_at_once()
    adapter.errors.calling_mods(function() on_put(pos, list, slot, stack, tester) end)
  end
  return view({
    properties = {
      name = property(function() return core.get_node(pos).name end, function(name) views.set_node(pos, name) end),
      param2 = property(
        function() return core.get_node(pos).param2 end,
        function(param2) core.swap_node(pos, { name = core.get_node(pos).name, param2 = param2 }) end
      ),
      pos = property(function() return pos end),
      light = property(function() return core.get_node_light(pos) end),
      timer = property(function() return core.get_node_timer(pos):is_started() end),
      meta = property(function() return views.of_meta(core.get_meta(pos)) end),
      inventory = property(function() return views.of_inventory(core.get_meta(pos):get_inventory(), notify) end),
    },
  })
end

--- A list, whose latest line is also `last`.
---@param lines string[]
---@return table
local function chat_view(lines)
  local properties = {}
  for position, line in ipairs(lines) do
    properties[position] = property(function() return line end)
  end
  return view({ properties = properties, any = function(key) return key == "last" and properties[#lines] end })
end

--- A list, in which an element with a name is also found by that.
---@param player table
---@return table
local function hud_view(player)
  local elements, by_name, id, gap = {}, {}, 0, 0
  -- The engine gives out the lowest number that is free.
  while gap < 1000 do
    local element = player:hud_get(id)
    id, gap = id + 1, element and 0 or gap + 1
    if element then
      element.text = element.text and adapter.players.Client.plain(element.text)
      elements[#elements + 1] = property(function() return element end)
      by_name[element.name or ""] = elements[#elements]
    end
  end
  return view({ properties = elements, any = function(key) return by_name[key] end })
end

---@param object table an ObjectRef
---@return table
function views.of_object(object)
  local function pair(get, set)
    return property(
      function() return object[get](object) end,
      set and function(value) object[set](object, value) end
    )
  end
  local properties = {
    pos = pair("get_pos", "set_pos"),
    hp = property(function() return object:get_hp() end, function(hp)
      if not tonumber(hp) then adapter.refuse("expected a number") end
      adapter.errors.calling_mods(function() object:set_hp(hp) end)
    end),
    properties = pair("get_properties", "set_properties"),
  }
  if not object:is_player() then
    properties.velocity = pair("get_velocity", "set_velocity")
    properties.name = property(function() return (object:get_luaentity() or {}).name end)
    return view({ properties = properties, rest = object:get_luaentity() })
  end
  properties.name, properties.velocity = pair("get_player_name"), pair("get_velocity")
  properties.breath = pair("get_breath", "set_breath")
  properties.yaw = pair("get_look_horizontal", "set_look_horizontal")
  properties.pitch = pair("get_look_vertical", "set_look_vertical")
  properties.physics = pair("get_physics_override", "set_physics_override")
  properties.wielded = property(
    function() return object:get_wielded_item():to_string() end,
    function(item) object:set_wielded_item(stack_of(item)) end
  )
  properties.inventory = property(function() return views.of_inventory(object:get_inventory()) end)
  properties.meta = property(function() return views.of_meta(object:get_meta()) end)
  local name = object:get_player_name()
  properties.privs = property(
    function() return roster.privileges_of(name) end,
    function(names) roster.grant_only(name, names) end
  )
  properties.hud = property(function() return hud_view(object) end)
  properties.chat = property(function() return chat_view(roster.get(name).chat) end)
  properties.form = property(function() return forms.describe(roster.get(name).form) end)
  properties.has_form = property(function() return roster.get(name).form ~= nil end)
  properties.inventory_form = property(function() return forms.describe(forms.of_inventory(roster.get(name))) end)
  return view({ properties = properties })
end

return views
