-- The part of the map that tests work in, and the player.

local adapter = ...

local block_size = 16

local world = { low = vector.new(0, 0, 0), high = vector.new(-1, -1, -1) }

---@return table?
function world.player() return core.get_connected_players()[1] end

--- Who acts in a step. Most callbacks ask who it was, so the server alone has one who is nobody and can do nothing.
---@return table
function world.actor()
  local answers = {
    is_player = function() return false end,
    get_player_name = function() return "" end,
    get_player_control = function() return {} end,
    get_wielded_item = function() return ItemStack() end,
    get_pos = function() return vector.new(0, 0, -3) end,
    get_look_dir = function() return vector.new(0, 0, 1) end,
    get_look_horizontal = function() return 0 end,
    get_look_vertical = function() return 0 end,
  }
  return world.player()
    or setmetatable(answers, {
      __index = function(_, key)
        return key:find("^[gs]et_") and function() end or nil
      end,
    })
end

---@param text any as in "1,0,-2"
---@return table
function world.point(text)
  local x, y, z = tostring(text):match("^%s*%(?([^,]+),([^,]+),([^,)]+)%)?%s*$")
  x, y, z = tonumber(x), tonumber(y), tonumber(z)
  if not (x and y and z) then adapter.refuse('"%s" is no position: write x,y,z', tostring(text)) end
  return vector.new(x, y, z)
end

--- Outside the active blocks, timers stand still and changes may be dropped.
---@param text any
---@return table
function world.position(text)
  local pos = vector.round(world.point(text))
  if not core.compare_block_status(pos, "active") then
    adapter.refuse("the map is not active at %s: raise the env's radius", tostring(text))
  end
  return pos
end

---@param registered table<string, any>
---@param what string
---@param name any
---@return string name with an alias resolved
function world.known(registered, what, name)
  name = core.registered_aliases[name] or name
  if type(name) == "string" and registered[name] then return name end
  local names = {}
  for other in pairs(registered) do
    names[#names + 1] = other
  end
  return adapter.refuse("%s", (adapter.unknown(what, name, names):gsub(" %(one of.*", "")))
end

---@param condition fun(): any
function world.await(condition)
  while not condition() do
    modproof.next_frame()
  end
end

--- Lua cannot ask for a save, so this waits for the next one.
function world.await_save()
  local due = core.get_us_time() + (tonumber(core.settings:get("server_map_save_interval")) + 0.1) * 1e6
  world.await(function() return core.get_us_time() >= due end)
end

---@param radius integer
local function load_area(radius)
  local first, last = math.floor(-radius / block_size), math.floor(radius / block_size)
  world.low = vector.multiply(vector.new(first, first, first), block_size)
  world.high = vector.add(vector.multiply(vector.new(last, last, last), block_size), block_size - 1)
  local is_emerged = false
  core.emerge_area(world.low, world.high, function(_, _, left) is_emerged = left == 0 end)
  for x = first, last do
    for y = first, last do
      for z = first, last do
        core.forceload_block(vector.multiply(vector.new(x, y, z), block_size), true)
      end
    end
  end
  world.await(function() return is_emerged end)
  -- Timers and entities stand still in a block until the server has got round to it.
  for _, corner in ipairs({ world.low, world.high }) do
    world.await(function() return core.compare_block_status(corner, "active") end)
  end
end

---@param name string
local function lay_floor(name)
  local places = {}
  for x = world.low.x, world.high.x do
    for z = world.low.z, world.high.z do
      places[#places + 1] = vector.new(x, -1, z)
    end
  end
  core.bulk_set_node(places, { name = world.known(core.registered_nodes, "floor", name) })
end

local is_new_player = false
core.register_on_newplayer(function() is_new_player = true end)

---@param env table
local function seat_player(env)
  world.await(world.player)
  local player = assert(world.player())
  if is_new_player and env.mapgen == "singlenode" then
    -- In an empty world there is nothing to stand on.
    if not env.floor then player:set_physics_override({ gravity = 0 }) end
    player:set_pos(vector.new(0, -0.5, -3))
    player:set_look_horizontal(0)
    player:set_look_vertical(0)
  end
end

---@param env table
function world.enter(env)
  for _, key in ipairs({ "game", "mapgen", "fixture", "trusted" }) do
    if env.kind ~= "none" and env[key] ~= (adapter.config.env[key] or key == "mapgen" and "singlenode" or nil) then
      adapter.refuse("env: another %s needs a new start", key)
    end
  end
  if env.kind == "none" then return end
  if env.fixture and (env.game ~= "minetest_game" or env.mapgen ~= "singlenode") then
    adapter.refuse("refused: a fixture has its own game and mapgen: remove those keys")
  end
if env.player and not adapter.config.graphics then adapter.refuse("env: a player needs a start with graphics") end
  modproof.next_frame()
  load_area(env.radius)
  if env.floor then lay_floor(env.floor) end
  if adapter.config.graphics then seat_player(env) end
  -- A database that is in the middle of a change would cost each test a new start.
  world.await_save()
  -- A collection that is under way would touch every page of every copy.
  collectgarbage()
end

return world
