-- Nodes, inventories, entities and the player, as values and as objects.

local adapter = ...
local world, view, game = adapter.world, adapter.view, adapter.game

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
local function inventory_view(inventory, changed)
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
local function meta_view(meta)
  local function field(key)
    return property(function()
      local text = meta:get(key)
      return text and text:find("^%-?%d+%.?%d*$") and tonumber(text) or text
    end, function(value) meta:set_string(key, value == nil and "" or tostring(value)) end)
  end
  local fields = {}
  for key in pairs((meta:to_table() or {}).fields or {}) do
    fields[key] = field(key)
  end
  return view({ properties = fields, any = field })
end

---@param pos table
---@param node any a name, or {name, param2}
local function set_node(pos, node)
  node = type(node) == "table" and node or { name = node }
  node.name = world.known(core.registered_nodes, "node", node.name)
  core.set_node(pos, node)
end

---@param pos table
---@return table
local function node_view(pos)
  -- A furnace starts when something is put into it, and not because it holds something.
  local function notify(list, slot)
    local on_put = core.registered_nodes[core.get_node(pos).name].on_metadata_inventory_put
    local stack = core.get_meta(pos):get_inventory():get_stack(list, slot)
    if on_put and not stack:is_empty() then on_put(pos, list, slot, stack, world.actor()) end
  end
  return view({
    properties = {
      name = property(function() return core.get_node(pos).name end, function(name) set_node(pos, name) end),
      param2 = property(
        function() return core.get_node(pos).param2 end,
        function(param2) core.swap_node(pos, { name = core.get_node(pos).name, param2 = param2 }) end
      ),
      pos = property(function() return pos end),
      light = property(function() return core.get_node_light(pos) end),
      timer = property(function() return core.get_node_timer(pos):is_started() end),
      meta = property(function() return meta_view(core.get_meta(pos)) end),
      inventory = property(function() return inventory_view(core.get_meta(pos):get_inventory(), notify) end),
    },
  })
end

---@param object table an ObjectRef
---@return table
local function object_view(object)
  local function pair(get, set)
    return property(
      function() return object[get](object) end,
      set and function(value) object[set](object, value) end
    )
  end
  local properties = {
    pos = pair("get_pos", "set_pos"),
    hp = pair("get_hp", "set_hp"),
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
  properties.inventory = property(function() return inventory_view(object:get_inventory()) end)
  properties.meta = property(function() return meta_view(object:get_meta()) end)
  return view({ properties = properties })
end

---@param value any
---@param method string
---@return boolean
local function is_reference_with(value, method)
  return type(value) == "userdata" and type(getmetatable(value)) == "table" and value[method] ~= nil
end

-- As an instance, a node is what stands at a place for as long as it has the same name.
local nodes, is_node = {}, {}

---@param pos table
---@return table
local function node_at(pos)
  local name = core.get_node(pos).name
  local key = core.hash_node_position(pos) .. name
  if not nodes[key] then
    nodes[key] = { pos = pos, name = name }
    is_node[nodes[key]] = true
  end
  return nodes[key]
end

---@param names string|string[]
---@return table[]
local function find_nodes(names)
  local found = {}
  for position, pos in ipairs(core.find_nodes_in_area(world.low, world.high, names)) do
    found[position] = node_at(pos)
  end
  return found
end

---@param name string?
---@return table[] in the order in which they came
local function find_entities(name)
  local ids, found = {}, {}
  for id, entity in pairs(core.luaentities) do
    if (not name or entity.name == name) and entity.object:get_pos() then ids[#ids + 1] = id end
  end
  table.sort(ids)
  for position, id in ipairs(ids) do
    found[position] = core.luaentities[id].object
  end
  return found
end

local inventories = {}

---@return table[]
local function find_inventories()
  local locations, found = {}, {}
  for _, player in ipairs(core.get_connected_players()) do
    locations[#locations + 1] = { type = "player", name = player:get_player_name() }
  end
  for _, pos in ipairs(core.find_nodes_with_meta(world.low, world.high)) do
    if next(core.get_meta(pos):get_inventory():get_lists() or {}) then
      locations[#locations + 1] = { type = "node", pos = pos }
    end
  end
  for position, location in ipairs(locations) do
    local key = location.name or core.hash_node_position(location.pos)
    inventories[key] = inventories[key] or core.get_inventory(location)
    found[position] = inventories[key]
  end
  return found
end

---@param only string?
---@return table<string, table[]>
function game.objects(only)
  if only and (core.registered_nodes[only] or only:find("^group:")) then return { [only] = find_nodes(only) } end
  local objects =
    { player = core.get_connected_players(), entity = find_entities(), inventory = find_inventories() }
  for name in pairs(core.registered_entities) do
    objects[name] = find_entities(name)
  end
  if only and only ~= "node" then return objects end
  objects.node = {}
  for _, pos in ipairs(core.find_nodes_with_meta(world.low, world.high)) do
    table.insert(objects.node, node_at(pos))
  end
  return objects
end

---@param value any
---@return string?
function game.object_of(value)
  if is_node[value] then return value.name end
  if is_reference_with(value, "is_player") then
    return value:is_player() and "player" or (value:get_luaentity() or { name = "entity" }).name
  end
  return is_reference_with(value, "get_lists") and "inventory" or type(value) == "userdata" and "userdata" or nil
end

---@param instance any
---@return boolean
function game.is_live(instance)
  if is_node[instance] then return core.get_node(instance.pos).name == instance.name end
  return not is_reference_with(instance, "is_player") or instance:get_pos() ~= nil
end

---@param value any
---@return table?
function game.variables_of(value)
  if is_node[value] then return node_view(value.pos) end
  if is_reference_with(value, "is_player") then return object_view(value) end
  if is_reference_with(value, "get_lists") then return inventory_view(value) end
  if is_reference_with(value, "get_string") then return meta_view(value) end
end

---@param value any
---@return string?
function game.simplify(value) return is_reference_with(value, "get_wear") and value:to_string() or nil end

game.current = world.player

adapter.add_value(
  "node[]",
  "the node at x,y,z: name, param2, light, timer, meta, inventory",
  function(at) return node_view(world.position(at)) end,
  function(at, node) set_node(world.position(at), node) end
)

adapter.add_value(
  "player",
  "name, pos, hp, breath, yaw, pitch, velocity, physics, wielded, inventory, meta",
  function()
    if not adapter.config.graphics then
      adapter.refuse('the server alone has no player: give the env "player": true')
    end
    return world.player()
  end
)

adapter.add_value(
  "entities[]",
  "the entities of this name, from 1: pos, velocity, hp and their own fields",
  function(name) return find_entities(world.known(core.registered_entities, "entity", name)) end
)

adapter.add_value(
  "detached[]",
  "the detached inventory of this name",
  function(name) return core.get_inventory({ type = "detached", name = name }) end
)

adapter.add_value("time.of_day", "0 is midnight and 0.5 noon", core.get_timeofday, function(time)
  if type(time) ~= "number" or time < 0 or time > 1 then adapter.refuse("expected a number from 0 to 1") end
  core.set_timeofday(time)
end)
adapter.add_value("time.day", "days since the world began", core.get_day_count)
adapter.add_value("time.seconds", "whole seconds for which the world has run", core.get_gametime)
