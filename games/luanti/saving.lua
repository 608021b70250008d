-- The step `save`, after which the world's files have all of it.

local adapter = ...
local roster, world = adapter.players.roster, adapter.world

-- The engine first commits mod storage this long after its start, and then with the map.
local first_commit_s = 10
-- It looks for blocks that are no longer active every 2 seconds.
local unloading_s = 4.2

local saving = {}
local has_saved = false

---@return table[] those that the engine stores
local function lasting_entities()
  return world.entities(function(entity)
    local properties = entity.object:get_properties()
    return properties and properties.static_save ~= false
  end)
end

adapter.add_command("adapter.save", "", function()
  world.await(function() return core.get_server_uptime() > first_commit_s end)
  -- What the engine would ask them as it stores them, which it does only when their block is unloaded.
  for _, entity in ipairs(lasting_entities()) do
    if entity.get_staticdata then entity:get_staticdata() end
  end
  world.await_save()
  has_saved = true
end)

--- After the checks of a test that has saved: lets the engine store the entities, by leaving their blocks to it.
function saving.finish()
  local is_due = has_saved and lasting_entities()[1]
  has_saved = false
  if not is_due then return end
  local names = roster.names()
  for _, name in ipairs(names) do
    roster.leave(roster.get(name))
  end
  world.without_area(function()
    local end_us = core.get_us_time() + unloading_s * 1e6
    world.await(function() return not lasting_entities()[1] or core.get_us_time() > end_us end)
    world.await_save()
  end)
  for _, name in ipairs(names) do
    roster.join(name)
  end
end

return saving
