-- The way over the part of the level that the player knows.

local adapter = ...

-- Straight steps first, so that a route does not zigzag.
local order = { "n", "e", "s", "w", "ne", "se", "sw", "nw" }

---@param dx integer
---@param dy integer
---@return boolean
local function is_open(dx, dy)
  local feature = view.feature_at(dx, dy)
  if feature == "unseen" or feature:find("trap") or feature:find("^runed") then return false end
  local is_in_view = math.max(math.abs(dx), math.abs(dy)) <= you.los()
  if is_in_view and monster.get_monster_at(dx, dy) then return false end
  return travel.feature_traversable(feature) or feature:find("^closed.*door") ~= nil
end

--- The first step of a shortest way to an offset that will do.
---@param will_do fun(dx: integer, dy: integer): boolean
---@return string? direction
return function(will_do)
  local queue, seen = { { x = 0, y = 0 } }, { ["0,0"] = true }
  for _, cell in ipairs(queue) do
    for _, name in ipairs(order) do
      local way = adapter.look.directions[name]
      local x, y = cell.x + way[1], cell.y + way[2]
      if not seen[x .. "," .. y] and is_open(x, y) then
        if will_do(x, y) then return cell.first or name end
        queue[#queue + 1] = { x = x, y = y, first = cell.first or name }
      end
      seen[x .. "," .. y] = true
    end
  end
end
