-- Nodes, inventories, entities and players, as objects with instances.

local adapter, views = ...
local world, game, roster = adapter.world, adapter.game, adapter.players.roster

local objects = {}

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
  local key = core.pos_to_string(pos) .. name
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
function objects.find_entities(name)
  local found = world.entities(
    function(entity) return (not name or entity.name == name) and entity.object:get_pos() end
  )
  for position, entity in ipairs(found) do
    found[position] = entity.object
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

---@param name string
---@return boolean
local function names_nodes(name)
  local group = name:match("^group:(.+)")
  for _, definition in pairs(group and core.registered_nodes or {}) do
    if definition.groups[group] then return true end
  end
  return core.registered_nodes[name] ~= nil
end

---@param only string?
---@return table<string, table[]>
function game.objects(only)
  if only and names_nodes(tostring(only)) then return { [only] = find_nodes(only) } end
  local all = {
    player = core.get_connected_players(), entity = objects.find_entities(), inventory = find_inventories(),
  }
  for name in pairs(core.registered_entities) do
    all[name] = objects.find_entities(name)
  end
  if only and only ~= "node" then return all end
  all.node = {}
  for _, pos in ipairs(core.find_nodes_with_meta(world.low, world.high)) do
    table.insert(all.node, node_at(pos))
  end
  return all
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
  if is_node[value] then return views.of_node(value.pos) end
  if is_reference_with(value, "is_player") then return views.of_object(value) end
  if is_reference_with(value, "get_lists") then return views.of_inventory(value) end
  if is_reference_with(value, "get_string") then return views.of_meta(value) end
end

---@param value any
---@return string?
function game.simplify(value) return is_reference_with(value, "get_wear") and value:to_string() or nil end

function game.current() return core.get_player_by_name(roster.tester) or core.get_connected_players()[1] end

return objects
