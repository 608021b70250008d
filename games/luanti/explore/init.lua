-- What `modproof explore` tries. Its other files are read only when it asks.

local adapter, pending = ...

local first_globals = {}
for name in pairs(_G) do
  first_globals[name] = true
end

---@type table<number, {pos: table, name: string}> by place
local dug = {}
core.register_on_dignode(function(pos, node, digger)
  if digger and digger:is_player() then
    dug[core.hash_node_position(pos)] = { pos = vector.copy(pos), name = node.name }
  end
end)
core.register_on_placenode(function(pos) dug[core.hash_node_position(pos)] = nil end)

--- A chest is dug while it is open, and comes back closed.
---@return integer
local function count_returned()
  local count = 0
  for _, was in pairs(dug) do
    local now = core.get_node(was.pos).name
    local definition = core.registered_nodes[was.name] or {}
    count = count + ((now == was.name or now == definition.drop) and 1 or 0)
  end
  return count
end
adapter.add_value(
  "dug_nodes.back",
  "how many nodes that a player has dug are there again, unplaced",
  count_returned
)

---@param ids string[]
---@param trial table?
---@return table
local function answer(ids, trial)
  local parts = { pending = pending, first_globals = first_globals, count_returned = count_returned }
  parts.scene = adapter.include("explore/scene.lua", ids)
  if trial then return adapter.include("explore/follow_ups.lua", parts, trial) end

  local scene = parts.scene
  parts.files = adapter.include("explore/files.lua", parts)
  local items = adapter.include("explore/items.lua", parts)
  local commands = adapter.include("explore/commands.lua", parts)
  adapter.include("explore/living.lua", parts, items)
  return {
    env = scene.env,
    trials = scene.trials,
    actions = adapter.include("explore/random.lua", parts, items, commands),
    warnings = adapter.include("explore/warnings.lua", parts),
    not_reached = items.out_of_reach,
  }
end

-- As text, since a large mod has more trials than a value may hold.
adapter.add_command(
  "adapter.explore",
  "",
  function(ids, trial) return adapter.include("explore/json.lua")(answer(ids, trial)) end
)
