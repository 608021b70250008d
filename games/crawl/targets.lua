-- The thing in view that an action names.

local adapter = ...
local look = adapter.look

local targets = {}

--- Named by `x y`, by a part of its name, or not at all for the nearest.
---@param things table[]
---@return table?
function targets.choose(things, x, y)
  for _, thing in ipairs(things) do
    local is_there = type(x) == "number" and thing.cell.x == x and thing.cell.y == y
    if x == nil or is_there or type(x) == "string" and (thing.kind == x or thing.name:find(x, 1, true)) then
      return thing
    end
  end
end

---@param what string
---@param things table[]
---@return table
function targets.require_one(what, things, x, y)
  local names = {}
  for position, thing in ipairs(things) do
    names[position] = thing.name
  end
  local wanted = x == nil and ""
    or type(x) == "number" and (" at %s,%s"):format(x, tostring(y))
    or " like " .. tostring(x)
  return targets.choose(things, x, y)
    or error(
      ("no %s%s is in view (there are: %s)"):format(what, wanted, names[1] and table.concat(names, ", ") or "none"),
      0
    )
end

---@param ... table[]
---@return table[]
function targets.joined(...)
  local all = {}
  for _, list in ipairs({ ... }) do
    for _, thing in ipairs(list) do
      all[#all + 1] = thing
    end
  end
  return all
end

--- Monsters have no number that the player sees, so this is the one of that name nearest to where it was.
---@param earlier table
---@return table?
function targets.find_again(earlier)
  local best, least = nil, 3
  for _, other in ipairs(targets.joined(look.enemies(), look.npcs())) do
    local moved = math.max(math.abs(other.cell.x - earlier.cell.x), math.abs(other.cell.y - earlier.cell.y))
    if other.name == earlier.name and moved < least then
      best, least = other, moved
    end
  end
  return best
end

---@param thing table
---@return string
function targets.too_far(thing)
  return ("%s is %d cells away: send hx.goto first"):format(thing.name, thing.distance)
end

---@param thing table
---@return string key
function targets.key_towards(thing)
  local dx, dy = look.offset(thing)
  for _, way in pairs(look.directions) do
    if way[1] == dx and way[2] == dy then return way[3] end
  end
  error(targets.too_far(thing), 0)
end

return targets
