-- What a player points at, and how it stands for that.

local adapter = ...
local world = adapter.world

local aiming = {}

local down, up = vector.new(0, -1, 0), vector.new(0, 1, 0)
local sides = { down, vector.new(0, 0, 1), vector.new(1, 0, 0), vector.new(-1, 0, 0), vector.new(0, 0, -1), up }

---@param pos table
---@return table
function aiming.definition_at(pos) return core.registered_nodes[core.get_node(pos).name] or core.nodedef_default end

---@param object table
---@return table
function aiming.eyes_of(object) return vector.offset(object:get_pos(), 0, object:get_properties().eye_height, 0) end

--- As far as the engine lets the player reach.
---@param object table
---@return number
function aiming.reach_of(object)
  local hand = object:get_inventory():get_stack("hand", 1):get_definition()
  return (object:get_wielded_item():get_definition().range or hand.range or 4) + 2.6
end

---@param pos table
---@return boolean
function aiming.has_form(pos) return core.get_meta(pos):get_string("formspec") ~= "" end

--- The face that is turned to the player most, of those that are open.
---@param object table
---@param pos table
---@return table
function aiming.at_node(object, pos)
  local way, best, best_score = vector.direction(pos, aiming.eyes_of(object)), up, -math.huge
  for _, side in ipairs(sides) do
    local is_open = not aiming.definition_at(vector.add(pos, side)).walkable
    local score = vector.dot(way, side) + (is_open and 2 or 0)
    if score > best_score then
      best, best_score = side, score
    end
  end
  return { under = pos, above = vector.add(pos, best) }
end

---@param pos table
---@param item table its definition
---@return boolean
local function is_pointable(pos, item)
  local definition = aiming.definition_at(pos)
  if definition.pointable == nil or definition.pointable == true then return true end
  return item.liquids_pointable == true and (definition.liquidtype or "none") ~= "none"
end

--- Where to click so that the item goes to `pos`: on what grows there, else on the floor, a wall or the ceiling.
---@param pos table
---@param item table its definition
---@param on table? the neighbour that a test has chosen
---@return table
function aiming.to_place(pos, item, on)
  if on then
    if vector.distance(on, pos) ~= 1 then adapter.refuse("on: give a neighbour of at") end
    local definition = aiming.definition_at(on)
    if not is_pointable(on, item) or definition.buildable_to and (definition.liquidtype or "none") == "none" then
      error(("on: nothing can be placed against %s"):format(core.get_node(on).name), 0)
    end
    return { under = on, above = pos }
  end
  if aiming.definition_at(pos).buildable_to and is_pointable(pos, item) then
    return { under = pos, above = vector.add(pos, up) }
  end
  for _, side in ipairs(sides) do
    local under = vector.add(pos, side)
    local definition = aiming.definition_at(under)
    local is_surface = side == down and item.liquids_pointable and (definition.liquidtype or "none") ~= "none"
    if is_pointable(under, item) and (is_surface or not definition.buildable_to) then
      return { under = under, above = pos }
    end
  end
  -- No client could point into the air, but a test should not have to build a scaffold.
  return { under = pos, above = aiming.definition_at(pos).buildable_to and vector.add(pos, up) or pos }
end

---@param object table
---@param name string of a player or an entity, or as "object 12"
---@return table?
local function object_named(object, name)
  local found = core.get_player_by_name(name) or core.object_refs[tonumber(name:match("^object (%d+)$"))]
  if found or not name:find(":") then return found end
  name = world.known(core.registered_entities, "entity", name)
  local nearest = math.huge
  for _, other in ipairs(core.get_objects_inside_radius(object:get_pos(), 1000)) do
    local distance = vector.distance(object:get_pos(), other:get_pos())
    if (other:get_luaentity() or {}).name == name and distance < nearest then
      found, nearest = other, distance
    end
  end
  return found
end

---@param other table
---@return integer?
function aiming.id_of(other)
  for id, known in pairs(core.object_refs) do
    if known == other then return id end
  end
end

---@param act Act
---@param what string a node's position, or the name of a player or an entity
---@return table
function aiming.at(act, what)
  local object = act.object
  if what:find(",") or not what:find("%a") then
    local pos = world.position(what)
    if core.get_node(pos).name == "air" then error("there is only air at " .. core.pos_to_string(pos), 0) end
    if not act.is_free and not is_pointable(pos, object:get_wielded_item():get_definition()) then
      error(("no client can point at %s at %s"):format(core.get_node(pos).name, what), 0)
    end
    return aiming.at_node(object, pos)
  end
  local other = object_named(object, what)
  if not other then error(("there is no %s: give x,y,z, or the name of a player or an entity"):format(what), 0) end
  if other == object then adapter.refuse("nobody can point at themselves") end
  return { id = aiming.id_of(other), object = other }
end

---@param object table
---@param point table
---@return number pitch
---@return number yaw
function aiming.angles(object, point)
  local way = vector.direction(aiming.eyes_of(object), point)
  return -math.asin(math.max(-1, math.min(way.y, 1))), core.dir_to_yaw(way) % (2 * math.pi)
end

--- Runs `body` with the player turned to the target, and gives it the pose. The tester steps up to the target if it
--- is far, and afterwards stands and looks as before.
---@param act Act
---@param target table
---@param keys integer
---@param body fun(pose: table)
function aiming.facing(act, target, keys, body)
  local client, object = act.client, act.object
  local point = target.under and vector.divide(vector.add(target.under, target.above), 2)
    or target.object and target.object:get_pos()
  local home, pitch, yaw = object:get_pos(), object:get_look_vertical(), object:get_look_horizontal()
  local arm = math.min(object:get_wielded_item():get_definition().range or 4, 4)
  local visited = nil
  if act.is_free and point and vector.distance(aiming.eyes_of(object), point) > arm + 1 then
    local eyes = vector.add(point, vector.multiply(vector.direction(point, aiming.eyes_of(object)), arm))
    object:set_pos(vector.add(home, vector.subtract(eyes, aiming.eyes_of(object))))
    visited = object:get_pos()
  end
  local pose = { keys = keys }
  if point then
    pose.pitch, pose.yaw = aiming.angles(object, point)
  end
  local worked, problem = adapter.protect(body, pose)
  -- Unless the mod has sent the player elsewhere.
  if visited and client:object() and vector.distance(object:get_pos(), visited) < 0.01 then object:set_pos(home) end
  client:pose(act.is_free and { pitch = pitch, yaw = yaw } or {})
  if not worked then error(problem, 0) end
end

return aiming
