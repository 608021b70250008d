-- The steps that turn and move a player. The client has the game's physics, so ours neither falls nor jumps.

local adapter, parts = ...
local acting, aiming, keys, world = parts.acting, parts.aiming, parts.Client.keys, adapter.world

-- Above the feet: just over what a player steps onto, and the head.
local heights = { 0.65, 1.6 }

acting.add_step("look", function(act, at)
  local pitch, yaw = aiming.angles(act.object, world.point(at))
  if not act.client.is_program then return act.client:pose({ pitch = pitch, yaw = yaw }) end
  act.object:set_look_horizontal(yaw)
  act.object:set_look_vertical(pitch)
  -- The client turns, and tells the server what it points at.
  adapter.command("wait-frames", 4)
end)

---@param from table
---@param to table
---@return table?
local function obstacle_between(from, to)
  for _, height in ipairs(heights) do
    for hit in core.raycast(vector.offset(from, 0, height, 0), vector.offset(to, 0, height, 0), false, false) do
      if aiming.definition_at(hit.under).walkable then return hit.under end
    end
  end
end

---@param object table
---@return number nodes a second
local function speed_of(object)
  local physics = object:get_physics_override()
  return (tonumber(core.settings:get("movement_speed_walk")) or 4) * physics.speed * (physics.speed_walk or 1)
end

acting.add_step("walk", function(act, to)
  local client, object, goal = act.client, act.object, world.point(to)
  if client.is_program then adapter.refuse("with graphics, the client moves its player: use key") end
  local _, yaw = aiming.angles(object, goal)
  local pos = object:get_pos()
  local rise, run = goal.y - pos.y, vector.distance(vector.new(goal.x, pos.y, goal.z), pos)
  if rise > run + 1 and not core.get_player_privs(client.name).fly then
    adapter.refuse("%s lacks the privilege fly, which so steep a way needs", client.name)
  end
  while vector.distance(pos, goal) > 0.002 do
    local seconds = world.await_steps(0)
    if not client:object() or object:get_hp() == 0 then
      error(("%s has %s on the way"):format(client.name, client:object() and "died" or "left the game"), 0)
    end
    -- The mod has sent the player elsewhere.
    if vector.distance(object:get_pos(), pos) > 0.01 then break end
    local speed, way = speed_of(object), vector.direction(pos, goal)
    -- A little less, as the engine's check of the speed has no tolerance.
    local stride = math.min(speed * seconds * 0.99, vector.distance(pos, goal))
    local next_pos = vector.add(pos, vector.multiply(way, stride))
    local obstacle = obstacle_between(pos, next_pos)
    if obstacle or speed <= 0 or object:get_attach() then
      act.refusal = obstacle
          and ("%s at %s is in the way"):format(core.get_node(obstacle).name, core.pos_to_string(obstacle))
        or ("the game holds %s in place"):format(client.name)
      break
    end
    client:pose({ pos = next_pos, velocity = vector.multiply(way, speed), pitch = 0, yaw = yaw, keys = keys.up })
    pos = object:get_pos()
  end
  client:pose({ velocity = vector.new(0, 0, 0) })
  return object:get_pos()
end)
