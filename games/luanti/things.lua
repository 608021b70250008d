-- What the trace of a test draws, as a server has no picture: its nodes, entities and players.

local adapter = ...
local config, world = adapter.config, adapter.world

local most_nodes, most_objects = 500, 32

---@param kind string
---@param name string
---@param pos table
---@return table
local function thing(kind, name, pos) return { kind = kind, name = name, at = { pos.x, pos.y, pos.z } } end

--- In an empty world, all but the floor is the test's work, also what its own code or the mod has put there.
---@return table[] the nearest to the middle first
local function all_that_was_built()
  local found, floor = {}, config.env.floor and (core.registered_aliases[config.env.floor] or config.env.floor)
  if config.env.fixture or config.env.mapgen ~= "singlenode" or world.high.x < world.low.x then return found end
  local map = VoxelManip(world.low, world.high)
  local low, high = map:get_emerged_area()
  local area = VoxelArea:new({ MinEdge = low, MaxEdge = high })
  local floor_id = floor and core.get_content_id(floor)
  for index, id in ipairs(map:get_data()) do
    local pos = id ~= core.CONTENT_AIR and id ~= core.CONTENT_IGNORE and area:position(index)
    if pos and not (id == floor_id and pos.y == -1) then found[#found + 1] = pos end
  end
  table.sort(found, function(a, b) return vector.dot(a, a) < vector.dot(b, b) end)
  return found
end

---@param is_last boolean
---@return table[]?
function adapter.game.things(is_last)
  if config.graphics then return nil end
  local things, is_listed = {}, {}
  for _, places in ipairs({ world.touched, is_last and all_that_was_built() or nil }) do
    for _, pos in ipairs(places) do
      local key = core.hash_node_position(pos)
      if not is_listed[key] and #things < most_nodes then
        is_listed[key], things[#things + 1] = true, thing("block", core.get_node(pos).name, pos)
      end
    end
  end
  local limit = #things + most_objects
  for _, player in ipairs(core.get_connected_players()) do
    things[#things + 1] = thing("player", player:get_player_name(), player:get_pos())
  end
  for _, entity in next, core.luaentities do
    if #things >= limit then break end
    local pos = entity.object:get_pos()
    if pos then things[#things + 1] = thing("entity", rawget(entity, "itemstring") or entity.name, pos) end
  end
  return things[1] and things
end
